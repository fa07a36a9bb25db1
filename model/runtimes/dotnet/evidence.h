// What the rules and the sizing keep of a .NET run.
#pragma once

#include <optional>

#include "model/analysis/core/occurrences.h"
#include "model/analysis/pauses/gc_callers.h"
#include "model/records/sink.h"

namespace gcconv::dotnet {

inline constexpr Threshold kMostlyFree{
    "gen0_free_pct", Past::kFrom, 50,
    "A collection counts if it leaves pinned objects, and this much of gen0 free"};
inline constexpr Threshold kMuchFree{"gen0_free_bytes", Past::kFrom, 4 * kMiB,
                                     "And this many bytes"};
inline constexpr Threshold kSmallGen2{
    "gen2_bytes_per_heap", Past::kUnder, 4 * kMiB,
    "One does not count if gen2 and the LOH are this small, as the GC then blocks by design"};

inline constexpr Threshold kAtStartUp{
    "gc_number", Past::kUnder, 10, "Nor does one of a process's first few, of a gen2 under 32 MiB"};

inline constexpr Threshold kMostlyEmpty{
    "live_pct", Past::kUnder, 50, "Of the hard limit, so it is the allocation that is too large"};

struct HeapEvidence final : RunSink {
  void on_cycle(const Cycle& cycle) override;
  // Whether the last resort was for a large object, in a heap that was mostly empty.
  bool met_huge_allocation(const Run& run) const;

  // The objects that a collection of the whole heap left, without the free space between them.
  std::optional<Bytes> most_live;
  Occasion at_most_live;
  // What young collections cannot free, with its garbage and free space.
  Bytes most_held = 0;
  Count collections_of_gen2 = 0;  // that were not induced

  Occurrences<Cycle> last_resort;  // an allocation had found no room
  std::optional<Nanos> failed_at;  // the end of the latest cycle, if it was such and did not help
  bool has_free_space = false;     // the trace tells it
  Occurrences<Cycle> pinned_gen0;
  Count heaps = 1;  // at the end
};

struct PauseEvidence final : RunSink {
  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;
  void on_stall(const Stall& stall) override { waits.add(stall, stall.duration); }

  GcCallers callers;
  Count not_forced = 0;         // of the induced collections
  Occurrences<Cycle> blocking;  // of gen2, and neither induced nor by design
  Occurrences<Cycle> large_object_gen2;
  Count for_pinned_objects = 0;  // of those; the POH's allocations have the LOH's cause
  Occurrences<Stall> waits;
};

inline constexpr double kMuchOfHeapPct = 25;  // of which finalizers can be the cause

// Each collection queues the dead objects that have finalizers, and one thread runs those. It
// reports only when the queue is empty. So a long time without a report, in which collections kept
// adding to the queue, shows a thread that is blocked or too slow. How many it did run is unknown.
struct FinalizerEvidence final : RunSink {
  struct Backlog {
    Occasion first;  // the collection that began it
    Nanos length{};
    Count collections = 0;
    Count objects = 0;
    Bytes bytes = 0;
  };

  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;
  void on_loss(const Loss& /*loss*/) override { open = {}; }

  bool is_recorded = false;
  Backlog open;     // at the end
  Backlog longest;  // which may be that one

 private:
  std::optional<Nanos> emptied_at_;
};

}  // namespace gcconv::dotnet
