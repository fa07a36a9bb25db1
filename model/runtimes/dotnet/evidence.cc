#include "model/runtimes/dotnet/evidence.h"

#include <algorithm>

#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {
namespace {

constexpr double kFreedLittlePct = 5;
constexpr Bytes kGen2AtStartUp = 32 * kMiB;

bool freed_much(const Occupancy& heap) {
  return heap.before && heap.after &&
         percent_of(*heap.before - *heap.after, *heap.before) > kFreedLittlePct;
}

// A background collection does not examine what was allocated while it ran.
std::optional<Bytes> live_after(const Cycle& cycle) {
  if (cycle.kind != CycleKind::kOld) return cycle.live;
  const std::optional<Bytes> old = cycle.spaces[kOldSpace].after;
  if (!old) return std::nullopt;
  Bytes free = 0;
  for (const CycleFigure space : {kGen2FreeAfter, kLohFreeAfter, kPohFreeAfter})
    free += std::clamp<Bytes>(cycle.figures[space].value_or(0), 0, *old);
  return std::max<Bytes>(*old - free, 0);
}

bool is_last_resort(const Cycle& cycle) {
  return cycle.figures[kGenerationReason] == static_cast<Count>(GenerationReason::kLastBeforeOom) ||
         (cycle.kind == CycleKind::kFull && cycle.cause.view().starts_with("OutOfSpace"));
}

bool blocks_by_design(const Cycle& cycle) {
  const Count heaps = std::max<Count>(cycle.figures[kHeaps].value_or(1), 1);
  const auto is_small = [&](Space space) {
    const Occupancy& sizes = cycle.spaces[space];
    const std::optional<Bytes> size = sizes.before ? sizes.before : sizes.after;
    return size && kSmallGen2.passed_by(*size / heaps);
  };
  const bool is_at_start_up =
      cycle.gc_id && kAtStartUp.passed_by(*cycle.gc_id) &&
      cycle.spaces[kGen2].before < kGen2AtStartUp && cycle.cause.view().starts_with("Alloc") &&
      cycle.figures[kGenerationReason] != static_cast<Count>(GenerationReason::kHighMemoryLoad);
  return ((is_small(kGen2) && is_small(kLoh)) || is_at_start_up) && !is_last_resort(cycle);
}

}  // namespace

bool HeapEvidence::met_huge_allocation(const Run& run) const {
  return last_resort.count > 0 && last_resort.worst.cause_class == CauseClass::kLargeObject &&
         run.heap_max && most_live && kMostlyEmpty.passed_by(percent_of(*most_live, *run.heap_max));
}

void HeapEvidence::on_cycle(const Cycle& cycle) {
  if (!cycle.complete) {
    if (last_resort.count > 0 && is_last_resort(cycle)) failed_at = cycle.start.elapsed;
    return;
  }
  if (const std::optional<Bytes> live = live_after(cycle); live > most_live) {
    most_live = live;
    at_most_live = occasion_of(cycle);
  }
  most_held = std::max({most_held, cycle.spaces[kOldSpace].before.value_or(0),
                        cycle.kind != CycleKind::kOld ? cycle.heap.after.value_or(0) : 0});
  if (cycle.kind != CycleKind::kYoung && cycle.cause_class != CauseClass::kProgram)
    ++collections_of_gen2;
  heaps = std::max<Count>(cycle.figures[kHeaps].value_or(heaps), 1);

  const Nanos paused = pause_time_of(cycle);
  failed_at.reset();
  if (is_last_resort(cycle)) {
    last_resort.add(cycle, paused);
    if (!freed_much(cycle.heap)) failed_at = cycle.start.shifted(paused).elapsed;
  }
  has_free_space |= cycle.figures[kGen0FreeAfter].has_value();
  const Bytes free = cycle.figures[kGen0FreeAfter].value_or(0);
  const std::optional<Bytes> gen0 = cycle.spaces[kGen0].after;
  if (cycle.figures[kPinnedObjects] > 0 && gen0 && kMuchFree.passed_by(free) &&
      kMostlyFree.passed_by(percent_of(free, *gen0)))
    pinned_gen0.add(cycle, paused);
}

void PauseEvidence::on_cycle(const Cycle& cycle) {
  if (!cycle.complete) return;
  const Nanos paused = pause_time_of(cycle);
  if (cycle.cause_class == CauseClass::kProgram) {
    if (cycle.cause == "InducedNotForced") ++not_forced;
  } else if (cycle.kind == CycleKind::kFull && !blocks_by_design(cycle)) {
    blocking.add(cycle, paused);
  }
  if (cycle.figures[kGeneration] == 2 && cycle.cause_class == CauseClass::kLargeObject) {
    large_object_gen2.add(cycle, paused);
    if (cycle.spaces[kPoh].before > cycle.spaces[kLoh].before) ++for_pinned_objects;
  }
}

void PauseEvidence::on_sample(const Sample& sample) {
  if (sample.kind == kCollectCall) callers.add(sample.detail);
}

void FinalizerEvidence::on_cycle(const Cycle& cycle) {
  const std::optional<Count> queued = cycle.figures[kFinalizableObjects];
  if (!queued || !cycle.start.elapsed) return;
  is_recorded = true;
  if (emptied_at_ >= cycle.start.elapsed || (open.collections == 0 && *queued == 0)) return;
  if (open.collections++ == 0) open.first = occasion_of(cycle);
  open.length = std::max(open.length, *cycle.start.elapsed - *open.first.start.elapsed);
  open.objects += std::clamp<Count>(*queued, 0, kMaxBytes - open.objects);
  open.bytes +=
      std::clamp<Bytes>(cycle.figures[kFinalizableBytes].value_or(0), 0, kMaxBytes - open.bytes);
  if (open.length >= longest.length) longest = open;
}

void FinalizerEvidence::on_sample(const Sample& sample) {
  if (sample.kind != kFinalizersRun) return;
  emptied_at_ = sample.start.elapsed;
  open = {};
}

}  // namespace gcconv::dotnet
