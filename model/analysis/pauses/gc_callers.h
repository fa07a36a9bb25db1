// The code that asked for collections, where a recording has its stacks.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "model/analysis/core/by_name.h"
#include "model/records/units.h"

namespace gcconv {

class GcCallers {
 public:
  void add(Name caller) { ++calls_[caller]; }

  // Of the most calls. Empty if none is known.
  Name main() const {
    const auto& all = calls_.entries();
    return all.empty() ? Name() : std::ranges::max(all, {}, &ByName<Count>::Entry::figures).name;
  }
  // To append to a message.
  std::string sentence() const {
    if (calls_.entries().empty()) return {};
    return fmt::format(" The {}caller is {}.", calls_.entries().size() == 1 ? "" : "most frequent ",
                       main().view());
  }

 private:
  ByName<Count> calls_;
};

}  // namespace gcconv
