// The page of `compare`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emitters/text/judged_change.h"
#include "emitters/text/text_table.h"

namespace gcconv {

// The headline metrics and those with a condition, unless neither side has them.
std::vector<const ComparedMetric*> shown_metrics(const Gate& gate);

// "No regression by allocated_bytes>+10%"
struct Conclusion {
  std::optional<bool> failed;
  std::string text;
};
std::vector<Conclusion> conclusions_of(const Gate& gate);

void write_comparison(Buffer& out, const JudgedChange& change, bool with_header,
                      const TextStyle& style);

}  // namespace gcconv
