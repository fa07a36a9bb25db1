#include "model/runtimes/hotspot/evidence/memory_evidence.h"

#include <algorithm>

#include "model/runtimes/hotspot/samples.h"

namespace gcconv::hotspot {

void MemoryEvidence::on_cycle(const Cycle& cycle) {
  if (cycle.start.elapsed && cycle.heap.committed)
    heap_committed.add({*cycle.start.elapsed, *cycle.heap.committed});
  if (cycle.start.elapsed && cycle.heap.before)
    heap_used.add({*cycle.start.elapsed, *cycle.heap.before});
}

void MemoryEvidence::on_sample(const Sample& sample) {
  Maxima* sizes = sample.kind == SampleName("native_committed_bytes") ? &tracked
                  : sample.kind == SampleName("resident_bytes")       ? &resident
                                                                      : nullptr;
  if (sizes == nullptr || !sample.start.elapsed) return;
  sizes->add(
      {*sample.start.elapsed, static_cast<Bytes>(std::clamp<double>(sample.value, 0, kMaxBytes))});
}

}  // namespace gcconv::hotspot
