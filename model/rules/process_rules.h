// The rules about the memory and the death of a process that `gcconv record` sampled.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/rules/rule.h"

namespace gcconv {

inline constexpr Threshold kProcessNearLimit{
    "resident_of_memory_pct", Past::kFrom, 90,
    "A note: little is left for a burst of threads or buffers"};
inline constexpr Threshold kProcessAtLimit{"resident_of_memory_pct", Past::kFrom, 95, "A warning"};

RuleSpec killed_rule();

// What lies outside the heap in one runtime.
struct NativeMemory {
  std::string_view advice;  // where to look for a leak
  Bytes most_unseen = 0;    // see find_rise_outside_heap()
};
// killed, native-memory and cpu-starvation, for a runtime that has no rows of its own for those.
// They go before long-pause.
std::vector<RuleSpec> process_rules(const NativeMemory& native);

}  // namespace gcconv
