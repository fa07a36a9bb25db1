// The rule about a program that was kept from running. Pauses show that it was, where they have CPU
// times. The samples of its process show why.
#pragma once

#include "model/rules/rule.h"

namespace gcconv {

// A runtime whose pauses have CPU times lists both, in this order.
RuleSpec starved_pauses_rule();
RuleSpec starved_process_rule();

// For a long pause without CPU times, which the wait for a CPU at that moment accounts for.
Cause starved_process_as_cause();

}  // namespace gcconv
