// The rules about stops that were not the collector's own doing, and that hold for any runtime.
#pragma once

#include <string_view>

#include "model/analysis/pauses/requested_cycles.h"
#include "model/analysis/pauses/slow_safepoints.h"
#include "model/rules/rule.h"

namespace gcconv {

// `call` is how a program asks for a collection. `counted` are those that it must wait for.
RuleSpec explicit_gc_rule(std::string_view call,
                          Occurrences<Cycle> RequestedCycles::* counted = &RequestedCycles::all);

// `counted` are those that decide whether there is a finding, and how severe.
RuleSpec slow_safepoint_rule(
    Occurrences<Safepoint> SlowSafepoints::* counted = &SlowSafepoints::all);

// It rests on the CPU times of pauses, and has advice of its own.
RuleSpec high_system_time_rule();

}  // namespace gcconv
