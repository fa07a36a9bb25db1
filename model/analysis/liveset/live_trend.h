// The live set at the end of a run, and whether it is rising.
//
// What the input shows comes first, and a fit only inside that. Every heap after a collection is an
// upper bound of what was live, so no figure here is above one, and none is carried on past the
// last floor. A leak is a steady rise of the floors that goes on to the end, and is more than the
// program was seen to give back. "Level" takes late floors that agree. All else is undecided.
//
// A cache that is still filling, or a job that is still loading, cannot be told from a leak, except
// that those seldom follow a long level stretch under load. A leak that is slower than kRisingPace
// is undecided where the floors are sharp enough to show it, and else taken for level.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/analysis/liveset/heap_history.h"
#include "model/analysis/liveset/stretch.h"

namespace gcconv {

inline constexpr Threshold kEnoughFloors{
    "floors", Past::kFrom, 3,
    "Two points show no trend; this counts collections of the whole heap past the warm-up"};

enum class LiveCourse : std::uint8_t {
  kSound,       // level, also after a cache has filled, after a step, or in waves
  kLeak,        // still rising at the end
  kFilledHeap,  // rose until the heap was full, or the program died
  // The rest are undecided.
  kTooFewFloors,
  kNoLateFloor,
  kUnclear,
  kCreeping,      // more slowly than kRisingPace
  kNoRoomToRise,  // level, but in a heap that was full or ran out
};

struct LiveSize {
  Bytes bytes = 0;
  bool is_upper_bound = false;
  Floor floor;  // that shows it
};

// How sizes changed from one collection to a later one.
struct Growth {
  Floor first;
  Floor last;
  double bytes_per_second = 0;  // of a line through all between; 0 if their scatter explains it
  double error = 0;             // one standard error
  double pace_pct = 0;          // see kRisingPace

  Nanos length() const { return last.time - first.time; }
};

struct LiveTrend {
  LiveCourse course = LiveCourse::kTooFewFloors;
  std::optional<LiveSize> size;  // empty unless a late collection shows it
  std::vector<Floor> floors;     // that the course rests on; if undecided, those that were tried
  std::optional<Growth> growth;  // over those, unless undecided
  std::optional<Growth> creep;   // over those, if that is the course
  Nanos level_before{};          // for how long the program did its work before a leak began
  // If undecided: a steady rise of the heap after young collections, to sizes that it never had.
  std::optional<Growth> heap_growth;

  bool is_rising() const {
    return course == LiveCourse::kLeak || course == LiveCourse::kFilledHeap;
  }
};

LiveTrend find_live_trend(const HeapHistory& history, const Run& run);

}  // namespace gcconv
