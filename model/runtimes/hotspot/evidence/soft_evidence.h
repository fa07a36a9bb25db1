// The collections that freed what had been found live just before, in a heap that was full.
//
// A JVM keeps what soft references hold until the heap is all but full, and then lets go of it. So
// a cache of them looks like a leak, up to a sudden drop. Two other things give such a drop: a job
// that ends just then, and one that dies of an OutOfMemoryError. The second shows as a retry that
// frees nothing, except under Parallel and Shenandoah, which can give up without one.
#pragma once

#include <map>
#include <optional>

#include "model/analysis/core/occurrences.h"
#include "model/analysis/core/time_series.h"
#include "model/records/sink.h"

namespace gcconv::hotspot {

inline constexpr Threshold kMostFreed{"freed_of_kept_pct", Past::kFrom, 50,
                                      "Of what the collections before it had kept in a full heap"};
inline constexpr Threshold kSomeFreed{"freed_of_kept_pct", Past::kFrom, 4,
                                      "Serial, Parallel and CMS can let go a little at a time, "
                                      "which counts in a heap with no room at all"};
inline constexpr Threshold kQuarterFreed{"freed_of_kept_pct", Past::kFrom, 25,
                                         "But one of those must free this much"};

inline constexpr Threshold kManyDrops{"drops", Past::kFrom, 5,
                                      "Or, for a note, there are this many"};

inline constexpr Threshold kRepeatedDrops{"drops", Past::kFrom, 2, "It happened this often"};
inline constexpr Threshold kNearlyAllFreed{"freed_of_kept_pct", Past::kFrom, 75,
                                           "Or once, with this much"};

class SoftEvidence final : public RunSink {
 public:
  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;
  void on_marker(const Marker& marker) override {
    ran_out_ |= marker.kind == MarkerKind::kOutOfMemory;
  }
  void on_loss(const Loss& /*loss*/) override { rise_ = {}; }

  struct Drop {
    Bytes kept = 0;
    Bytes left = 0;
    Occasion event;

    double freed_pct() const { return percent_of(kept - left, kept); }
  };
  // Whether the drops are too many or too deep for chance, and no failed job can explain them.
  bool is_sure() const;
  bool is_possible() const;

  Count drops = 0;
  Count last_resorts = 0;  // with the drops
  Drop deepest;
  double fill_bytes_per_second = 0;  // at the fastest

 private:
  // The heap since the last drop.
  struct Rise {
    std::optional<TimedBytes> start;
    TimedBytes top;                 // when it last grew by much
    std::optional<Bytes> examined;  // what the last collection of the whole heap left
    Count failed_retries = 0;
    // The least that young collections have left since each of the last two markings.
    std::optional<Bytes> since_last_marking;
    std::optional<Bytes> since_marking_before;
    Count sound_since_marking = 0;  // collections without a failure
  };

  void add_size(TimedBytes size);
  void add_marking();
  bool cleared_many(const Cycle& cycle) const;
  void add_whole_heap(const Cycle& cycle);
  std::optional<Bytes> kept_before(const Cycle& cycle) const;
  void add_drop(const Cycle& cycle, const Drop& drop, bool is_retry);

  Rise rise_;
  Bytes last_after_ = 0;
  bool was_last_full_ = false;
  bool ran_out_ = false;  // since the last drop
  bool counts_references_ = false;
  std::map<GcId, double> cleared_;  // soft references, of the latest collections that had any
  Count lesser_drops_ = 0;          // too slight to count by themselves
  bool has_proof_ = false;          // a drop was a retry, or cleared many of them
  bool would_show_failure_ = false;
};

}  // namespace gcconv::hotspot
