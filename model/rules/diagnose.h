// Runs a runtime's table of rules over one run.
#pragma once

#include <span>

#include "model/rules/rule.h"

namespace gcconv {

// A rule that finds nothing is cleared only if the input shows enough: this many collections, or
// else a run that is known to have been quiet for this long, or a process's whole life.
inline constexpr Threshold kEnoughCollections{"collections", Past::kFrom, 10,
                                              "Fewer are an excerpt"};
inline constexpr Threshold kLongQuietTime{"watched_s", Past::kFrom, 60,
                                          "This long with few collections is a quiet program"};

std::span<const RuleSpec> rules_of(const RuntimeProfile& runtime);

// Adds the analyses that diagnose() needs for `run`. They include those of its metrics.
void add_rule_analyses(Analyses& analyses, const RunStart& run, const Goal& goal = {});
inline constexpr Wants kWantsForRules{.all_samples = false};
// With these, findings also name the code that allocates.
inline constexpr Wants kWantsForAdvice{.all_samples = false, .allocations = true};

Diagnosis diagnose(const Analyses& analyses);
// By some rules only.
Diagnosis diagnose(const Analyses& analyses, std::span<const RuleSpec> table);

}  // namespace gcconv
