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

std::vector<RuleCase> hotspot_cases();
std::vector<RuleCase> dotnet_cases();
// Of a JVM's rules about what lies outside its heap, soft references and concurrent cycles.
std::vector<RuleCase> jvm_trouble_cases();
// Of the rules that runtimes share, and of the other runtimes' own.
std::vector<RuleCase> other_runtimes_cases();
// Of those that rest on the samples of a process.
std::vector<RuleCase> process_cases();

// By 10.5% or by 9.4% of its final size, in one run's length.
inline RuleCase rising_heap_case(Collector collector) {
  return {"rising-heap", collector, Severity::kNote, "will tell", [](Story& s, bool fires) {
            s.young(99, [&](Cycle& c) {
              c.heap.after = 300 * kMiB + s.now / 1s * (fires ? 360 : 320) * kKiB;
            });
          }};
}

inline auto failing(Failure failure) {
  return [failure](Cycle& cycle) { cycle.failure = failure; };
}

}  // namespace gcconv::test
