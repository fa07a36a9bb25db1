// The rules for .NET's runs.
#include <fmt/format.h>

#include "model/records/quantities.h"
#include "model/rules/allocation_sites.h"
#include "model/rules/grading.h"
#include "model/rules/memory_rules.h"
#include "model/rules/pause_rules.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/dotnet/metrics.h"
#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {
namespace {

constexpr Threshold kEndsThere{
    "trace_goes_on_s", Past::kUnder, 1,
    "Critical if the last such collection freed under 5%, and the trace ends this soon after"};
constexpr double kFreedLittlePct = 5;

constexpr Threshold kMostlyFree{
    "gen0_free_pct", Past::kFrom, 50,
    "A collection counts if it leaves pinned objects, and this much of gen0 free"};
constexpr Threshold kMuchFree{"gen0_free_bytes", Past::kFrom, 4 * kMiB, "And this many bytes"};
constexpr Threshold kSeveralPinned{"pinned_collections", Past::kFrom, 3,
                                   "There are this many such collections"};
constexpr Threshold kOftenPinned{"pinned_collections_pct", Past::kFrom, 25,
                                 "And they are this much of all"};

constexpr Threshold kHighLoad{
    "memory_load_pct", Past::kFrom, 90,
    "From here the GC compacts in a pause, so this is named as the reason"};
constexpr Threshold kFragmented{"gen2_free_pct", Past::kOver, 50,
                                "Or else this much free space is"};

constexpr Threshold kSeveralForLarge{"large_object_collections", Past::kFrom, 3,
                                     "They set off this many gen2 collections"};
constexpr Threshold kMostlyForLarge{"large_object_collections_pct", Past::kOver, 50,
                                    "And this much of all those"};

constexpr Threshold kFeltStall{"stop_max_ms", Past::kFrom, 50,
                               "A warning: users begin to feel one this long"};

constexpr std::string_view kMoreMemory =
    "Raise the memory limit (the container's, or GCHeapHardLimit), or find what fills the heap "
    "with `dotnet-gcdump collect`.";

bool freed_much(const Occupancy& heap) {
  return heap.before && heap.after &&
         percent_of(*heap.before - *heap.after, *heap.before) > kFreedLittlePct;
}

struct Evidence final : RunSink {
  void on_cycle(const Cycle& cycle) override {
    if (!cycle.complete) return;
    const Nanos paused = pause_time_of(cycle);
    if (cycle.cause_class == CauseClass::kProgram) {
      if (cycle.cause == "InducedNotForced") ++not_forced;
    } else if (cycle.kind == CycleKind::kFull) {
      blocking.add(cycle, paused);
    }
    if (cycle.figures[kGeneration] == 2 && cycle.cause_class == CauseClass::kLargeObject) {
      large_object_gen2.add(cycle, paused);
      if (cycle.spaces[kPoh].before > cycle.spaces[kLoh].before) ++for_pinned_objects;
    }
    failed_at.reset();
    has_free_space |= cycle.figures[kGen0FreeAfter].has_value();
    if (cycle.figures[kGenerationReason] == static_cast<Count>(GenerationReason::kLastBeforeOom) ||
        (cycle.kind == CycleKind::kFull && cycle.cause.view().starts_with("OutOfSpace"))) {
      last_resort.add(cycle, paused);
      if (!freed_much(cycle.heap)) failed_at = cycle.start.shifted(paused).elapsed;
    }
    const Bytes free = cycle.figures[kGen0FreeAfter].value_or(0);
    const std::optional<Bytes> gen0 = cycle.spaces[kGen0].after;
    if (cycle.figures[kPinnedObjects] > 0 && gen0 && kMuchFree.passed_by(free) &&
        kMostlyFree.passed_by(percent_of(free, *gen0))) {
      pinned_gen0.add(cycle, paused);
    }
  }

  void on_stall(const Stall& stall) override { waits.add(stall, stall.duration); }

