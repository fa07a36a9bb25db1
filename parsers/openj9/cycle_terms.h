// What both halves of Jvm need: the types of cycle that OpenJ9 names, and sums over a cycle.
#pragma once

#include <algorithm>
#include <optional>

#include "model/records/records.h"

namespace gcconv::openj9 {

inline constexpr Name kGlobal = "global";
inline constexpr Name kScavenge = "scavenge";
inline constexpr Name kPartial = "partial gc";
inline constexpr Name kMarkPhase = "global mark phase";
inline constexpr Name kGlobalCollect = "global garbage collect";

template <typename T>
void add_to(std::optional<T>& sum, T more, T most) {
  sum = std::min(sum.value_or(T{}) + more, most);
}

inline void add_pause_time(Cycle& cycle, Count pauses, Nanos total, Nanos longest) {
  add_to(cycle.pauses, pauses, kMaxBytes);
  add_to(cycle.pause_time, total, kMaxElapsed);
  keep_max(cycle.longest_pause, std::optional(longest));
}

}  // namespace gcconv::openj9
