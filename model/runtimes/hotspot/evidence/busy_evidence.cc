#include "model/runtimes/hotspot/evidence/busy_evidence.h"

#include <algorithm>

namespace gcconv::hotspot {

// A series goes on while its cycles take this much of its time, and no break is as long as two of
// them.
void BusyEvidence::on_cycle(const Cycle& cycle) {
  constexpr double kBusyPct = 80;
  const bool is_young = cycle.kind == CycleKind::kYoung && cycle.collector->young_is_concurrent;
  if ((!is_young && cycle.kind != CycleKind::kOld) || !cycle.complete || !cycle.start.elapsed ||
      !cycle.duration || was_requested(cycle.cause_class))
    return;
  Series& series = current_[is_young ? 0 : 1];
  const Nanos start = *cycle.start.elapsed;
  const Nanos end = start + *cycle.duration;
  const Nanos in_cycles = std::min(series.in_cycles + *cycle.duration, kMaxElapsed);
  const bool goes_on = series.cycles > 0 &&
                       start - series.end < 2 * series.in_cycles / series.cycles &&
                       percent_of(in_cycles, end - *series.first.start.elapsed) >= kBusyPct;
  series = goes_on ? Series{series.cycles + 1, series.first, end, in_cycles}
                   : Series{1, occasion_of(cycle), end, *cycle.duration};
  if (series.length() > longest.length()) longest = series;
}

}  // namespace gcconv::hotspot
