// What the expression fuzzer does with its input. The tests replay it.
#pragma once

#include <stdexcept>
#include <string_view>

#include "cmd/options/typed_conditions.h"
#include "cmd/options/typed_times.h"
#include "model/analysis/compare/condition.h"
#include "model/time/time_bound.h"

namespace gcconv::test {

// Reads `text` as a time, a duration and a condition of --fail-if. Returns how many accept it.
inline int count_accepting_parsers(std::string_view text) {
  const auto accepts = [](const auto& parse) {
    try {
      parse();
      return 1;
    } catch (const std::runtime_error&) {
      return 0;
    }
  };
  Run run;
  run.first = {.elapsed = Nanos{}, .wall = WallTime(std::chrono::days(20000))};
  run.last = run.first.shifted(std::chrono::hours(5));
  return accepts([&] { parse_time_bound(text).placed_in(run).distance_to(run.last); }) +
         accepts([&] { parse_duration(text); }) +
         accepts([&] { parse_condition(text, false).holds_for(1); }) +
         accepts([&] { parse_condition(text, true).holds_for(1); });
}

}  // namespace gcconv::test
