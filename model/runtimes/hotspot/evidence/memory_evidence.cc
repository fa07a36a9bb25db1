#include "model/runtimes/hotspot/evidence/memory_evidence.h"

#include <algorithm>

#include "model/analysis/core/summary.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/samples.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

bool maps_pages_thrice(const Analyses& a) {
  const Summary& s = summary_of(a);
  const std::optional<bool> stated = settings_of(a).is_on("ZGenerational");
  return s.run.collector == kZgc && s.of(CycleKind::kYoung).cycles == 0 &&
         !stated.value_or(is_at_least(Jdk::kGenerationalZgcByDefault, s.run));
}

}  // namespace

void MemoryEvidence::on_cycle(const Cycle& cycle) {
  if (cycle.start.elapsed && cycle.heap.committed)
    heap_committed.add({*cycle.start.elapsed, *cycle.heap.committed});
  if (cycle.start.elapsed && cycle.heap.before)
    heap_used.add({*cycle.start.elapsed, *cycle.heap.before});
}

void MemoryEvidence::on_sample(const Sample& sample) {
  // Most samples are a collection's.
  if (sample.gc_id || !sample.start.elapsed) return;
  const TimedBytes size{*sample.start.elapsed,
                        static_cast<Bytes>(std::clamp<double>(sample.value, 0, kMaxBytes))};
  const auto is = [&](SampleName kind) { return sample.kind == kind; };
  if (is("native_committed_bytes")) tracked.add(size);
  if (is("direct_buffer_bytes")) direct_buffers.add(size);
  if (is("direct_buffer_limit_bytes")) direct_buffer_limit = size.bytes;
  if (is("java_threads")) threads.add({size.time, std::min(size.bytes, kMaxBytes / kMiB) * kMiB});
  if (is("native_category_bytes") && sample.detail != "Java Heap")
    categories[sample.detail].add(size);
  last_sample = sample.start;
}

Points resident_sizes(const Analyses& a) {
  const auto& use = a.get<ProcessUse>();
  if (use.has(kPrivateBytes)) return use.private_memory.points();
  return maps_pages_thrice(a) ? Points() : use.resident.points();
}

Points process_sizes(const Analyses& a) {
  const auto& use = a.get<ProcessUse>();
  return use.has(kResidentBytes) ? resident_sizes(a) : use.container.points();
}

SeenOutside seen_outside_heap(const Analyses& a) {
  const Summary& s = summary_of(a);
  const auto beyond_heap = [&](Bytes total) {
    return std::max<Bytes>(total - s.heap_committed_max.value_or(kMaxBytes), 0);
  };
  const Points tracked = a.get<MemoryEvidence>().tracked.points();
  const Bytes stated_peak = maps_pages_thrice(a) ? 0 : s.run.peak_working_set.value_or(0);
  return {tracked.empty() ? 0 : beyond_heap(highest_of(tracked)),
          beyond_heap(peak_footprint(a).value_or(stated_peak))};
}

}  // namespace gcconv::hotspot
