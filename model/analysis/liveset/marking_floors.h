// What was live when a marking of G1 or CMS began.
//
// Those free the garbage that it found over the young and mixed collections that follow it, while
// new objects keep arriving. So the floor is the lowest heap after those collections, less what
// has arrived since the marking began. An ordinary young collection shows what arrived; a mixed
// one also frees, and is taken to have kept as much of its eden as the last ordinary ones did.
//
// The floor is too high by the garbage in regions that G1 finds too full to be worth moving, and
// it is off if the load changes within the marking. A failed evacuation turns garbage into old
// regions, so after one the heap is only a bound, which counts if it is as low as it was before.
#pragma once

#include <array>
#include <optional>

#include "model/analysis/liveset/floor.h"

namespace gcconv {

class MarkingFloors {
 public:
  // All cycles have a time. `allocated` is the run's total so far. Returns whether the cycle ends
  // the freeing after a marking, whose floor is then to be taken.
  bool add_young(const Cycle& cycle, double allocated);
  std::optional<Floor> take_floor();
  // Returns the floor of the marking before.
  std::optional<Floor> add_marking(const Cycle& cycle);
  // A full collection or a gap cuts the freeing short.
  void interrupt() { marking_.reset(); }

  // By the last marking that gave a floor.
  Bytes last_freed() const { return last_freed_; }

 private:
  struct Young {
    Nanos time;
    double arrived;  // in the run so far: by how much young collections have added to the heap
    Bytes after;
    bool failed;
    bool was_for_room;
  };
  struct Survival {
    double eden = 0;
    double kept = 0;
  };
  struct Marking {
    Nanos start{};
    Young at_start{};
    std::optional<Floor> lowest;
    double arrived_at_lowest = 0;
    Count collections_since = 0;
    bool has_failed = false;
    bool lowest_follows_failure = false;
    bool was_for_room = false;
  };
  static constexpr std::size_t kRemembered = 128;

  // 0 is the latest.
  const Young& young(std::size_t age) const { return young_[(count_ - 1 - age) % kRemembered]; }
  double arrived_in(const Cycle& cycle, double eden, bool is_ordinary);

  std::array<Young, kRemembered> young_;
  std::size_t count_ = 0;
  double allocated_ = 0;              // by the latest young collection
  std::array<Survival, 2> ordinary_;  // the latest such
  std::optional<Marking> marking_;
  std::optional<Floor> last_sound_;  // of a marking without a failure
  Bytes last_freed_ = 0;
};

}  // namespace gcconv
