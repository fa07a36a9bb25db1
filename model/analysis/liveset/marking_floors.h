// What was live when a marking of G1 or CMS began. Those free the garbage that it found over the
// young and mixed collections that follow it, while new objects keep arriving.
#pragma once

#include <array>
#include <optional>

#include "model/analysis/core/time_series.h"
#include "model/records/records.h"

namespace gcconv {

// A size that shows what was live, with the collection to look at.
struct Floor {
  TimedBytes size;
  Stamp start;
  Position where;
};

class MarkingFloors {
 public:
  // All cycles have a time. `allocated` is the run's total so far. Returns whether the cycle ends
  // the freeing after a marking, whose floor is then to be taken.
  bool add_young(const Cycle& cycle, double allocated);
  std::optional<Floor> take_floor();
  // Returns the floor of the marking before.
  std::optional<Floor> add_marking(const Cycle& cycle);
  void add_freed_by_marking(Bytes bytes) { freed_by_marking_ += bytes; }
  // A full collection or a gap cuts the freeing short.
  void interrupt() { marking_.reset(); }
  // `last` is the floor of an earlier marking, if there is one.
  std::optional<Floor> finish(std::optional<Bytes> last);

 private:
  struct Young {
    Nanos time;
    double allocated;  // in the run so far
    double fresh;      // since the young collection before
    double growth;     // of the heap since then
    Bytes after;
    bool is_plain;  // neither mixed nor failed, nor just after a failure
    bool failed;
  };
  struct Marking {
    Floor floor;  // its size is the lowest so far
    Nanos start{};
    double allocated_at_start = 0;
    double allocated_at_lowest = 0;
    double growth_per_byte = 0;
    std::optional<Bytes> left_by_remark;
    Count collections_since = 0;
  };
  static constexpr std::size_t kRemembered = 128;

  // 0 is the latest.
  const Young& young(std::size_t age) const { return young_[(count_ - 1 - age) % kRemembered]; }
  double growth_per_byte_around(std::size_t age) const;

  std::array<Young, kRemembered> young_;
  std::size_t count_ = 0;
  Bytes freed_by_marking_ = 0;
  std::optional<Marking> marking_;
};

}  // namespace gcconv
