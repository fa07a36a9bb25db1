#include "parsers/dotnet/collection.h"

#include <algorithm>
#include <numeric>

namespace gcconv::dotnet {
namespace {

constexpr std::array<Space, kGenerations> kSpaces{kGen0, kGen1, kGen2, kLoh, kPoh};

using Sizes = std::array<Bytes, kGenerations>;

Bytes sum(const Sizes& sizes) { return std::accumulate(sizes.begin(), sizes.end(), Bytes{0}); }

void set_sizes(Spaces& spaces, std::optional<Bytes> Occupancy::* when, const Sizes& sizes,
               std::size_t generations) {
  for (std::size_t i = 0; i < generations; ++i) spaces[kSpaces[i]].*when = sizes[i];
  const Bytes young = sizes[0] + sizes[1];
  spaces[kYoungSpace].*when = young;
  spaces[kOldSpace].*when = sum(sizes) - young;
}

}  // namespace

void HeapReport::add(const PerHeapHistory& history) {
  ++heaps_seen_;
  if (!plausible_) return;
  heaps_.generations = history.generations;
  for (std::size_t i = 0; i < kGenerations; ++i) heaps_.size_before[i] += history.size_before[i];
  heaps_.gen0_free_after += history.gen0_free_after;
  heaps_.gen2_free_before += history.gen2_free_before;
  plausible_ = plausible_size(sum(heaps_.size_before)) && plausible_size(heaps_.gen0_free_after) &&
               plausible_size(heaps_.gen2_free_before);
}

Occupancy HeapReport::heap() const {
  Occupancy heap{.committed = committed_};
  if (has_all_heaps()) heap.before = sum(heaps_.size_before);
  if (stats_) heap.after = sum(stats_->size);
  return heap;
}

void HeapReport::describe(Cycle& cycle) const {
  cycle.heap = heap();
  if (global_ && global_->memory_load_pct > 0 && global_->memory_load_pct <= 100) {
    cycle.figures.set(kMemoryLoad, global_->memory_load_pct);
  }
  if (has_all_heaps()) {
    set_sizes(cycle.spaces, &Occupancy::before, heaps_.size_before, heaps_.generations);
    cycle.figures.set(kGen0FreeAfter, heaps_.gen0_free_after);
    cycle.figures.set(kGen2FreeBefore, heaps_.gen2_free_before);
  }
  if (!stats_) return;
  set_sizes(cycle.spaces, &Occupancy::after, stats_->size, stats_->generations);
  cycle.figures.set(kPinnedObjects, stats_->pinned_objects);
  // As for a JVM, promotion is what reaches the old generation. A background GC moves nothing.
  if (cycle.kind != CycleKind::kOld) cycle.promoted = stats_->survived[1];
  if (cycle.kind == CycleKind::kFull) cycle.live = sum(stats_->survived);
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
