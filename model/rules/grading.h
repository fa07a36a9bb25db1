// How severe a finding is. It goes by the harm done, in the same way for every runtime.
#pragma once

#include <optional>
#include <vector>

#include "model/rules/rule.h"

namespace gcconv {

// Whether stops are critical: the longest is grave, and the grave ones are more than one slip in a
// long run.
bool are_critical(Trial& t, Nanos longest, Nanos in_grave_stops);
template <typename Record>
bool are_critical(Trial& t, const Occurrences<Record>& stops) {
  return are_critical(t, stops.longest, total_of(stops.in_grave_stops));
}
std::vector<Threshold> thresholds_of_stops();

// Of collections that should not have been needed, such as forced or failed ones. A few short ones
// are a note.
Severity grade_collections(Trial& t, const Occurrences<Cycle>& seen);
std::vector<Threshold> thresholds_of_collections();

inline constexpr Threshold kSomeOverhead{"overhead_pct", Past::kOver, 5,
                                         "A note: a well-sized heap stays below"};
inline constexpr Threshold kHighOverhead{"overhead_pct", Past::kOver, 10,
                                         "A warning: other tools draw the line here too"};
inline constexpr Threshold kCriticalOverhead{"overhead_pct", Past::kOver, 30,
                                             "Critical: the program is losing to its collector"};
// Of the share of the worst minute that went to GC. Empty if it is not past `least`.
std::optional<Severity> grade_overhead(Trial& t, double percent,
                                       const Threshold& least = kSomeOverhead);

}  // namespace gcconv
