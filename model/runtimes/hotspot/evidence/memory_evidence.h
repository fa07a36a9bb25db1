// How much memory the heap and the whole process took over time.
#pragma once

#include "model/analysis/core/time_series.h"
#include "model/records/sink.h"

namespace gcconv::hotspot {

class MemoryEvidence final : public RunSink {
 public:
  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;

  Maxima heap_committed;
  Maxima heap_used;
  // Both with the heap.
  Maxima tracked;
  Maxima resident;
};

}  // namespace gcconv::hotspot
