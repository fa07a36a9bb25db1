#include "model/rules/evidence.h"

#include <utility>

#include "model/analysis/stops.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

Event event_of(const Cycle& cycle) { return {cycle.start, cycle.duration, cycle.where}; }

void keep_fullest(Fullest& fullest, std::optional<Bytes> used, std::optional<Bytes> committed,
                  const Cycle& cycle) {
  if (!used || !committed) return;
  const Fullest candidate{*used, *committed, cycle.heap.committed.value_or(0), event_of(cycle)};
  if (candidate.share() >= fullest.share()) fullest = candidate;
}

bool is_explicit(std::string_view cause) {
  return cause.starts_with("System") || cause.starts_with("Induced");
}

bool is_diagnostic(std::string_view cause) {
  return cause.starts_with("Heap Dump") || cause.starts_with("Heap Inspection") ||
         cause.starts_with("Diagnostic") || cause.starts_with("Jvmti") ||
         cause.starts_with("WhiteBox");
}

// Classes are loaded, and metaspace grows to fit them, while a program starts.
bool past_start_up(const Cycle& cycle) { return cycle.start.elapsed > 1min; }

}  // namespace

// The clocks tick in 10 ms steps, so a short pause proves nothing.
bool is_starved(const CpuTimes& cpu) {
  const Nanos used = cpu.user + cpu.system;
  return cpu.real >= 50ms && cpu.real * 2 > used * 3 && cpu.real - used >= 30ms;
}

void EvidenceCollector::on_pause(const Pause& pause) {
  summarizer_.on_pause(pause);
  Evidence& e = evidence_;
  e.pauses.add(pause, pause.duration);
  pause_in_safepoint_ = pause;
  if (!pause.cpu) return;
  ++e.pauses_with_cpu;
  if (is_starved(*pause.cpu)) {
    e.starved.add(pause, pause.cpu->real - pause.cpu->user - pause.cpu->system);
  }
  if (pause.cpu->system >= 50ms && pause.cpu->system > pause.cpu->user + 10ms) {
    e.system_heavy.add(pause, pause.cpu->system);
  }
}

void EvidenceCollector::on_safepoint(const Safepoint& safepoint) {
  summarizer_.on_safepoint(safepoint);
  const Nanos reaching = safepoint.time_to_safepoint.value_or(Nanos{});
  if (reaching >= 10ms) {
    // In a JVM, a wait that is short beside the operation is not worth anyone's time.
    if (reaching > safepoint.duration - reaching) evidence_.slow_to_reach.add(safepoint, reaching);
    evidence_.slow_to_suspend.add(safepoint, reaching);
  }
  if (!pause_in_safepoint_ || !is_inside(*pause_in_safepoint_, safepoint)) {
    evidence_.not_for_gc.add(safepoint, std::max(safepoint.duration - reaching, Nanos{}));
  }
  pause_in_safepoint_.reset();
}

void EvidenceCollector::on_stall(const Stall& stall) {
  summarizer_.on_stall(stall);
  if (stall.kind == StallKind::kAllocation) evidence_.stalls.add(stall, stall.duration);
}

void EvidenceCollector::on_marker(const Marker& marker) {
  summarizer_.on_marker(marker);
  if (marker.kind == MarkerKind::kOutOfMemory && !evidence_.out_of_memory) {
    evidence_.out_of_memory = {.start = marker.start, .where = marker.where};
  }
}

void EvidenceCollector::on_cycle(const Cycle& cycle) {
  summarizer_.on_cycle(cycle);
  if (!cycle.complete) return;
  const Nanos paused = cycle.pause_time.value_or(Nanos{});
  add_cause(cycle, paused);
  add_failure(cycle, paused);
  add_sizes(cycle);
  if (cycle.dotnet) add_dotnet(cycle, paused);
}

