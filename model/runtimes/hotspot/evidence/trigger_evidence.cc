#include "model/runtimes/hotspot/evidence/trigger_evidence.h"

#include <utility>

#include "model/runtimes/hotspot/evidence/heap_evidence.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

// In this format, only PermGen comes with its capacity.
bool shows_permgen(const Cycle& cycle, Format format) {
  return format == kJdk8Log && cycle.spaces[kMetaspace].committed;
}

// PermGen set a collection off if it was full, and the old generation was not near that.
constexpr double kFullPermGenPct = 98;
constexpr double kCrowdedOldPct = 70;

bool was_filled_to(double least_pct, const Occupancy& sizes) {
  return sizes.before && sizes.committed &&
         percent_of(*sizes.before, *sizes.committed) >= least_pct;
}

}  // namespace

CauseClass trigger_of(const Cycle& cycle, Format format) {
  const bool is_permgens =
      cycle.kind == CycleKind::kFull && cycle.cause_class == CauseClass::kOther &&
      shows_permgen(cycle, format) && was_filled_to(kFullPermGenPct, cycle.spaces[kMetaspace]) &&
      cycle.failure != Failure::kPromotion &&
      !was_filled_to(kCrowdedOldPct, cycle.spaces[kOldSpace]);
  return is_permgens ? CauseClass::kMetadata : cycle.cause_class;
}

void TriggerEvidence::on_cycle(const Cycle& cycle) {
  if (!cycle.complete) return;
  has_permgen |= shows_permgen(cycle, format_);
  const CauseClass trigger = trigger_of(cycle, format_);
  // G1's marking cycle has the cause of the young pause that started it, which must not count
  // twice.
  if (cycle.kind != CycleKind::kOld || cycle.collector != kG1) add_trigger(cycle, trigger);
  if (trigger != CauseClass::kMetadata || cycle.kind != CycleKind::kFull) add_failure(cycle);
  if (cycle.kind == CycleKind::kOld) return;
  huge_allocations.add(cycle, trigger);
  explain_if_full(cycle, trigger);
  count_in_a_row(cycle, trigger);
}

void TriggerEvidence::add_trigger(const Cycle& cycle, CauseClass trigger) {
  const bool full = cycle.kind == CycleKind::kFull;
  const Nanos paused = pause_time_of(cycle);
  // Parallel answers a threshold with a young collection and then a full one.
  const bool is_prelude =
      !full && (has_routine_full_collections(cycle.collector) || !cycle.collector.known());
  switch (trigger) {
    case CauseClass::kTool:
      if (full) diagnostic_gc.add(cycle, paused);
      break;
    case CauseClass::kTimer:
      if (full) periodic_full.add(cycle, paused);
      break;
    case CauseClass::kNativeCode:
      gc_locker.add(cycle, paused);
      break;
    case CauseClass::kLargeObject:
      humongous.add(cycle, paused);
      break;
    case CauseClass::kCodeCache:
      if (!is_prelude) code_cache.add(cycle, paused);
      break;
    case CauseClass::kMetadata:
      if (!is_prelude) add_metaspace(cycle);
      break;
    case CauseClass::kProgram:
    case CauseClass::kOther:
      break;
  }
}

void TriggerEvidence::add_metaspace(const Cycle& cycle) {
  metaspace.add(cycle, pause_time_of(cycle));
  metaspace_after_start_up += is_in_start_up(cycle.start) ? 0 : 1;
  const Occupancy& sizes = cycle.spaces[kMetaspace];
  if (const std::optional<Bytes> last = std::exchange(last_metaspace_, sizes.after);
      last && sizes.before && sizes.after) {
    metaspace_without_growth +=
        *sizes.before - *last < *last / 100 && *sizes.before - *sizes.after < *last / 100 ? 1 : 0;
  }
  const std::optional<Bytes> capacity = sizes.committed;
  const bool permgen_is_stuck =
      shows_permgen(cycle, format_) && std::exchange(last_full_permgen_, capacity) == capacity;
  if (permgen_is_stuck || cycle.cause == "Last ditch collection" ||
      cycle.cause == "Metadata GC Clear Soft References") {
    metaspace_exhausted.add(cycle, pause_time_of(cycle));
  }
}

void TriggerEvidence::add_failure(const Cycle& cycle) {
  const Nanos paused = pause_time_of(cycle);
  switch (cycle.failure) {
    case Failure::kEvacuation:
      evacuation_failures.add(cycle, paused);
      break;
    case Failure::kPromotion:
      promotion_failures.add(cycle, paused);
      break;
    case Failure::kConcurrentMode:
      concurrent_mode_failures.add(cycle, paused);
      break;
    case Failure::kDegenerated:
    case Failure::kUpgradedToFull:
      degenerated.add(cycle, paused);
      break;
    case Failure::kPinned:
      pinned_regions.add(cycle, paused);
      break;
    case Failure::kNone:
      break;
  }
}

void TriggerEvidence::explain_if_full(const Cycle& cycle, CauseClass trigger) {
  // Pinned regions are no lack of room.
  const bool failed = cycle.failure != Failure::kNone && cycle.failure != Failure::kPinned;
  const bool follows_failure = std::exchange(last_cycle_failed_, failed);
  if (cycle.kind != CycleKind::kFull || cycle.failure == Failure::kDegenerated ||
      !is_for_lack_of_room(trigger))
    return;
  if (failed || follows_failure) {
    full_after_failure.add(cycle, pause_time_of(cycle));
    if (!failed) taken_over.add(cycle, pause_time_of(cycle));
    last_cycle_failed_ = true;
  } else {
    unexplained_full.add(cycle, pause_time_of(cycle));
  }
}

// Before it gives up on an allocation, a JVM collects once more, and clears soft references too.
void TriggerEvidence::count_in_a_row(const Cycle& cycle, CauseClass trigger) {
  if (cycle.kind == CycleKind::kFull) {
    if (!is_for_lack_of_room(trigger)) return;
    current_row_.add(cycle, pause_time_of(cycle));
    if (current_row_.count > full_in_a_row.count) full_in_a_row = current_row_;
  } else if (current_row_.count > 0 &&
             !(cycle.heap.after && cycle.heap.after >= cycle.heap.before)) {
    // Serial logs a young attempt that freed nothing before each full one, which does not count.
    current_row_ = {};
  }
}

}  // namespace gcconv::hotspot
