#include "model/runtimes/hotspot/evidence/heap_evidence.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

void keep_fullest(Fullest& fullest, std::optional<Bytes> used, std::optional<Bytes> capacity,
                  const Cycle& cycle) {
  if (used && capacity && *used >= fullest.used) {
    fullest = {*used, *capacity, cycle.heap.committed.value_or(0), occasion_of(cycle)};
  }
}

}  // namespace

void HeapEvidence::on_cycle(const Cycle& cycle) {
  if (!cycle.complete) return;
  if (cycle.kind == CycleKind::kFull && cycle.failure != Failure::kDegenerated) add_full(cycle);
  // Shenandoah's is a forecast, which can overshoot.
  const Bytes live = std::min(cycle.live.value_or(0), cycle.heap.after.value_or(kMaxBytes));
  if (live > most_live.used) most_live = {.used = live, .event = occasion_of(cycle)};
  const Occupancy& large = cycle.spaces[kHumongous];
  if (large.before > 0) keep_fullest(most_humongous, large.before, cycle.heap.committed, cycle);
  if (large.before && large.after) {
    keep_max(most_humongous_freed, std::optional(*large.before - *large.after));
    humongous_step = std::gcd(humongous_step, std::gcd(*large.before, *large.after));
    humongous_steps += *large.after > 0 && *large.after < *large.before ? 1 : 0;
  }
  keep_max(young_committed_max, cycle.spaces[kYoungSpace].committed);

  if (const std::optional<Bytes> young = cycle.spaces[kYoungSpace].before;
      young && cycle.cause == "G1 Evacuation Pause") {
    ++g1_young_collections;
    g1_young_unchanged += std::exchange(g1_young_size, *young) == *young ? 1 : 0;
  }
  if (cycle.heap.committed) add_committed(cycle, *cycle.heap.committed);
  if (cycle.kind == CycleKind::kYoung) {
    last_heap = cycle.heap;
    last_old = cycle.spaces[kOldSpace];
    last_young_bytes = cycle.spaces[kYoungSpace].after.value_or(0);
  }
}

void HeapEvidence::add_full(const Cycle& cycle) {
  const Occupancy& old = cycle.spaces[kOldSpace];
  if (is_for_lack_of_room(cycle.cause_class)) {
    if (cycle.heap.committed && cycle.heap.committed <= fullest_heap.heap_committed)
      ++tight_full_collections;
    if (old.committed > fullest_old.capacity) tight_old_collections = 0;
    // One that left live objects in the young generation has grown the old one all that it can.
    const bool has_overflowed = cycle.spaces[kYoungSpace].after > 0;
    if (old.committed && (old.committed == fullest_old.capacity ||
                          (old.committed > fullest_old.capacity && has_overflowed)))
      ++tight_old_collections;
  }
  keep_fullest(fullest_heap, cycle.heap.after, cycle.heap.committed, cycle);
  keep_fullest(fullest_old, old.after, old.committed, cycle);
  // What counts is the most that the space can hold.
  fullest_old.capacity = std::max(fullest_old.capacity, old.committed.value_or(0));
  fullest_heap.heap_committed =
      std::max(fullest_heap.heap_committed, cycle.heap.committed.value_or(0));
  fullest_heap.capacity = fullest_heap.heap_committed;
}

void HeapEvidence::add_committed(const Cycle& cycle, Bytes committed) {
  if (!shrunk_by_) {
    peak_committed_ = std::max(peak_committed_, committed);
    if (kShrunk.passed_by(percent_of(committed, peak_committed_)) &&
        cycle.cause_class != CauseClass::kTimer)
      shrunk_by_ = cycle;
  } else if (kGrownBack.passed_by(percent_of(committed, peak_committed_))) {
    regrowths.add(*shrunk_by_, pause_time_of(*shrunk_by_));
    shrunk_on_request += shrunk_by_->cause_class == CauseClass::kProgram ? 1 : 0;
    regrown_to = std::max({regrown_to, peak_committed_, committed});
    peak_committed_ = committed;
    shrunk_by_.reset();
  }
}

}  // namespace gcconv::hotspot
