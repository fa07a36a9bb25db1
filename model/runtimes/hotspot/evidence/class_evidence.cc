#include "model/runtimes/hotspot/evidence/class_evidence.h"

#include <algorithm>
#include <utility>

#include "model/runtimes/hotspot/samples.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {

void ClassEvidence::on_cycle(const Cycle& cycle) {
  if (!cycle.complete) return;
  const Occupancy& sizes = cycle.spaces[kMetaspace];
  keep_max(committed_max, sizes.committed);
  has_unloaded_ |= cycle.kind == CycleKind::kFull || cycle.kind == CycleKind::kOld;
  // G1 frees the dead classes after the remark that gives its marking a size.
  const bool is_too_early = cycle.kind == CycleKind::kOld && cycle.collector == kG1;
  if (!sizes.after || !cycle.start.elapsed || is_too_early) return;
  const TimedBytes size{*cycle.start.elapsed, *sizes.after};
  used.add(size);
  if (std::exchange(has_unloaded_, false)) kept.add(size);
  last.start = cycle.start;
  last.duration = cycle.duration;
  last.where = cycle.where;
}

void ClassEvidence::on_sample(const Sample& sample) {
  ClassCounts* counts = sample.kind == SampleName("classes_loaded")     ? &loaded
                        : sample.kind == SampleName("classes_unloaded") ? &unloaded
                                                                        : nullptr;
  if (counts == nullptr || !sample.start.elapsed) return;
  counts->add(
      {*sample.start.elapsed, static_cast<Count>(std::clamp<double>(sample.value, 0, kMaxBytes))});
}

}  // namespace gcconv::hotspot
