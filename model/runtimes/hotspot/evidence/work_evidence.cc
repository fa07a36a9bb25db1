#include "model/runtimes/hotspot/evidence/work_evidence.h"

#include <algorithm>

#include <utility>

#include "model/analysis/core/occurrences.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {

void WorkEvidence::on_cycle(const Cycle& cycle) {
  latest.allocated += static_cast<double>(cycle.allocated.value_or(0));
  if (!cycle.complete || !cycle.start.elapsed || !cycle.heap.after) return;
  latest.time = *cycle.start.elapsed;
  if (cycle.collector->young_is_concurrent && cycle.duration && cycle.kind != CycleKind::kFull) {
    if (cycle.kind == CycleKind::kYoung && !std::exchange(has_young_, true)) concurrent = {};
    if (cycle.kind == CycleKind::kYoung || !has_young_) concurrent.add(*cycle.duration);
  }
  // A failed evacuation keeps a whole eden of garbage, until mixed collections or a full one free
  // it.
  const bool ends_freeing =
      cycle.kind == CycleKind::kFull || (was_mixed_ && cycle.kind == CycleKind::kYoung);
  has_failed_eden_ = cycle.failure == Failure::kEvacuation || (has_failed_eden_ && !ends_freeing);
  was_mixed_ = cycle.kind == CycleKind::kMixed;
  if (!has_failed_eden_)
    latest.ceiling = std::max(latest.ceiling, static_cast<double>(*cycle.heap.after));
  progress.add(latest);
  if (cycle.kind == CycleKind::kYoung && cycle.failure == Failure::kNone &&
      cycle.heap.after < cycle.heap.before)
    add_plain(cycle);
  if (cycle.kind != CycleKind::kOld) allocated_at_last_young_ = latest.allocated;
}

void WorkEvidence::add_plain(const Cycle& cycle) {
  const double fresh = latest.allocated - allocated_at_last_young_;
  const std::optional<Bytes> stated_eden = cycle.spaces[kEden].before;
  const double eden = stated_eden ? static_cast<double>(*stated_eden) : fresh;
  if (eden <= 0) return;
  // Without the generations, all that shows is how much the heap grew.
  const double growth =
      std::max(fresh - static_cast<double>(*cycle.heap.before - *cycle.heap.after), 0.0);
  const double to_old = cycle.promoted ? static_cast<double>(*cycle.promoted) : growth;
  ++plain_collections;
  collected += eden;
  promoted += to_old;
  copied += to_old + static_cast<double>(cycle.spaces[kYoungSpace].after.value_or(0));
  pause_seconds += to_seconds(pause_time_of(cycle));
}

}  // namespace gcconv::hotspot
