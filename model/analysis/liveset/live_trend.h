// The live set and its trend, from the floors of a run.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/analysis/core/threshold.h"
#include "model/analysis/liveset/marking_floors.h"

namespace gcconv {

// Floors of one kind.
struct Floors {
  void add(const Floor& floor) {
    lowest.add(floor.size);
    last = floor;
  }

  Minima lowest;
  std::optional<Floor> last;
};

struct TimedAmount {
  Nanos time{};
  double amount = 0;
};

// In bounded memory.
struct HeapHistory {
  Floors exact;          // after full collections, or as the collector counted them
  Floors after_marking;  // of G1 and CMS
  Floors with_garbage;  // after other concurrent cycles, with what died or was allocated while they
                        // ran
  Minima after_young;
  TimeSeries<TimedAmount, KeepMost<&TimedAmount::amount>> allocated;  // in the run so far
  std::optional<Bytes> committed_max;
  bool ran_out = false;  // of memory

  // The floors after markings, less the garbage that the collector leaves.
  std::vector<TimedBytes> live_at_markings(const Run& run) const;
};

enum class LiveCourse : std::uint8_t {
  kUndecided,
  kSound,       // level, also after a cache has filled, after a step, or in waves
  kLeak,        // still rising at the end
  kFilledHeap,  // rose until the heap was full
};

inline constexpr Threshold kLeakLead{
    "leak_fit_lead", Past::kFrom, 2,
    "By how much a rising line must fit the floors better than any level shape, in the Bayesian "
    "information criterion; as far below zero clears it"};

struct LiveTrend {
  LiveCourse course = LiveCourse::kUndecided;
  TimedBytes first;  // the two ends of the last straight part, or of the rise that filled the heap
  TimedBytes last;
  std::optional<double> bytes_per_second;  // between them; unknown if undecided
  double bytes_per_second_error = 0;       // one standard error
  bool is_upper_bound = false;             // the floors still hold some garbage
  Count points = 0;
  std::optional<double> leak_lead;  // see kLeakLead; empty where no rising line fits at all
  Stamp start;                      // of the last collection that showed the live set
  Position where;                   // of the same

  bool is_rising() const {
    return course == LiveCourse::kLeak || course == LiveCourse::kFilledHeap;
  }
};

// Empty when the run has no floor late enough.
std::optional<LiveTrend> find_live_trend(const HeapHistory& history, const Run& run);

}  // namespace gcconv
