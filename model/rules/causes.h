// Tells the findings that are causes from those that follow from them.
//
// Each rule lists what it can follow from, and the input shows only that both were found, and when.
// So a cause is a likely one, not a proven one: two troubles that merely came together are linked
// too. To keep that rare, a cause must account for the effect by its time and its size.
#pragma once

#include <vector>

#include "model/rules/rule.h"

namespace gcconv {

// The first of `causes` that is among `found` and accounts for `effect`, or null. Something that
// happened at certain times accounts only for what came during those, or just after.
const Finding* find_cause(const Causes& causes, const Finding& effect,
                          const std::vector<Finding>& found, const Analyses& analyses);

// For a cause such as a full heap or a leak, which took time to build up: whether the heap had come
// far enough by the time of the effect.
bool was_heap_high_by_then(const Analyses& analyses, const Finding& effect);

// From `direct_cause`, sets `caused_by` and puts the findings in the order of Diagnosis::findings.
// One that has a cause loses its own advice, which could work against the cure for that cause.
std::vector<Finding> arranged_by_cause(std::vector<Finding> findings);

}  // namespace gcconv
