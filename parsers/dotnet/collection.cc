#include "parsers/dotnet/collection.h"

#include <algorithm>
#include <cmath>

#include "parsers/dotnet/condemn_reasons.h"

namespace gcconv::dotnet {
namespace {

Sizes column(const PerHeapHistory& history, Bytes GenerationSizes::* size) {
  Sizes sizes;
  std::ranges::transform(history.sizes, sizes.begin(), size);
  return sizes;
}

void set_sizes(Spaces& spaces, std::optional<Bytes> Occupancy::* when, const Sizes& sizes,
               std::size_t generations) {
  for (std::size_t i = 0; i < generations; ++i) spaces[kGenerationSpaces[i]].*when = sizes[i];
  const Bytes young = sizes[0] + sizes[1];
  spaces[kYoungSpace].*when = young;
  spaces[kOldSpace].*when = sum(sizes) - young;
}

}  // namespace

void HeapReport::add(const PerHeapHistory& history) {
  ++heaps_seen_;
  if (!plausible_) return;
  heaps_.generations = history.generations;
  heaps_.reasons = combined(heaps_.reasons, history.reasons);
  most_survived_ = std::max(most_survived_, sum(column(history, &GenerationSizes::survived)));
  for (const auto size :
       {&GenerationSizes::before, &GenerationSizes::free_before, &GenerationSizes::after,
        &GenerationSizes::free_after, &GenerationSizes::survived}) {
    for (std::size_t i = 0; i < kGenerations; ++i) heaps_.sizes[i].*size += history.sizes[i].*size;
    plausible_ &= plausible_size(sum(column(heaps_, size)));
  }
}

Occupancy HeapReport::heap() const {
  Occupancy heap{.committed = committed_};
  if (has_all_heaps()) heap.before = sum(column(heaps_, &GenerationSizes::before));
  if (stats_) heap.after = sum(stats_->size);
  return heap;
}

void HeapReport::describe(Cycle& cycle) const {
  cycle.heap = heap();
  if (global_) {
    if (global_->memory_load_pct > 0 && global_->memory_load_pct <= 100)
      cycle.figures.set(kMemoryLoad, global_->memory_load_pct);
    cycle.figures.set(kCompacted, global_->compacting ? 1 : 0);
    cycle.figures.set(kHeaps, global_->heaps);
  }
  if (has_all_heaps()) describe_history(cycle);
  if (!stats_) return;
  set_sizes(cycle.spaces, &Occupancy::after, stats_->size, stats_->generations);
  cycle.figures.set(kPinnedObjects, stats_->pinned_objects);
  cycle.figures.set(kFinalizableObjects, stats_->finalizable_objects);
  cycle.figures.set(kFinalizableBytes, stats_->finalizable_bytes);
  // A background GC moves nothing.
  if (cycle.kind != CycleKind::kOld) cycle.promoted = promoted(cycle.kind);
  if (cycle.kind == CycleKind::kFull) cycle.live = sum(stats_->survived);
}

void HeapReport::describe_history(Cycle& cycle) const {
  set_sizes(cycle.spaces, &Occupancy::before, column(heaps_, &GenerationSizes::before),
            heaps_.generations);
  for (std::size_t i = 0; i < heaps_.generations; ++i)
    cycle.figures.set(kFreeAfter[i], heaps_.sizes[i].free_after);
  cycle.figures.set(kGen2FreeBefore, heaps_.sizes[2].free_before);

  const CondemnReasons reasons = combined(heaps_.reasons, {.conditions = global_->conditions});
  cycle.figures.set(kGenerationReason, static_cast<Count>(reason_for_generation(reasons, cycle)));
  const Bytes survived = sum(column(heaps_, &GenerationSizes::survived));
  if (heaps_seen_ > 1 && survived > 0 && cycle.kind != CycleKind::kOld) {
    const double mean = static_cast<double>(survived) / heaps_seen_;
    cycle.figures.set(kHeapImbalance,
                      std::llround(100 * (static_cast<double>(most_survived_) / mean - 1)));
  }
}

// As for a JVM, promotion is what reaches the old generation. The survivors of gen1 usually do, but
// a GC that is short of room leaves them where they are, and a later one would count them again.
Bytes HeapReport::promoted(CycleKind kind) const {
  const Bytes survivors = stats_->survived[1];
  if (!has_all_heaps()) return survivors;
  const GenerationSizes& gen2 = heaps_.sizes[2];
  const Bytes arrived =
      gen2.objects_after() - (kind == CycleKind::kFull ? gen2.survived : gen2.objects_before());
  // Padding and pinning blur those sizes, so a small shortfall means nothing.
  return arrived >= survivors - survivors / 10 ? survivors : std::max<Bytes>(arrived, 0);
}

std::optional<Nanos> CpuTally::total(const std::unordered_set<Tid>& gc_threads) const {
  if (others_.size() > kMaxThreads) return std::nullopt;
  Total<Nanos> cpu = own_;
  for (const auto& [thread, sampled] : others_) {
    if (gc_threads.contains(thread)) cpu.add(sampled.value().value_or(Nanos::max()));
  }
  const std::optional<Nanos> sum = cpu.value_or_zero();
  return sum && plausible(*sum) ? sum : std::nullopt;
}

CycleKind Collection::kind() const {
  if (concurrent) return CycleKind::kOld;
  return announced.generation == 2 ? CycleKind::kFull : CycleKind::kYoung;
}

Name Collection::name() const {
  static constexpr auto kBlocking = std::to_array<Name>({"Gen0", "Gen1", "Gen2"});
  return concurrent ? Name("Gen2 Background") : name_of(kBlocking, announced.generation);
}

void Collection::add_pause(Nanos share) {
  ++pauses;
  pause_time += share;
  longest_pause = std::max(longest_pause, share);
}

Cycle Collection::to_cycle(const Stamp& origin) const {
  Cycle cycle;
  cycle.start = origin.shifted(begin);
  cycle.gc_id = announced.number;
  cycle.kind = kind();
  cycle.name = name();
  cycle.type = name_of(kGcTypes, announced.type);
  cycle.cause = cause();
  cycle.cause_class = classify_cause(cycle.cause.view());
  cycle.complete = end.has_value();
  if (end) cycle.duration = *end - begin;

  // Every background GC stops the program again to finish marking.
  const bool lost_a_pause = concurrent && end && events_lost && !mark_end;
  if (pauses_known && !lost_a_pause) {
    cycle.pauses = pauses;
    cycle.pause_time = pause_time;
    cycle.longest_pause = longest_pause;
  }

  const auto add_phase = [&](Name phase, Nanos from, Nanos to) {
    cycle.phases.push_back({.name = phase,
                            .start = origin.shifted(from),
                            .duration = to - from,
                            .generation = Generation::kOld});
  };
  if (mark_begin && mark_end) add_phase("Concurrent Mark", *mark_begin, *mark_end);
  if (mark_end && end) add_phase("Concurrent Sweep", sweep_begin, *end);

  cycle.allocated = allocated;
  cycle.figures.set(kGeneration, announced.generation);
  cycle.figures.set(kBackground, announced.type == kBackgroundGc ? 1 : 0);
  heap.describe(cycle);
  cycle.where.line = line;
  return cycle;
}

}  // namespace gcconv::dotnet
