#include "model/analysis/liveset/live_set.h"

#include "model/records/profile.h"

namespace gcconv {

void LiveSet::on_pause(const Pause& pause) {
  if (pause.kind == CycleKind::kOld && pause.heap.before && pause.heap.after < pause.heap.before) {
    marking_.add_freed_by_marking(*pause.heap.before -
                                  pause.heap.after.value_or(*pause.heap.before));
  }
}

void LiveSet::on_cycle(const Cycle& cycle) {
  constexpr double kMostLeftPct = 80;
  allocated_ += static_cast<double>(cycle.allocated.value_or(0));
  if (!cycle.complete || !cycle.start.elapsed || cycle.kind == CycleKind::kUnknown) return;
  const Nanos start = *cycle.start.elapsed;
  if (cycle.allocated)
    history_.allocated.add({start + cycle.duration.value_or(Nanos{}), allocated_});
  keep_max(history_.committed_max, cycle.heap.committed);

  const std::optional<Bytes>& after = cycle.heap.after;
  const auto floor_of = [&](Bytes bytes) {
    return Floor{{start, bytes}, cycle.start, cycle.where};
  };
  if (cycle.kind == CycleKind::kYoung || cycle.kind == CycleKind::kMixed) {
    if (!after) return;
    history_.after_young.add({start, *after});
    if (marking_.add_young(cycle, allocated_)) add_marking_floor(marking_.take_floor());
  } else if (cycle.live) {
    history_.exact.add(floor_of(*cycle.live));
  } else if (!after) {
    if (cycle.kind == CycleKind::kOld) add_marking_floor(marking_.add_marking(cycle));
  } else if (cycle.kind == CycleKind::kFull && cycle.failure != Failure::kDegenerated) {
    marking_.interrupt();
    history_.exact.add(floor_of(*after));
  } else if (runtime_.old_cycles_measure_survivors || !cycle.heap.before ||
             percent_of(*after, *cycle.heap.before) <= kMostLeftPct) {
    // A concurrent cycle that freed little was outrun by allocation, and shows that instead.
    history_.with_garbage.add(floor_of(*after));
  }
}

void LiveSet::on_marker(const Marker& marker) {
  history_.ran_out |= marker.kind == MarkerKind::kOutOfMemory;
}

void LiveSet::add_marking_floor(const std::optional<Floor>& floor) {
  if (floor) history_.after_marking.add(*floor);
}

void LiveSet::finish(const Run& run) {
  const std::optional<Floor>& last = history_.after_marking.last;
  add_marking_floor(marking_.finish(last ? std::optional(last->size.bytes) : std::nullopt));
  trend_ = find_live_trend(history_, run);
}

}  // namespace gcconv
