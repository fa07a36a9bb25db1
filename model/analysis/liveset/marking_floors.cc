#include "model/analysis/liveset/marking_floors.h"

#include <algorithm>
#include <utility>

namespace gcconv {

bool MarkingFloors::add_young(const Cycle& cycle, double allocated) {
  const Bytes after = *cycle.heap.after;
  const bool failed = cycle.failure != Failure::kNone && cycle.failure != Failure::kPinned;
  const bool is_mixed = cycle.kind == CycleKind::kMixed;
  const double fresh = count_ > 0 ? allocated - young(0).allocated : 0;
  const bool is_plain = !failed && !is_mixed && count_ > 0 && !young(0).failed && cycle.heap.before;
  const double growth = fresh + static_cast<double>(after - cycle.heap.before.value_or(after));
  young_[count_++ % kRemembered] = {
      *cycle.start.elapsed, allocated, fresh, growth, after, is_plain, failed};

  // A failure turns garbage into old regions.
  if (failed) marking_.reset();
  if (!marking_) return false;
  if (marking_->collections_since++ == 0 || after < marking_->floor.size.bytes) {
    marking_->floor = {{marking_->start, after}, cycle.start, cycle.where};
    marking_->allocated_at_lowest = allocated;
  }
  // One young collection comes before the mixed ones, and one after them ends it.
  return !is_mixed && marking_->collections_since > 1;
}

std::optional<Floor> MarkingFloors::add_marking(const Cycle& cycle) {
  const std::optional<Floor> earlier = take_floor();
  const Bytes freed = std::exchange(freed_by_marking_, 0);
  const Nanos start = *cycle.start.elapsed;
  const std::size_t remembered = std::min(count_, kRemembered);
  std::size_t age = 0;
  for (; age < remembered && young(age).time > start; ++age) {
    if (young(age).failed) return earlier;
  }
  if (remembered == 0) return earlier;
  const bool has_start = age < remembered;
  age = std::min(age, remembered - 1);
  if (young(age).failed) return earlier;
  marking_ = {.floor = {.start = cycle.start, .where = cycle.where},
              .start = start,
              .allocated_at_start = young(age).allocated,
              .growth_per_byte = growth_per_byte_around(age)};
  if (has_start && freed > 0) marking_->left_by_remark = young(age).after - freed;
  return earlier;
}

// Of the eight plain collections nearest to that one.
double MarkingFloors::growth_per_byte_around(std::size_t age) const {
  constexpr int kNearest = 8;
  constexpr std::size_t kFarthest = 32;
  const std::size_t remembered = std::min(count_, kRemembered);
  double growth = 0;
  double fresh = 0;
  int taken = 0;
  const auto take = [&](const Young& one) {
    if (!one.is_plain) return;
    growth += one.growth;
    fresh += one.fresh;
    ++taken;
  };
  for (std::size_t distance = 0; distance < kFarthest && taken < kNearest; ++distance) {
    if (age + distance < remembered) take(young(age + distance));
    if (distance > 0 && distance <= age) take(young(age - distance));
  }
  return fresh > 0 ? std::clamp(growth / fresh, 0.0, 1.0) : 0;
}

// The marking saw the heap as it was at its start, so what has arrived since comes off again.
std::optional<Floor> MarkingFloors::take_floor() {
  const std::optional<Marking> marking = std::exchange(marking_, std::nullopt);
  if (!marking || marking->collections_since == 0) return std::nullopt;
  Floor floor = marking->floor;
  const double arrived =
      marking->growth_per_byte * (marking->allocated_at_lowest - marking->allocated_at_start);
  floor.size.bytes -=
      static_cast<Bytes>(std::min(arrived, static_cast<double>(floor.size.bytes) / 2));
  return floor;
}

// If the run ends before the freeing does, the heap is only a ceiling. That counts if it is low.
std::optional<Floor> MarkingFloors::finish(std::optional<Bytes> last) {
  constexpr Bytes kLowWithinPart = 32;
  if (!marking_ || !last) return std::nullopt;
  const Marking marking = *marking_;
  std::optional<Floor> floor = take_floor();
  if (marking.left_by_remark > 0 && (!floor || *marking.left_by_remark < floor->size.bytes)) {
    floor = marking.floor;
    floor->size = {marking.start, *marking.left_by_remark};
  }
  return floor && floor->size.bytes <= *last + *last / kLowWithinPart ? floor : std::nullopt;
}

}  // namespace gcconv
