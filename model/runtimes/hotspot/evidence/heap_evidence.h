// What the rules keep of the heap's sizes.
#pragma once

#include <optional>

#include "model/analysis/core/occurrences.h"
#include "model/analysis/core/time_series.h"
#include "model/records/sink.h"

namespace gcconv::hotspot {

inline constexpr Threshold kShrunk{"committed_of_peak_pct", Past::kUnder, 66.7,
                                   "The heap has shrunk once it is this much of its peak"};
inline constexpr Threshold kGrownBack{"committed_again_pct", Past::kFrom, 90,
                                      "And it is back at this much"};

// The collection that left the most of a space in use.
struct Fullest {
  Bytes used = 0;
  Bytes capacity = 0;
  Bytes heap_committed = 0;
  Occasion event;

  double percent() const { return percent_of(used, capacity); }
};

class HeapEvidence final : public RunSink {
 public:
  void on_cycle(const Cycle& cycle) override;

  // After a full collection.
  Fullest fullest_heap;
  Fullest fullest_old;
  Count tight_full_collections = 0;  // for lack of room, after which the heap did not grow
  Count tight_old_collections = 0;   // the same of the old generation

  // After the last young collection.
  Occupancy last_heap;
  Occupancy last_old;
  Bytes last_young_bytes = 0;

  Fullest most_live;  // as ZGC states it
  Fullest most_humongous;
  std::optional<Bytes> most_humongous_freed;  // by one collection
  // What all sizes of the humongous regions are multiples of, and how many pauses freed a part of
  // them.
  Bytes humongous_step = 0;
  Count humongous_steps = 0;
  std::optional<Bytes> young_committed_max;

  // Of the young collections that a full eden set off under G1: how many found the young generation
  // exactly as large as the one before did.
  Count g1_young_collections = 0;
  Count g1_young_unchanged = 0;
  Bytes g1_young_size = 0;

  Occurrences<Cycle> regrowths;  // each is the collection that shrank a heap which then grew back
  Count shrunk_on_request = 0;   // of those
  Bytes regrown_to = 0;

 private:
  void add_full(const Cycle& cycle);
  void add_committed(const Cycle& cycle, Bytes committed);

  Bytes peak_committed_ = 0;  // since the heap last grew back
  std::optional<Cycle> shrunk_by_;
};

// Classes are loaded, and metaspace grows to fit them, while a program starts.
inline constexpr Nanos kStartUpTime = std::chrono::minutes(1);
inline bool is_in_start_up(const Stamp& start) {
  return start.elapsed && *start.elapsed <= kStartUpTime;
}

}  // namespace gcconv::hotspot
