// The sizes that show what is live.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/analysis/core/time_series.h"
#include "model/records/records.h"

namespace gcconv {

enum class FloorKind : std::uint8_t {
  kFull,        // the heap after a full collection
  kCounted,     // what the collector itself counted as live
  kMarking,     // of G1 or CMS; see marking_floors.h
  kConcurrent,  // the heap after another concurrent cycle, with what died while that ran
  kYoung,       // no true floor: the heap after a young collection, with all dead old objects
};
template <>
inline constexpr auto kWords<FloorKind> =
    words("full", "counted", "marking", "concurrent", "young");

// What one collection shows of the live set.
struct Floor {
  Nanos time{};
  Bytes bytes = 0;
  FloorKind kind = FloorKind::kFull;
  double allocated = 0;       // in the run so far
  bool was_for_room = false;  // the heap's growth set the collection off, and no request or timer

  // A failure ended the freeing after its marking. It shows a trend, but not the live set's size.
  bool was_cut_short = false;

  // What the input itself says, and where. Only for a marking does that differ from the above.
  Bytes seen = 0;
  Stamp start;
  std::optional<GcId> gc_id;
  Position where;

  bool holds_garbage() const { return kind == FloorKind::kConcurrent || kind == FloorKind::kYoung; }
};

// For a cycle that has a time.
inline Floor floor_of(const Cycle& cycle, FloorKind kind, Bytes bytes, double allocated) {
  return {.time = *cycle.start.elapsed,
          .bytes = bytes,
          .kind = kind,
          .allocated = allocated,
          .was_for_room = is_for_lack_of_room(cycle.cause_class),
          .seen = bytes,
          .start = cycle.start,
          .gc_id = cycle.gc_id,
          .where = cycle.where};
}

// Floors of like precision, in bounded memory. Garbage only ever adds to a floor, so of those that
// are too close in time the lowest is kept. So are the last, and the highest size.
class Floors {
 public:
  void add(const Floor& floor) {
    lowest_.add(floor);
    if (!last_ || floor.time >= last_->time) last_ = floor;
    highest_ = std::max(highest_, floor.bytes);
  }

  // In rising order of time.
  std::vector<Floor> all() const {
    std::vector<Floor> floors = lowest_.points();
    if (last_ && last_->time > floors.back().time) floors.push_back(*last_);
    return floors;
  }
  const std::optional<Floor>& last() const { return last_; }
  Bytes highest() const { return highest_; }

 private:
  static constexpr std::size_t kMostKept = 1024;

  TimeSeries<Floor, KeepLeast<&Floor::bytes>> lowest_{kMostKept};
  std::optional<Floor> last_;
  Bytes highest_ = 0;
};

}  // namespace gcconv
