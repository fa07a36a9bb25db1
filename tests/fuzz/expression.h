// What the expression fuzzer does with its input. The tests replay it.
#pragma once

#include <stdexcept>
#include <string_view>

#include "model/analysis/condition.h"
#include "model/analysis/time_bound.h"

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
  return accepts([&] { TimeBound::parse(text).placed_in(run).distance_to(run.last); }) +
         accepts([&] { parse_duration(text); }) +
         accepts([&] { Condition::parse(text, false).holds_for(Value(1.0)); }) +
         accepts([&] { Condition::parse(text, true).holds_for(Value(1.0)); });
}

}  // namespace gcconv::test
