// The safepoints that were slow to reach.
#pragma once

#include "model/analysis/core/occurrences.h"
#include "model/records/sink.h"

namespace gcconv {

inline constexpr Threshold kSlowWait{
    "time_to_safepoint_ms", Past::kFrom, 10,
    "A wait counts from here; threads usually stop within a millisecond"};

// Their cost is the wait.
struct SlowSafepoints final : RunSink {
  void on_safepoint(const Safepoint& safepoint) override {
    const Nanos wait = safepoint.time_to_safepoint.value_or(Nanos{});
    if (!kSlowWait.passed_by(wait)) return;
    all.add(safepoint, wait);
    if (wait > safepoint.duration - wait) mostly_waiting.add(safepoint, wait);
  }

  Occurrences<Safepoint> all;
  Occurrences<Safepoint> mostly_waiting;
};

}  // namespace gcconv
