#include "model/runtimes/dotnet/rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/allocations/allocation_notes.h"
#include "model/records/quantities.h"
#include "model/rules/memory_rules.h"
#include "model/rules/requested_cycles.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/dotnet/metrics.h"
#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {
namespace {

using namespace std::chrono_literals;
using enum Severity;

bool freed_much(const Occupancy& heap) {
  return heap.before && heap.after && *heap.before - *heap.after > *heap.before / 20;
}

struct Evidence final : RunSink {
  void on_cycle(const Cycle& cycle) override {
    if (!cycle.complete) return;
    const Nanos paused = pause_time_of(cycle);
    if (cycle.cause_class == CauseClass::kProgram) {
      induced.add(cycle, paused);
      if (cycle.cause == "InducedNotForced") ++not_forced;
    } else if (cycle.kind == CycleKind::kFull) {
      blocking.add(cycle, paused);
    }
    if (cycle.figures[kGeneration] == 2 && cycle.cause_class == CauseClass::kLargeObject) {
      large_object_gen2.add(cycle, paused);
      if (cycle.spaces[kPoh].before > cycle.spaces[kLoh].before) ++for_pinned_objects;
    }
    failed_at.reset();
    if (cycle.figures[kGenerationReason] == static_cast<Count>(GenerationReason::kLastBeforeOom) ||
        (cycle.kind == CycleKind::kFull && cycle.cause.view().starts_with("OutOfSpace"))) {
      last_resort.add(cycle, paused);
      if (!freed_much(cycle.heap)) failed_at = cycle.start.shifted(paused).elapsed;
    }
    const std::optional<Bytes> gen0 = cycle.spaces[kGen0].after;
    if (cycle.figures[kPinnedObjects] > 0 && gen0 &&
        cycle.figures[kGen0FreeAfter] >= std::max(*gen0 / 2, 4 * kMiB)) {
      pinned_gen0.add(cycle, paused);
    }
  }

  void on_stall(const Stall& stall) override { waits.add(stall, stall.duration); }

