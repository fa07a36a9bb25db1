// The rules about the length and the share of pauses that hold for any runtime.
#pragma once

#include <optional>

#include "model/rules/rule.h"

namespace gcconv {

// By the user's goal, or else the run's own pause goal, or else the runtime's limit.
inline Nanos long_pause_limit(const Summary& s) {
  return s.goal.harmless_stop().value_or(s.run.pause_goal.value_or(s.run.runtime->long_pause));
}
inline constexpr Threshold kLongPause{
    "pause_max_ms", Past::kOver, 0,
    "The runtime's limit for a pause, unless the run or the user has a pause goal"};
inline Threshold long_pause_threshold(const Summary& s) {
  return kLongPause.at(long_pause_limit(s));
}

// These two go in this order, after the rules that pauses are put down to. Their findings have the
// pause that their advice is to be about.
RuleSpec slow_phase_rule();
RuleSpec long_pause_rule(const RuntimeProfile& runtime);
// What holds for any runtime, without options.
std::string_view advice_on_work(Work work);

// The share of the worst minute, or of a shorter run, that was paused.
std::optional<double> worst_overhead_pct(const Summary& summary);
// Time in which GC stopped the program besides its pauses, and of which only the sum is known.
struct OtherStops {
  std::string_view title;
  Nanos (*total)(const Analyses&) = nullptr;
};
RuleSpec overhead_rule(OtherStops other = {});

// The causes that any runtime's long pauses and overhead can have, by their blame.
Causes causes_by_blame();

}  // namespace gcconv
