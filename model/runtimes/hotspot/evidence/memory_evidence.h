// How much memory the heap, the other parts of a JVM and the whole process took over time.
#pragma once

#include <optional>
#include <vector>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/by_name.h"
#include "model/analysis/core/time_series.h"
#include "model/analysis/liveset/stretch.h"
#include "model/records/sink.h"

namespace gcconv::hotspot {

class MemoryEvidence final : public RunSink {
 public:
  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;

  Maxima heap_committed;
  Maxima heap_used;
  // These three with the heap.
  Maxima tracked;
  Maxima resident;
  Maxima container;

  Minima direct_buffers;
  std::optional<Bytes> direct_buffer_limit;
  Minima threads;             // each as a MiB, which is its stack by default
  ByName<Minima> categories;  // of native memory tracking, but for the heap
  Stamp last_sample;
};

// Each of `totals`, less the most that the heap had been by then. None if no collection gives that.
std::vector<TimedBytes> less_the_heap(Points totals, Points heap_sizes);
// None under ZGC without generations, where a page counts once for each of its three mappings.
Points resident_sizes(const Analyses& a);

// The most that was surely outside the heap, or 0 if this measure does not show any.
struct SeenOutside {
  Bytes tracked = 0;
  Bytes resident = 0;
};
SeenOutside seen_outside_heap(const Analyses& a);

}  // namespace gcconv::hotspot
