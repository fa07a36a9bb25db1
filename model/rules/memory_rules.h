// The rules about how full the heap is that hold for any runtime.
#pragma once

#include <string_view>

#include "model/analysis/core/first_markers.h"
#include "model/rules/causes.h"
#include "model/rules/leak_rules.h"

namespace gcconv {

// An end for want of memory is only ever an effect, so no row may list it as a cause.
struct OutOfMemory {
  // The finding's message. Null for that of an error which the program got.
  std::string (*describe)(const Analyses&) = nullptr;
  // Whether the collector came to its last resort. The error is printed with the program's output,
  // which the input may lack, so only a run that never came so far is cleared. Null where the input
  // would have the error.
  bool (*was_short_of_room)(const Analyses&) = nullptr;
};
RuleSpec out_of_memory_rule(OutOfMemory how = {});

inline Cause leak_as_cause() { return {RuleId::kMemoryLeak, was_heap_high_by_then}; }
inline Cause full_heap_as_cause() { return {RuleId::kHeapTooFull, was_heap_high_by_then}; }

}  // namespace gcconv
