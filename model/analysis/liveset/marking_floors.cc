#include "model/analysis/liveset/marking_floors.h"

#include <algorithm>
#include <utility>

namespace gcconv {

bool MarkingFloors::add_young(const Cycle& cycle, double allocated) {
  const Bytes after = *cycle.heap.after;
  const bool failed = cycle.failure != Failure::kNone && cycle.failure != Failure::kPinned;
  const bool is_mixed = cycle.kind == CycleKind::kMixed;
  const double eden = allocated - std::exchange(allocated_, allocated);
  const double arrived =
      count_ == 0
          ? 0
          : young(0).arrived + arrived_in(cycle, eden, !failed && !is_mixed && !young(0).failed);
  Young& latest = young_[count_++ % kRemembered];
  latest.time = *cycle.start.elapsed;
  latest.arrived = arrived;
  latest.after = after;
  latest.failed = failed;
  latest.was_for_room = is_for_lack_of_room(cycle.cause_class);

  if (!marking_) return false;
  marking_->has_failed |= failed;
  if (!marking_->lowest || after < marking_->lowest->seen) {
    marking_->lowest_follows_failure = marking_->has_failed;
    marking_->lowest = floor_of(cycle, FloorKind::kMarking, after, allocated);
    marking_->arrived_at_lowest = arrived;
  }
  // One young collection comes before the mixed ones, and one after them ends it.
  return ++marking_->collections_since > 1 && !is_mixed;
}

double MarkingFloors::arrived_in(const Cycle& cycle, double eden, bool is_ordinary) {
  if (is_ordinary && cycle.heap.before && eden > 0) {
    const double kept = eden - static_cast<double>(*cycle.heap.before - *cycle.heap.after);
    ordinary_ = {ordinary_[1], {eden, kept}};
    return kept;
  }
  const double edens = ordinary_[0].eden + ordinary_[1].eden;
  const double kept = ordinary_[0].kept + ordinary_[1].kept;
  return edens > 0 ? eden * std::clamp(kept / edens, 0.0, 1.0) : 0;
}

std::optional<Floor> MarkingFloors::add_marking(const Cycle& cycle) {
  const std::optional<Floor> earlier = take_floor();
  if (count_ == 0) return earlier;
  const Nanos start = *cycle.start.elapsed;
  const std::size_t oldest = std::min(count_, kRemembered) - 1;
  std::size_t age = 0;
  bool had_failure = young(0).failed;
  while (age < oldest && young(age).time > start) had_failure |= young(++age).failed;
  marking_ = {.start = start,
              .at_start = young(age),
              .has_failed = had_failure,
              .was_for_room = young(age).was_for_room};
  return earlier;
}

std::optional<Floor> MarkingFloors::take_floor() {
  const std::optional<Marking> marking = std::exchange(marking_, std::nullopt);
  if (!marking || !marking->lowest) return std::nullopt;
  Floor floor = *marking->lowest;
  const double arrived = std::clamp(marking->arrived_at_lowest - marking->at_start.arrived, 0.0,
                                    static_cast<double>(floor.seen) / 2);
  floor.time = marking->start;
  floor.was_for_room = marking->was_for_room;
  floor.bytes -= static_cast<Bytes>(arrived);
  if (!marking->lowest_follows_failure) {
    floor.was_cut_short = marking->has_failed;
    if (!floor.was_cut_short) last_sound_ = floor;
  } else if (last_sound_ && floor.seen <= last_sound_->seen) {
    floor.bytes = std::max(floor.bytes, floor.seen - (last_sound_->seen - last_sound_->bytes));
  } else {
    return std::nullopt;
  }
  last_freed_ = std::max<Bytes>(marking->at_start.after - floor.bytes, 0);
  return floor;
}

}  // namespace gcconv