  Occurrences<Cycle> last_resort;  // an allocation had found no room
  std::optional<Nanos> failed_at;  // the end of the latest cycle, if it was such and did not help
  Occurrences<Stall> waits;
  Count not_forced = 0;         // of the induced ones
  Occurrences<Cycle> blocking;  // of gen2, and not induced
  Occurrences<Cycle> large_object_gen2;
  Count for_pinned_objects = 0;  // of those; the POH's allocations have the LOH's cause
  bool has_free_space = false;   // the trace tells it
  Occurrences<Cycle> pinned_gen0;
};

bool was_heap_full(const Analyses& a) {
  return a.get<Evidence>().last_resort.count > 0 || is_without(Lack::kCauses, summary_of(a));
}

Judgement measure_exception_in_roomy_heap(Trial& t) {
  const std::optional<Event>& thrown = first_marker(MarkerKind::kOutOfMemory, t.analyses);
  if (!t.saw("out_of_memory_errors", thrown ? 1 : 0) || was_heap_full(t.analyses)) return Cleared{};
  return Finding{.message =
                     "The program got an OutOfMemoryException, but no collection was short of "
                     "room, so the heap was not full.",
                 .worst = *thrown,
                 .can_be_a_cause = false};
}

// Without exception events, the collections that come just before one still show.
Judgement measure_last_resort(Trial& t) {
  const auto& e = t.get<Evidence>();
  if (!t.saw("last_resort_collections", e.last_resort.count)) return Cleared{};
  const bool ends_there =
      e.failed_at && t.passes(kEndsThere, t.run.last.elapsed.value_or(*e.failed_at) - *e.failed_at);
  Finding finding =
      finding_on(e.last_resort, ends_there ? Severity::kCritical : Severity::kWarning,
                 fmt::format("An allocation found no room {}, and the GC compacted the whole heap "
                             "as its last resort. {}",
                             count_text(e.last_resort.count, "time"),
                             ends_there ? "That freed little and the trace ends there, so the "
                                          "program probably got an OutOfMemoryException."
                                        : "No OutOfMemoryException is on record; a trace has those "
                                          "only with keyword 0x8000."));
  finding.can_be_a_cause = false;
  return finding;
}

Judgement measure_pinning(Trial& t) {
  const auto& e = t.get<Evidence>();
  if (!e.has_free_space)
    return Undecided{t.summary.cycles > 0 ? Lack::kGenerations : Lack::kCollections};
  if (!t.passes(kSeveralPinned, e.pinned_gen0.count) ||
      !t.passes(kOftenPinned, percent_of(e.pinned_gen0.count, t.summary.cycles)))
    return Cleared{};
  const CycleFigures& worst = e.pinned_gen0.worst.figures;
  return finding_on(
      e.pinned_gen0, Severity::kWarning,
      fmt::format(
          "After {}, gen0 was mostly free space that could not be given up, such as {} around {}.",
          count_text(e.pinned_gen0.count, "collection"), size_text(*worst[kGen0FreeAfter]),
          count_text(*worst[kPinnedObjects], "pinned object")));
}

Advice advice_on_induced(const Analyses& a, const Finding& found) {
  if (a.get<Evidence>().not_forced * 2 <= found.count)
    return {
        "Find the caller of GC.Collect in the stacks of the GC/Triggered "
        "event, and remove the call."};
  return {
      "Most were not forced to block. The stacks of the GC/Triggered event show the caller: a "
      "wrapper of native memory that calls GC.AddMemoryPressure, or else a request for a "
      "collection with blocking: false. Pool such wrappers, and dispose of them promptly."};
}

enum class WhyBlocking : std::uint8_t { kMemoryLoad, kNoRoom, kFragmentation, kOther };

double gen2_free_pct(const Cycle& cycle) {
  return percent_of(cycle.figures[kGen2FreeBefore].value_or(0),
                    cycle.spaces[kGen2].before.value_or(0));
}

// Of the longest.
WhyBlocking why_blocking(const Analyses& a) {
  const Cycle& worst = a.get<Evidence>().blocking.worst;
  if (kHighLoad.passed_by(worst.figures[kMemoryLoad].value_or(0))) return WhyBlocking::kMemoryLoad;
  if (worst.cause.view().starts_with("OutOfSpace")) return WhyBlocking::kNoRoom;
  return kFragmented.passed_by(gen2_free_pct(worst)) ? WhyBlocking::kFragmentation
                                                     : WhyBlocking::kOther;
}

Judgement measure_blocking(Trial& t) {
  const Occurrences<Cycle>& blocking = t.get<Evidence>().blocking;
  if (!t.saw("blocking_collections", blocking.count)) return Cleared{};
  const Cycle& worst = blocking.worst;
  std::string reason = fmt::format("The longest was set off by {}.",
                                   worst.cause.empty() ? "an unknown cause" : worst.cause.view());
  const WhyBlocking why = why_blocking(t.analyses);
  if (why == WhyBlocking::kMemoryLoad) {
    t.passes(kHighLoad, *worst.figures[kMemoryLoad]);
    reason = fmt::format("At the longest, memory load was {}%.", *worst.figures[kMemoryLoad]);
  } else if (why == WhyBlocking::kFragmentation) {
    t.passes(kFragmented, gen2_free_pct(worst));
    reason = fmt::format("At the longest, {} of gen2's {} was free space.",
                         size_text(*worst.figures[kGen2FreeBefore]),
                         size_text(*worst.spaces[kGen2].before));
  }
  return finding_on(
      blocking, grade_collections(t, blocking),
      fmt::format("A gen2 collection blocked the program {}. {}", how_often(blocking), reason));
}

Advice advice_on_blocking(const Analyses& a, const Finding& /*found*/) {
  switch (why_blocking(a)) {
    case WhyBlocking::kMemoryLoad:
      return {
          fmt::format("At {}% memory load the GC compacts in a pause. Raise the machine's or "
                      "container's memory, or keep less.",
                      kHighLoad.value)};
    case WhyBlocking::kNoRoom:
      return {std::string(kMoreMemory)};
    case WhyBlocking::kFragmentation:
      return {
          "The GC compacts a fragmented gen2 in a pause. Look for objects that live just long "
          "enough to be promoted, and for pinning."};
    case WhyBlocking::kOther:
      break;
  }
  return {
      "Check that concurrent GC is on (System.GC.Concurrent). Small heaps are "
      "collected this way by design."};
}

bool blocked_for_large_objects(const Analyses& a, const Finding& /*effect*/) {
  return why_blocking(a) != WhyBlocking::kNoRoom &&
         a.get<Evidence>().blocking.worst.cause_class == CauseClass::kLargeObject;
}

bool blocked_for_want_of_memory(const Analyses& a, const Finding& effect) {
  const WhyBlocking why = why_blocking(a);
  return (why == WhyBlocking::kMemoryLoad || why == WhyBlocking::kNoRoom) &&
         was_heap_high_by_then(a, effect);
}

bool are_mostly_pinned_objects(const Analyses& a) {
  const auto& e = a.get<Evidence>();
  return e.for_pinned_objects * 2 > e.large_object_gen2.count;
}

Judgement measure_large_objects(Trial& t) {
  const Occurrences<Cycle>& set_off = t.get<Evidence>().large_object_gen2;
  const Count gen2 = t.get<GenerationCounts>().generations[2].all();
  if (!t.passes(kSeveralForLarge, set_off.count) ||
      !t.passes(kMostlyForLarge, percent_of(set_off.count, gen2)))
    return Cleared{};
  const bool are_pinned = are_mostly_pinned_objects(t.analyses);
  Finding finding = finding_on(
      set_off, Severity::kWarning,
      fmt::format("{} set off {} of {}.",
                  are_pinned ? "Allocations in the pinned object heap" : "Large allocations",
                  set_off.count, count_text(gen2, "gen2 collection")));
  are_pinned ? name_top_sites(finding, t.analyses)
             : name_large_sites(finding, t.analyses, kLeastLargeObject);
  return finding;
}

Advice advice_on_large_objects(const Analyses& a, const Finding& /*found*/) {
  if (are_mostly_pinned_objects(a))
    return {
        "Arrays from GC.AllocateArray(n, pinned: true) are collected only with gen2, whatever "
        "their size. Reuse them."};
  return {
      "Objects of 85,000 bytes or more are collected only with gen2. Reuse such "
      "buffers, as with ArrayPool<T>."};
}

Judgement measure_waits(Trial& t) {
  const Occurrences<Stall>& waits = t.get<Evidence>().waits;
  if (waits.count == 0 && !t.run.covers.stalls) return Undecided{Lack::kStalls};
  if (!t.saw("waits", waits.count)) return Cleared{};
  return finding_on(
      waits, t.passes(kFeltStall, waits.longest) ? Severity::kWarning : Severity::kNote,
      fmt::format("A thread waited {} for a background GC before it could allocate, for up to {}.",
                  count_text(waits.count, "time"), span_text(waits.longest)));
}

Advice advice_on_overhead(const Analyses& a, const Finding& /*found*/) {
  std::string advice =
      !a.get<AllocationProfile>().samples.empty()
          ? "Allocate less; `gcconv allocations` lists every site."
          : "Allocate less; `dotnet-trace collect --profile gc-verbose` shows what.";
  if (summary_of(a).run.collector == kWorkstationGc)
    advice += " On a server with several cores, try server GC.";
  return {advice};
}

Causes causes_of_pauses() {
  return {{.rule = RuleId::kBlockingGen2, .blames = {Blame::kNoRoom}},
          {.rule = RuleId::kLargeObjects, .blames = {Blame::kLargeObject}}};
}

}  // namespace

