#include "model/runtimes/hotspot/evidence/stop_evidence.h"

#include <algorithm>

#include <chrono>
#include <utility>

#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {

void StopEvidence::on_stall(const Stall& stall) {
  if (stall.kind == StallKind::kAllocation) stalls.add(stall, stall.duration);
  if (stall.kind != StallKind::kPacing) return;
  pacing.add(stall, stall.duration);
  // The lines of one report are written at once, and the next has a cycle before it.
  constexpr Nanos kOneReport = std::chrono::milliseconds(5);
  const std::optional<Nanos> end = stall.start.shifted(stall.spread.value_or(Nanos{})).elapsed;
  const std::optional<Nanos> last_end = std::exchange(report_end_, end);
  if (!end || !last_end || *end - *last_end > kOneReport) most_in_report_ = {};
  if (stall.duration > most_in_report_)
    paced_.add({end.value_or(Nanos{}),
                stall.duration - std::exchange(most_in_report_, stall.duration), stall.duration});
}

StopEvidence::Paced StopEvidence::paced_from(Nanos time) const {
  Paced sum{time};
  for (const Paced& part : paced_.points()) {
    if (part.time >= time) sum.add(part);
  }
  return sum;
}

void StopEvidence::on_stop(const Stop& stop) {
  if (stop.longest_pause != nullptr) return;
  const Safepoint& safepoint = *stop.safepoint;
  const Nanos operation =
      std::max(safepoint.duration - safepoint.time_to_safepoint.value_or(Nanos{}), Nanos{});
  if (safepoint.name.empty()) unnamed.add(safepoint, operation);
  (is_gc_operation(safepoint.name.view()) ? for_gc : not_for_gc).add(safepoint, operation);
}

}  // namespace gcconv::hotspot