void EvidenceCollector::add_cause(const Cycle& cycle, Nanos paused) {
  Evidence& e = evidence_;
  const std::string_view cause = cycle.cause.view();
  if (!cause.empty()) ++e.cycles_with_cause;
  const bool full = cycle.kind == CycleKind::kFull;
  if (is_explicit(cause) && (full || cycle.dotnet)) e.explicit_gc.add(cycle, paused);
  if (is_diagnostic(cause) && full) e.diagnostic_gc.add(cycle, paused);
  if (cycle.kind == CycleKind::kOld && cycle.collector == Collector::kG1)
    return;  // repeats its first pause's cause
  if (cause == "G1 Humongous Allocation") e.humongous.add(cycle, paused);
  if (cause.starts_with("GCLocker")) e.gc_locker.add(cycle, paused);
  // Parallel answers the threshold with a young collection and then a full one.
  if (cause.starts_with("Metadata GC") && past_start_up(cycle) &&
      (full || cycle.collector != Collector::kParallel)) {
    e.late_metaspace.add(cycle, paused);
  }
}

void EvidenceCollector::add_failure(const Cycle& cycle, Nanos paused) {
  Evidence& e = evidence_;
  switch (cycle.failure) {
    case Failure::kEvacuation:
      e.evacuation_failures.add(cycle, paused);
      break;
    case Failure::kPromotion:
      e.promotion_failures.add(cycle, paused);
      break;
    case Failure::kConcurrentMode:
      e.concurrent_mode_failures.add(cycle, paused);
      break;
    case Failure::kDegenerated:
    case Failure::kUpgradedToFull:
      e.degenerated.add(cycle, paused);
      break;
    case Failure::kPinned:
      e.pinned_regions.add(cycle, paused);
      break;
    case Failure::kNone:
      break;
  }
  if (cycle.kind == CycleKind::kOld) return;
  const bool failed = cycle.failure != Failure::kNone;
  const bool follows_failure = std::exchange(last_cycle_failed_, failed);
  const std::string_view cause = cycle.cause.view();
  if (cycle.kind != CycleKind::kFull || cycle.failure == Failure::kDegenerated ||
      is_explicit(cause) || is_diagnostic(cause))
    return;
  if (failed || follows_failure) {
    ++e.full_after_failure;
    last_cycle_failed_ = true;
  } else if (!cause.starts_with("Metadata GC")) {
    e.unexplained_full.add(cycle, paused);
  }
}

void EvidenceCollector::add_sizes(const Cycle& cycle) {
  Evidence& e = evidence_;
  if (cycle.kind == CycleKind::kFull && cycle.failure != Failure::kDegenerated) {
    if (cycle.heap.committed && cycle.heap.committed <= e.fullest_heap.heap_committed &&
        !is_explicit(cycle.cause.view()))
      ++e.tight_full_collections;
    keep_fullest(e.fullest_heap, cycle.heap.after, cycle.heap.committed, cycle);
    keep_fullest(e.fullest_old, cycle.spaces[Space::kOld].after,
                 cycle.spaces[Space::kOld].committed, cycle);
  }
  if (cycle.live > e.most_live.used) e.most_live = {.used = *cycle.live, .event = event_of(cycle)};
  keep_fullest(e.most_humongous, cycle.spaces[Space::kHumongous].before, cycle.heap.committed,
               cycle);

  const std::optional<Bytes> metaspace = cycle.spaces[Space::kMetaspace].after;
  if (metaspace && past_start_up(cycle) &&
      (cycle.kind == CycleKind::kFull || cycle.kind == CycleKind::kOld)) {
    e.metaspace.add({*cycle.start.elapsed, *metaspace});
    e.last_metaspace = event_of(cycle);
  }
}

void EvidenceCollector::add_dotnet(const Cycle& cycle, Nanos paused) {
  const DotnetDetails& dotnet = *cycle.dotnet;
  const std::string_view cause = cycle.cause.view();
  if (dotnet.generation == 2 && (cause == "AllocLarge" || cause == "OutOfSpaceLOH")) {
    evidence_.large_object_gen2.add(cycle, paused);
  }
  const std::optional<Bytes> gen0 = cycle.spaces[Space::kGen0].after;
  if (dotnet.pinned_objects > 0 && gen0 &&
      dotnet.gen0_free_after >= std::max(*gen0 / 2, 4 * kMiB)) {
    evidence_.pinned_gen0.add(cycle, paused);
  }
}

void EvidenceCollector::finish(const Run& run) {
  summarizer_.finish(run);
  evidence_.summary = std::move(summarizer_.result());
}

}  // namespace gcconv