  Occurrences<Cycle> last_resort;  // an allocation had found no room
  std::optional<Nanos> failed_at;  // the end of the latest cycle, if it was such and did not help
  Occurrences<Stall> waits;
  Occurrences<Cycle> induced;
  Count not_forced = 0;         // of those
  Occurrences<Cycle> blocking;  // of gen2, and not induced
  Occurrences<Cycle> large_object_gen2;
  Count for_pinned_objects = 0;  // of those; the POH's allocations have the LOH's cause
  Occurrences<Cycle> pinned_gen0;
};

// Without exception events, the collections that come just before one still show.
Judgement out_of_memory(const Analyses& a) {
  const Advice advice{
      "Raise the memory limit (the container's, or GCHeapHardLimit), or find what fills the heap "
      "with `dotnet-gcdump collect`."};
  const auto& e = a.get<Evidence>();
  Judgement judgement = judge_out_of_memory(a);
  if (auto* thrown = std::get_if<Finding>(&judgement)) {
    if (e.last_resort.count > 0 || lacks_causes(summary_of(a)))
      return advised(judgement, advice, {"memory-leak"});
    thrown->severity = kWarning;
    thrown->message =
        "The program got an OutOfMemoryException, but no collection was short of room, so the heap "
        "was not full.";
    return advised(
        judgement,
        {"Read the exception's stack. It also comes from one allocation that could never "
         "fit, from native memory, and from libraries such as GDI+."});
  }
  if (e.last_resort.count == 0) return {};
  const bool ends_there = e.failed_at && *e.failed_at + 1s >= summary_of(a).run.last.elapsed;
  return finding_on(
      e.last_resort, ends_there ? kCritical : kWarning,
      fmt::format("An allocation found no room {}, and the GC compacted the whole heap as its last "
                  "resort. {}",
                  count_text(e.last_resort.count, "time"),
                  ends_there ? "That freed little and the trace ends there, so the program "
                               "probably got an OutOfMemoryException."
                             : "No OutOfMemoryException is on record; a trace has those only with "
                               "keyword 0x8000."),
      advice, {"memory-leak"});
}

Judgement memory_leak(const Analyses& a) {
  return with_survivors(
      advised(judge_memory_leak(a),
              {"Take two dumps some minutes apart (`dotnet-gcdump collect`), and look for the "
               "types that grew."}),
      a);
}

Judgement allocation_stall(const Analyses& a) {
  const Occurrences<Stall>& waits = a.get<Evidence>().waits;
  if (waits.count == 0) return {};
  return finding_on(
      waits, waits.longest >= 50ms ? kWarning : kNote,
      fmt::format("A thread waited {} for a background GC before it could allocate, for up to {}.",
                  count_text(waits.count, "time"), span_text(waits.longest)),
      {"The GC holds up a thread that would double the large object heap while it runs. Reuse "
       "large buffers, as with ArrayPool<T>."},
      {"large-objects"});
}

Judgement pinning(const Analyses& a) {
  const auto& e = a.get<Evidence>();
  if (e.pinned_gen0.count < 3 || e.pinned_gen0.count * 4 < summary_of(a).cycles) return {};
  const CycleFigures& worst = e.pinned_gen0.worst.figures;
  return finding_on(
      e.pinned_gen0, kWarning,
      fmt::format(
          "After {}, gen0 was mostly free space that could not be given up, such as {} around {}.",
          count_text(e.pinned_gen0.count, "collection"), size_text(*worst[kGen0FreeAfter]),
          count_text(*worst[kPinnedObjects], "pinned object")),
      {"Pin for less time, or reuse long-lived buffers; from .NET 5, GC.AllocateArray(n, pinned: "
       "true) keeps them out of gen0."});
}

Judgement explicit_gc(const Analyses& a) {
  if (lacks_causes(summary_of(a))) return lacking("causes", Lack::kCauses, summary_of(a).run);
  const Occurrences<Cycle>& induced = a.get<Evidence>().induced;
  if (induced.count == 0) return {};
  const std::string message =
      fmt::format("The program induced a collection {}.", how_often(induced));
  const Severity severity = severity_of_requests(induced);
  if (a.get<Evidence>().not_forced * 2 <= induced.count) {
    return finding_on(induced, severity, message,
                      {"Find the caller of GC.Collect in the stacks of the GC/Triggered event, and "
                       "remove the call."});
  }
  return finding_on(
      induced, severity, message + " Most were not forced to block, as after GC.AddMemoryPressure.",
      {"The stacks of the GC/Triggered event show the caller: a wrapper of native memory that "
       "calls GC.AddMemoryPressure, or else a request for a collection with blocking: false. Pool "
       "such wrappers, and dispose of them promptly."});
}

Judgement blocking_gen2(const Analyses& a) {
  const auto& e = a.get<Evidence>();
  if (e.blocking.count == 0) return {};
  const Cycle& worst = e.blocking.worst;
  const std::optional<Bytes> gen2 = worst.spaces[kGen2].before;
  std::string reason = fmt::format("The longest was set off by {}.",
                                   worst.cause.empty() ? "an unknown cause" : worst.cause.view());
  std::string advice =
      "Check that concurrent GC is on (System.GC.Concurrent). Small heaps are collected this way "
      "by design.";
  if (worst.figures[kMemoryLoad] >= 90) {
    reason = fmt::format("At the longest, memory load was {}%.", *worst.figures[kMemoryLoad]);
    advice =
        "At 90% memory load the GC compacts in a pause. Raise the machine's or container's memory, "
        "or keep less.";
  } else if (gen2 && worst.figures[kGen2FreeBefore] > *gen2 / 2) {
    reason = fmt::format("At the longest, {} of gen2's {} was free space.",
                         size_text(*worst.figures[kGen2FreeBefore]), size_text(*gen2));
    advice =
        "The GC compacts a fragmented gen2 in a pause. Look for objects that live just long enough "
        "to be promoted, and for pinning.";
  }
  return finding_on(
      e.blocking, e.blocking.longest >= 50ms ? kWarning : kNote,
      fmt::format("A gen2 collection blocked the program {}. {}", how_often(e.blocking), reason),
      {advice},
      e.last_resort.count > 0 && worst.cause.view().starts_with("OutOfSpace")
          ? RuleNames{"out-of-memory"}
      : worst.cause_class == CauseClass::kLargeObject ? RuleNames{"large-objects"}
      : worst.figures[kMemoryLoad] >= 90              ? RuleNames{"memory-leak"}
                                                      : RuleNames());
}

Judgement large_objects(const Analyses& a) {
  const auto& e = a.get<Evidence>();
  const Count gen2 = a.get<GenerationCounts>().generations[2].all();
  if (e.large_object_gen2.count < 3 || e.large_object_gen2.count * 2 <= gen2) return {};
  if (e.for_pinned_objects * 2 > e.large_object_gen2.count) {
    return with_top_sites(
        finding_on(e.large_object_gen2, kWarning,
                   fmt::format("Allocations in the pinned object heap set off {} of {}.",
                               e.large_object_gen2.count, count_text(gen2, "gen2 collection")),
                   {"Arrays from GC.AllocateArray(n, pinned: true) are collected only with gen2, "
                    "whatever their size. Reuse them."}),
        a);
  }
  const Finding finding =
      finding_on(e.large_object_gen2, kWarning,
                 fmt::format("Large allocations set off {} of {}.", e.large_object_gen2.count,
                             count_text(gen2, "gen2 collection")),
                 {"Objects of 85,000 bytes or more are collected only with gen2. Reuse such "
                  "buffers, as with ArrayPool<T>."});
  return with_large_sites(finding, a, kLeastLargeObject);
}

Judgement slow_safepoint(const Analyses& a) {
  return advised(
      judge_slow_safepoint(a),
      {"A thread was slow to stop. Look for CPU starvation, or for threads that run long "
       "without a call."});
}

RuleNames rules_behind_most_of(Nanos paused, const Evidence& e) {
  if (total_of(e.last_resort) > paused / 2) return {"out-of-memory"};
  if (total_of(e.induced) > paused / 2) return {"explicit-gc"};
  if (total_of(e.large_object_gen2) > paused / 2) return {"large-objects", "blocking-gen2"};
  if (total_of(e.blocking) > paused / 2) return {"blocking-gen2"};
  return {};
}

Judgement long_pause(const Analyses& a) {
  const auto& e = a.get<Evidence>();
  const Pause& longest = a.get<AllPauses>().seen.worst;
  RuleNames causes;
  if (classify_cause(longest.cause.view()) == CauseClass::kProgram) {
    causes = {"explicit-gc"};
  } else if (longest.kind == CycleKind::kFull && e.blocking.count > 0) {
    causes = {"blocking-gen2"};
  }
  return advised(
      judge_long_pause(a),
      {"A pause grows with what survives it. Keep fewer objects alive across collections."},
      causes);
}

// The share of time that earns a JVM a note is already a warning here.
Judgement gc_overhead(const Analyses& a) {
  Judgement judgement = judge_gc_overhead(a);
  if (auto* finding = std::get_if<Finding>(&judgement))
    finding->severity = std::max(finding->severity, kWarning);
  const Summary& s = summary_of(a);
  std::string advice =
      !a.get<AllocationProfile>().samples.empty()
          ? "Allocate less; `gcconv allocations` lists every site."
          : "Allocate less; `dotnet-trace collect --profile gc-verbose` shows what.";
  if (s.run.collector == kWorkstationGc)
    advice += " On a server with several cores, try server GC.";
  const RuleNames causes =
      rules_behind_most_of(s.pause_total().value_or(Nanos{}), a.get<Evidence>());
  return advised(with_top_sites(judgement, a), {advice}, causes);
}

}  // namespace

std::vector<Rule> list_rules() {
  return {
      {"out-of-memory", out_of_memory},
      {"memory-leak", memory_leak},
      {"pinning", pinning},
      {"explicit-gc", explicit_gc},
      {"blocking-gen2", blocking_gen2},
      {"large-objects", large_objects},
      {"allocation-stall", allocation_stall},
      {"slow-safepoint", slow_safepoint},
      {"long-pause", long_pause},
      {"gc-overhead", gc_overhead},
  };
}

void add_evidence(Analyses& analyses, const Run& /*run*/) {
  analyses.add<Evidence>();
  analyses.add<SlowSafepoints>();
}

}  // namespace gcconv::dotnet
