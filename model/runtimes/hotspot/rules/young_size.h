// The size of the young generation, which trades the length of pauses against their number. The
// advice for either must not undo that for the other.
//
// A young pause is taken to grow in step with the young generation, as it does while most of its
// time goes to copying. That is wrong for a pause that scans roots or waits for a CPU, so no size
// is advised unless enough survived, or if a far smaller generation had as long a pause.
#pragma once

#include <optional>

#include "model/analysis/core/analyses.h"
#include "model/analysis/pauses/blame.h"
#include "model/rules/finding.h"

namespace gcconv::hotspot {

// Whether enough survived for copying to account for the pause, even on a slow machine.
bool survived_much(const LongPause& longest);
// G1 fits the young generation to a goal of its own. Empty unless the user's is lower than that.
std::optional<Advice> lower_pause_goal(const Analyses& a, const LongPause& longest);
// For a finding about a long pause.
Advice smaller_young_generation(const Analyses& a, const Finding& found);
// In place of advice that would enlarge it, where it is held small and pauses have little to spare.
std::optional<Advice> keep_small_young_generation(const Analyses& a);

}  // namespace gcconv::hotspot
