// Made-up runs that are just past the threshold of a rule, or just short of it.
#pragma once

#include <functional>
#include <vector>

#include "tests/support/story.h"

namespace gcconv::test {

struct RuleCase {
  std::string_view rule;
  Collector collector;
  Severity severity;
  std::string_view advice;  // a part of it
  std::function<void(Story&, bool fires)> tell;
};

std::vector<RuleCase> hotspot_and_dotnet_cases();
// Of the rules that runtimes share, and of the other runtimes' own.
std::vector<RuleCase> other_runtimes_cases();

inline auto failing(Failure failure) {
  return [failure](Cycle& cycle) { cycle.failure = failure; };
}

}  // namespace gcconv::test
