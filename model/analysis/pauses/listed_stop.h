// A stop of any kind, as `top` lists it.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "model/analysis/core/stop_joiner.h"

namespace gcconv {

enum class StopKind : std::uint8_t { kPause, kSafepoint, kStall };
template <>
inline constexpr auto kWords<StopKind> = words("pause", "safepoint", "stall");

// What most of its time went to.
inline StopKind kind_of(const Stop& stop) {
  // Logs stamp their lines no more finely, so less time beside a pause may be none.
  constexpr Nanos kLeastBesidePause = std::chrono::milliseconds(1);
  const bool is_mostly_gc =
      stop.longest_pause != nullptr &&
      stop.duration() - stop.paused <= std::max(stop.paused, kLeastBesidePause);
  return is_mostly_gc ? StopKind::kPause : StopKind::kSafepoint;
}

// Whether most of a stop went on waiting for a thread, and not on its operation.
inline bool is_slow_to_reach(std::optional<Nanos> time_to_safepoint, Nanos duration) {
  return time_to_safepoint > duration / 2;
}

// A Stop or a stall, with all that a list shows of it.
struct ListedStop {
  RunId run;
  StopKind kind = StopKind::kPause;  // what most of the time went to
  Stamp start;
  Nanos duration{};
  std::optional<Nanos> time_to_safepoint;
  std::optional<Nanos> paused;  // the part that was GC
  Name name;
  Name cause;
  Name operation;          // of the safepoint
  bool is_for_gc = false;  // that operation is known to be the collector's
  std::string thread;
  std::optional<Nanos> spread;  // see Stall
  std::optional<GcId> gc_id;
  Occupancy heap;
  std::optional<CpuTimes> cpu;
  std::optional<Phase> longest_phase;  // or the part of it that took over half of the pause
  Position where;
};

}  // namespace gcconv
