#include "model/analysis/liveset/live_set.h"

#include <algorithm>
#include <utility>

#include "model/analysis/core/occurrences.h"
#include "model/records/profile.h"
#include "model/records/sorting.h"

namespace gcconv {
namespace {

// A concurrent cycle that left more of the heap was outrun by allocation, and shows that instead.
constexpr double kMostLeftPct = 80;
// For each Pressure: what a collection leaves, and its share of the time since the one before.
// HotSpot gives up where so little is freed, by GCHeapFreeLimit.
constexpr double kCrampedLeftPct = 90;
constexpr double kCrampedPausedPct = 100.0 / 3;
constexpr double kChokedLeftPct = 98;
constexpr double kChokedPausedPct = 50;
constexpr Count kCollectionsWhileDying = 2;
// G1 does not move a region with less garbage than this, by G1MixedGCLiveThresholdPercent.
constexpr double kMostGarbageLeft = 0.15;

Pressure pressure_of(double left_pct, double paused_pct) {
  if (left_pct >= kChokedLeftPct && paused_pct >= kChokedPausedPct) return Pressure::kChoked;
  return left_pct >= kCrampedLeftPct && paused_pct >= kCrampedPausedPct ? Pressure::kCramped
                                                                        : Pressure::kNone;
}

// Free space between objects comes and goes, and would look like growth.
Bytes objects_after(const Cycle& cycle, const RuntimeProfile& runtime) {
  Bytes objects = *cycle.heap.after;
  for (const CycleFigure free : runtime.free_in_heap_after)
    objects -= std::clamp<Bytes>(cycle.figures[free].value_or(0), 0, objects);
  return objects;
}

}  // namespace

void LiveSet::on_cycle(const Cycle& cycle) {
  allocated_ += static_cast<double>(cycle.allocated.value_or(0));
  if (!cycle.complete || !cycle.start.elapsed || cycle.kind == CycleKind::kUnknown) return;
  keep_max(committed_max_, cycle.heap.committed);

  const std::optional<Bytes>& after = cycle.heap.after;
  if (cycle.kind == CycleKind::kYoung || cycle.kind == CycleKind::kMixed) {
    if (cycle.kind == CycleKind::kMixed) history_.last_mixed = cycle.start.elapsed;
    if (!after) return;
    history_.after_young.add(
        floor_of(cycle, FloorKind::kYoung, objects_after(cycle, runtime_), allocated_));
    if (marking_.add_young(cycle, allocated_)) add_marking_floor(marking_.take_floor());
  } else if (after || cycle.live) {
    add_whole_heap(cycle);
  } else if (cycle.kind == CycleKind::kOld) {
    add_marking_floor(marking_.add_marking(cycle));
  }
}

void LiveSet::add_whole_heap(const Cycle& cycle) {
  const Occupancy& heap = cycle.heap;
  const double left_pct = heap.before && heap.after ? percent_of(*heap.after, *heap.before) : 0;
  // A count of 0 means under a MiB, and the heap itself may say more than that.
  if (cycle.live > 0 || (cycle.live && heap.after.value_or(kMaxBytes) >= kMiB)) {
    history_.exact.add(floor_of(cycle, FloorKind::kCounted,
                                std::min(*cycle.live, heap.after.value_or(kMaxBytes)), allocated_));
  } else if (cycle.kind == CycleKind::kFull && cycle.failure != Failure::kDegenerated) {
    marking_.interrupt();
    history_.exact.add(floor_of(cycle, FloorKind::kFull, *heap.after, allocated_));
  } else if (runtime_.old_cycles_measure_survivors || left_pct <= kMostLeftPct) {
    history_.with_garbage.add(
        floor_of(cycle, FloorKind::kConcurrent, objects_after(cycle, runtime_), allocated_));
  }

  if (!is_for_lack_of_room(cycle.cause_class)) return;
  const Nanos end = *cycle.start.elapsed + cycle.duration.value_or(Nanos{});
  const std::optional<Nanos> last_end = std::exchange(last_whole_heap_end_, end);
  const Pressure pressure =
      last_end ? pressure_of(left_pct, percent_of(pause_time_of(cycle), end - *last_end))
               : Pressure::kNone;
  // One such collection may be the retry of the one before.
  const Pressure lasting = std::min(pressure, std::exchange(last_pressure_, pressure));
  // A dying program lets go of some of its data, so it takes more than a collection or two to end
  // it.
  if (lasting >= history_.pressure || ++eased_in_a_row_ > kCollectionsWhileDying) {
    history_.pressure = lasting;
    eased_in_a_row_ = 0;
    pressed_until_ = end;
  }
}

void LiveSet::on_marker(const Marker& marker) {
  if (marker.kind != MarkerKind::kOutOfMemory) return;
  ran_out_ = true;
  history_.ran_out_at = marker.start.elapsed;
}

void LiveSet::add_marking_floor(const std::optional<Floor>& floor) {
  if (floor) history_.after_marking.add(*floor);
}

void LiveSet::finish(const Run& run) {
  // But if it then went on for long, it has recovered.
  const std::optional<RunSpan> span = span_of(run);
  if (eased_in_a_row_ > 0 && span && pressed_until_ < span->last_moments())
    history_.pressure = Pressure::kNone;
  if (ran_out_ && !history_.ran_out_at) history_.ran_out_at = run.last.elapsed;
  if (const std::optional<Floor>& last = history_.after_marking.last()) {
    history_.most_garbage_left = static_cast<Bytes>(
        std::min(run.collector->garbage_left * static_cast<double>(committed_max_.value_or(0)),
                 kMostGarbageLeft * static_cast<double>(last->bytes)));
    // A marking that finds no garbage to free has probably none to leave either.
    history_.garbage_left = std::min(history_.most_garbage_left, marking_.last_freed());
  }
  trend_ = find_live_trend(history_, run);
}

std::vector<ListedFloor> LiveSet::listed_floors() const {
  const auto is_in_trend = [&](const Floor& floor) {
    if (floor.kind == FloorKind::kYoung && trend_.heap_growth)
      return floor.time >= trend_.heap_growth->first.time;
    const auto same_time = std::ranges::equal_range(trend_.floors, floor.time, {}, &Floor::time);
    return std::ranges::count(same_time, floor.kind, &Floor::kind) > 0;
  };
  std::vector<ListedFloor> listed;
  for (const Floor& floor : history_.true_floors())
    listed.push_back({floor, history_.live_at(floor), is_in_trend(floor)});
  for (const Floor& young : history_.after_young.all()) {
    if (is_in_trend(young)) listed.push_back({young, young.bytes, true});
  }
  sort_stably(listed, {}, [](const ListedFloor& one) { return one.floor.start.elapsed; });
  return listed;
}

}  // namespace gcconv
