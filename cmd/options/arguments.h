// A command line, checked against its command's options.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/command.h"
#include "model/records/units.h"
#include "model/records/usage_error.h"

namespace gcconv {

// Whatever is wrong with it throws UsageError.
class Arguments {
 public:
  Arguments(const Command& command, const std::vector<std::string>& words);

  bool has(std::string_view option) const { return values_.contains(option); }
  std::optional<std::string> one(std::string_view option) const;
  std::vector<std::string> all(std::string_view option) const;
  std::optional<Count> count(std::string_view option, Count least) const;
  const std::vector<std::string>& operands() const { return operands_; }

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
  std::vector<std::string> operands_;
};

Count parse_count(std::string_view option, std::string_view text, Count least);

}  // namespace gcconv
