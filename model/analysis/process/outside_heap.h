// The memory that a sampled process takes besides its heap.
//
// The kernel gives only the whole. The heap's part in that is known at each collection, and is
// taken to be the most that the heap has been so far, as runtimes are slow to give pages back. That
// is wrong by what the heap has grown since the last collection, and by the collector's own tables,
// which grow with it. So a rise is sure only beyond what those two could explain.
#pragma once

#include <optional>
#include <vector>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/threshold.h"
#include "model/analysis/liveset/sizing.h"
#include "model/analysis/liveset/stretch.h"

namespace gcconv {

inline constexpr Threshold kNativeGrowth{"rise_bytes", Past::kFrom, 32 * kMiB,
                                         "Of the process beyond its heap, or of a part that is "
                                         "counted by itself, such as a JVM's direct buffers"};
inline constexpr Threshold kGrowthInWarmUp{
    "rise_bytes", Past::kFrom, 96 * kMiB,
    "In the first five minutes, where compiled code and classes can be the reason"};
// Whichever of those two holds for `rise`.
const Threshold& least_growth_for(const Stretch& rise);

// The most memory that the heap had at each collection.
struct HeapPeaks final : RunSink {
  void on_cycle(const Cycle& cycle) override;

  Maxima sizes;
};

// Each of `totals`, less the most that the heap had been by then. None if no collection gives that.
std::vector<TimedBytes> less_the_heap(Points totals, Points heap_sizes);

struct RiseOutsideHeap {
  Stretch rise;
  bool may_be_heap = false;
};
// `most_unseen` is what the runtime's heap can grow by with no collection, besides tripling.
std::optional<RiseOutsideHeap> find_rise_outside_heap(const Analyses& a, Bytes most_unseen);

// The most that a container must hold for the process. Empty unless it was sampled.
std::optional<Bytes> peak_footprint(const Analyses& a);

// Gives each heap a container limit from what the process took besides its own, or none if that was
// still rising, and adds a note on it. Does nothing, and returns false, unless it was sampled.
bool use_measured_container(Sizing& sizing, const Analyses& a);

}  // namespace gcconv
