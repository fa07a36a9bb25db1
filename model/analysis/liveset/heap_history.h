// What the collections of a run show of its heap, in bounded memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/analysis/liveset/floor.h"
#include "model/records/run.h"

namespace gcconv {

// Whether the last collections of the whole heap took much of the time, and what they freed. That
// shows a heap at its limit even where the input does not give one.
enum class Pressure : std::uint8_t {
  kNone,
  kCramped,  // little, on which a program can go on for long
  kChoked,   // next to nothing
};

struct HeapHistory {
  Floors exact;  // after full collections, or as the collector counted them
  Floors after_marking;
  Floors with_garbage;  // after other concurrent cycles
  Floors after_young;

  std::optional<Nanos> last_mixed;

  // What floors after markings hold besides live objects: a guess, and the most that they can.
  Bytes garbage_left = 0;
  Bytes most_garbage_left = 0;
  Pressure pressure = Pressure::kNone;  // at the end
  std::optional<Nanos> ran_out_at;      // of memory, for the last time

  // The best guess at what was live at a floor.
  Bytes live_at(const Floor& floor) const {
    return floor.kind == FloorKind::kMarking ? std::max(floor.bytes - garbage_left, floor.bytes / 2)
                                             : floor.bytes;
  }
  // The floors of all kinds but the young, in rising order of time.
  std::vector<Floor> true_floors() const;
  // What each collection left, in rising order of time. No more than that was live.
  std::vector<Floor> ceilings() const;
};

std::vector<TimedBytes> sizes_of(std::span<const Floor> floors);

// A run's time, of more than no length.
struct RunSpan {
  Nanos start;
  Nanos length;

  Nanos end() const { return start + length; }
  Nanos part(double share) const { return std::chrono::round<Nanos>(length * share); }
  Nanos at(double share) const { return start + part(share); }
  // From here on, a program that ran out of memory may have been dying.
  Nanos last_moments() const {
    constexpr Nanos kLongest = std::chrono::seconds(10);
    constexpr double kLargestShare = 0.1;
    return end() - std::min(kLongest, part(kLargestShare));
  }
};

std::optional<RunSpan> span_of(const Run& run);

}  // namespace gcconv
