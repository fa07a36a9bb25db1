// How much memory the heap, the other parts of a JVM and the whole process took over time.
#pragma once

#include <optional>
#include <vector>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/by_name.h"
#include "model/analysis/core/time_series.h"
#include "model/analysis/liveset/stretch.h"
#include "model/analysis/process/outside_heap.h"
#include "model/analysis/process/process_use.h"
#include "model/records/sink.h"

namespace gcconv::hotspot {

class MemoryEvidence final : public RunSink {
 public:
  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;

  Maxima heap_committed;
  Maxima heap_used;
  Maxima tracked;  // with the heap

  Minima direct_buffers;
  std::optional<Bytes> direct_buffer_limit;
  Minima threads;             // each as a MiB, which is its stack by default
  ByName<Minima> categories;  // of native memory tracking, but for the heap
  Stamp last_sample;
};

// Those of `gcconv record` leave out mapped files. A flight recording has none to go by under ZGC
// without generations, where a page counts once for each of its three mappings.
Points resident_sizes(const Analyses& a);
// Those, or for an input that has no resident size at all, what its container uses.
Points process_sizes(const Analyses& a);

// The most that was surely outside the heap, or 0 if this measure does not show any.
struct SeenOutside {
  Bytes tracked = 0;
  Bytes resident = 0;
};
SeenOutside seen_outside_heap(const Analyses& a);

}  // namespace gcconv::hotspot
