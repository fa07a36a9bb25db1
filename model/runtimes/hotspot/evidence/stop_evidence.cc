#include "model/runtimes/hotspot/evidence/stop_evidence.h"

#include <algorithm>

#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {

void StopEvidence::on_stall(const Stall& stall) {
  if (stall.kind == StallKind::kAllocation) stalls.add(stall, stall.duration);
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