std::span<const RuleSpec> list_rules() {
  static const std::vector<RuleSpec> kRules{
      {.id = RuleId::kOutOfMemory,
       .finds = "The program got an OutOfMemoryException, but no collection was "
                "short of room. A warning",
       .reads = analyses<Evidence, FirstMarkers>(),
       .measure = measure_exception_in_roomy_heap,
       .advise = saying("Read the exception's stack. It also comes from one allocation that could "
                        "never fit, from native memory, and from libraries such as GDI+.")},
      tailored(out_of_memory_rule(), {.advise = saying(kMoreMemory), .causes = {leak_as_cause()}}),
      {.id = RuleId::kOutOfMemory,
       .finds = "With no exception on record, the GC ran the collection that comes "
                "just before one. A warning",
       .reads = analyses<Evidence>(),
       .thresholds = {kEndsThere},
       .measure = measure_last_resort,
       .advise = saying(kMoreMemory),
       .causes = {leak_as_cause()}},
      tailored(memory_leak_rule(),
               {.advise = saying("Take two dumps some minutes apart (`dotnet-gcdump collect`), and "
                                 "look for the types that grew.")}),
      rising_heap_rule(),
      {.id = RuleId::kPinning,
       .finds = "Pinned objects keep gen0 large and mostly empty. A warning",
       .reads = analyses<Evidence>(),
       .thresholds = {kMostlyFree, kMuchFree, kSeveralPinned, kOftenPinned},
       .measure = measure_pinning,
       .advise = saying("Pin for less time, or reuse long-lived buffers; from .NET 5, "
                        "GC.AllocateArray(n, pinned: true) keeps them out of gen0.")},
      tailored(explicit_gc_rule("The program"),
               {.reads = analyses<Evidence>(), .advise = advice_on_induced}),
      {.id = RuleId::kBlockingGen2,
       .finds = "A gen2 collection that was not induced blocked the program",
       .reads = analyses<Evidence>(),
       .thresholds = joined<Threshold>({thresholds_of_collections(), {kHighLoad, kFragmented}}),
       .measure = measure_blocking,
       .advise = advice_on_blocking,
       .causes = {{RuleId::kLargeObjects, blocked_for_large_objects},
                  {RuleId::kMemoryLeak, blocked_for_want_of_memory}}},
      {.id = RuleId::kLargeObjects,
       .finds = "Allocations in the large or the pinned object heap drive gen2. A warning",
       .needs = {Lack::kCauses},
       .reads = analyses<Evidence, AllocationProfile>(),
       .thresholds = {kSeveralForLarge, kMostlyForLarge},
       .measure = measure_large_objects,
       .advise = advice_on_large_objects},
      {.id = RuleId::kAllocationStall,
       .finds = "A thread waited for a background collection before it could allocate",
       .reads = analyses<Evidence>(),
       .thresholds = {kFeltStall},
       .measure = measure_waits,
       .advise = saying("The GC holds up a thread that would double the large object heap while it "
                        "runs. Reuse large buffers, as with ArrayPool<T>."),
       .causes = {{RuleId::kLargeObjects}}},
      tailored(slow_safepoint_rule(),
               {.advise = saying("A thread was slow to stop. Look for CPU starvation, or for "
                                 "threads that run long without a call.")}),
      tailored(
          long_pause_rule(kProfile),
          {.advise = saying(
               "A pause grows with what survives it. Keep fewer objects alive across collections."),
           .causes = causes_of_pauses()}),
      tailored(overhead_rule(), {.advise = advice_on_overhead, .causes = causes_of_pauses()}),
  };
  return kRules;
}

}  // namespace gcconv::dotnet
