// The rules about what stops a .NET program.
#include "model/rules/pause_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "model/records/quantities.h"
#include "model/rules/allocation_sites.h"
#include "model/rules/grading.h"
#include "model/rules/memory_rules.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/dotnet/evidence.h"
#include "model/runtimes/dotnet/metrics.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/dotnet/rules/options.h"
#include "model/runtimes/dotnet/rules/rules.h"

namespace gcconv::dotnet {
namespace {

constexpr Threshold kHighLoad{
    "memory_load_pct", Past::kFrom, 90,
    "From here the GC compacts in a pause, so this is named as the reason"};
constexpr Threshold kFragmented{"gen2_free_pct", Past::kOver, 50,
                                "Or else this much free space is"};

constexpr Threshold kSeveralForLarge{"large_object_collections", Past::kFrom, 3,
                                     "They set off this many gen2 collections"};
constexpr Threshold kMostlyForLarge{"large_object_collections_pct", Past::kOver, 50,
                                    "And this much of all those"};

constexpr Threshold kManyForLarge{
    "large_object_collections", Past::kFrom, 10,
    "A warning from this many; a few come as a program loads its data"};
constexpr Threshold kGoesOn{"large_object_span_pct", Past::kFrom, 25,
                            "Or if they go on for this much of the run"};

constexpr Threshold kFeltStall{"stop_max_ms", Past::kFrom, 50,
                               "A warning: users begin to feel one this long"};

Advice advice_on_induced(const Analyses& a, const Finding& found) {
  const auto& e = a.get<PauseEvidence>();
  const std::string_view who =
      e.callers.main().empty()
          ? " A .nettrace that is stopped before its process is killed names the caller."
          : "";
  if (e.not_forced * 2 <= found.count)
    return {fmt::format("Remove the call of GC.Collect.{}", who)};
  // Its frame is not in the stack.
  return {
      fmt::format("Most were not forced to block, as those of GC.AddMemoryPressure are. Pool the "
                  "wrappers of native memory that call it, and dispose of them promptly. Or else "
                  "remove a GC.Collect with blocking: false.{}",
                  who)};
}

RuleSpec induced_collections_rule() {
  RuleSpec rule = tailored(explicit_gc_rule("The program"),
                           {.reads = analyses<PauseEvidence>(), .advise = advice_on_induced});
  rule.measure = [common = rule.measure](Trial& t) {
    Judgement judgement = common(t);
    if (auto* finding = std::get_if<Finding>(&judgement))
      finding->message += t.get<PauseEvidence>().callers.sentence();
    return judgement;
  };
  return rule;
}

enum class WhyBlocking : std::uint8_t {
  kMemoryLoad,
  kNoRoom,
  kNotConcurrent,
  kFragmentation,
  kOther
};

double gen2_free_pct(const Cycle& cycle) {
  return percent_of(cycle.figures[kGen2FreeBefore].value_or(0),
                    cycle.spaces[kGen2].before.value_or(0));
}

// Of the longest.
WhyBlocking why_blocking(const Analyses& a) {
  const Cycle& worst = a.get<PauseEvidence>().blocking.worst;
  if (kHighLoad.passed_by(worst.figures[kMemoryLoad].value_or(0))) return WhyBlocking::kMemoryLoad;
  if (worst.cause.view().starts_with("OutOfSpace")) return WhyBlocking::kNoRoom;
  if (a.get<RunSettings>().is_on(kConcurrentSetting) == false) return WhyBlocking::kNotConcurrent;
  return kFragmented.passed_by(gen2_free_pct(worst)) ? WhyBlocking::kFragmentation
                                                     : WhyBlocking::kOther;
}

Judgement measure_blocking(Trial& t) {
  const Occurrences<Cycle>& blocking = t.get<PauseEvidence>().blocking;
  if (!t.saw("blocking_collections", blocking.count)) return Cleared{};
  const Cycle& worst = blocking.worst;
  std::string reason = fmt::format("The longest was set off by {}.",
                                   worst.cause.empty() ? "an unknown cause" : worst.cause.view());
  const WhyBlocking why = why_blocking(t.analyses);
  if (why == WhyBlocking::kMemoryLoad) {
    t.passes(kHighLoad, *worst.figures[kMemoryLoad]);
    reason = fmt::format("At the longest, memory load was {}%.", *worst.figures[kMemoryLoad]);
  } else if (why == WhyBlocking::kNotConcurrent) {
    reason = "Background collection is off.";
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
      return {
          "An allocation found no room. Raise the memory limit (the container's, or "
          "GCHeapHardLimit), or look for one huge array."};
    case WhyBlocking::kNotConcurrent:
      return {fmt::format("Turn it on with {}, unless this is a batch job.",
                          concurrent_option().text()),
              {concurrent_option().flag}};
    case WhyBlocking::kFragmentation:
      return {
          "The GC compacts a fragmented gen2 in a pause. Look for objects that live just long "
          "enough to be promoted, and for pinning."};
    case WhyBlocking::kOther:
      break;
  }
  if (a.get<RunSettings>().is_on(kConcurrentSetting) == true ||
      summary_of(a).of(CycleKind::kOld).cycles > 0)
    return {
        "Background collection is on, but the GC blocks when it wants to compact, and while the "
        "latency mode is Batch. `gcconv summary` counts its reasons under \"Why gen2\"."};
  return {fmt::format(
      "The trace has no background collection. If that is turned off, turn it on with {}.",
      concurrent_option().text())};
}

bool blocked_for_large_objects(const Analyses& a, const Finding& /*effect*/) {
  return why_blocking(a) != WhyBlocking::kNoRoom &&
         why_blocking(a) != WhyBlocking::kNotConcurrent &&
         a.get<PauseEvidence>().blocking.worst.cause_class == CauseClass::kLargeObject;
}

bool blocked_for_want_of_memory(const Analyses& a, const Finding& effect) {
  const WhyBlocking why = why_blocking(a);
  return (why == WhyBlocking::kMemoryLoad || why == WhyBlocking::kNoRoom) &&
         was_heap_high_by_then(a, effect);
}

bool are_mostly_pinned_objects(const Analyses& a) {
  const auto& e = a.get<PauseEvidence>();
  return e.for_pinned_objects * 2 > e.large_object_gen2.count;
}

Judgement measure_large_objects(Trial& t) {
  const Occurrences<Cycle>& set_off = t.get<PauseEvidence>().large_object_gen2;
  const Count gen2 = t.get<GenerationCounts>().generations[2].all();
  if (!t.passes(kSeveralForLarge, set_off.count) ||
      !t.passes(kMostlyForLarge, percent_of(set_off.count, gen2)))
    return Cleared{};
  const bool are_pinned = are_mostly_pinned_objects(t.analyses);
  const Nanos span = set_off.period ? set_off.period->last - set_off.period->first : Nanos{};
  const bool goes_on = t.passes(kManyForLarge, set_off.count) ||
                       t.passes(kGoesOn, percent_of(span, t.summary.duration.value_or(Nanos{})));
  Finding finding = finding_on(
      set_off, goes_on ? Severity::kWarning : Severity::kNote,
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
      "Objects of 85,000 bytes or more are collected only with gen2. Reuse such buffers, as with "
      "ArrayPool<T>."};
}

Judgement measure_waits(Trial& t) {
  const Occurrences<Stall>& waits = t.get<PauseEvidence>().waits;
  if (waits.count == 0 && !t.run.covers.stalls) return Undecided{Lack::kStalls};
  if (!t.saw("waits", waits.count)) return Cleared{};
  return finding_on(
      waits, t.passes(kFeltStall, waits.longest) ? Severity::kWarning : Severity::kNote,
      fmt::format("A thread waited {} for a background GC before it could allocate, for up to {}.",
                  count_text(waits.count, "time"), span_text(waits.longest)));
}

Advice advice_on_long_pause(const Analyses& a, const Finding& found) {
  // One thread marks and moves small objects several times as fast.
  constexpr double kSlowestPerSecond = 50 * kMiB;
  const Pause& pause = found.pause->pause;
  const Occupancy& heap = pause.heap;
  std::optional<Bytes> survived = pause.kind == CycleKind::kYoung ? std::nullopt : heap.after;
  if (pause.kind == CycleKind::kYoung && found.pause->young_before && heap.before && heap.after)
    survived = std::max<Bytes>(*found.pause->young_before - (*heap.before - *heap.after), 0);
  if (survived && static_cast<double>(*survived) < to_seconds(pause.duration) * kSlowestPerSecond) {
    return {fmt::format(
        "At most {} survived it, too little to explain its length, so keeping less would not help. "
        "Look for CPU throttling of the container, a busy machine or swapping.",
        size_text(*survived))};
  }
  const bool has_idle_cpus =
      summary_of(a).run.collector == kWorkstationGc && a.get<RunSettings>().number(kCpus) > 1;
  return {fmt::format(
      "A pause grows with what survives it{}. Keep fewer objects alive across collections.{}",
      survived ? ", here up to " + size_text(*survived) : "",
      has_idle_cpus ? " Server GC would share that work among the CPUs." : "")};
}

bool is_mostly_young(const Analyses& a, const Finding& /*effect*/) {
  const Summary& s = summary_of(a);
  return 2 * total_of(s.of(CycleKind::kYoung).pauses.total) > total_of(s.pauses.total);
}

// Fewer collections save time where each costs much the same however much was allocated. Where much
// survives, they only get longer.
Advice advice_on_overhead(const Analyses& a, const Finding& found) {
  constexpr Nanos kLittleSurvives = std::chrono::milliseconds(5);  // in the mean young pause
  constexpr Bytes kForEachHeap = 64 * kMiB;
  constexpr Bytes kLeastTimesPresent = 3;
  constexpr Count kMostHeaps = 1024;
  const Summary& s = summary_of(a);
  const auto& settings = a.get<RunSettings>();
  const auto& heap = a.get<HeapEvidence>();
  const std::string lead =
      !a.get<AllocationProfile>().samples.empty()
          ? "Allocate less; `gcconv allocations` lists every site."
          : "Allocate less; `dotnet-trace collect --profile gc-verbose` shows what.";
  const Count heaps =
      s.run.collector == kServerGc
          ? std::min(std::max(heap.heaps, settings.number(kCpus).value_or(1)), kMostHeaps)
          : 1;
  const Bytes present = s.allocated.value().value_or(0) / std::max<Count>(s.cycles, 1);
  const Bytes in_all = kForEachHeap * heaps;
  if (!is_mostly_young(a, found) || s.of(CycleKind::kYoung).pauses.mean() > kLittleSurvives ||
      present == 0 || kLeastTimesPresent * (present / heap.heaps) > kForEachHeap ||
      2 * in_all > s.run.heap_max.value_or(kMaxBytes) - heap.most_held)
    return {lead};
  const Option option = gen0_size_option(kForEachHeap);
  return {fmt::format("{} There was a collection for each {} allocated. A larger gen0 makes them "
                      "fewer, for up to {} of memory: {}.{}",
                      lead, size_text(present), size_text(in_all), option.text(),
                      settings.is_users(kGen0BudgetSetting)
                          ? " Remove GCgen0MaxBudget too, which caps it."
                          : ""),
          {option.flag}};
}

// Most of the time in young collections goes to copying what survives.
bool does_leak_survive(const Analyses& a, const Finding& effect) {
  constexpr double kMuchOfAllocationPct = 5;
  const Summary& s = summary_of(a);
  return is_mostly_young(a, effect) &&
         percent_of(s.promoted.value().value_or(0), s.allocated.value().value_or(0)) >=
             kMuchOfAllocationPct;
}

Causes causes_of_pauses() {
  return {{.rule = RuleId::kBlockingGen2, .blames = {Blame::kNoRoom}},
          {.rule = RuleId::kLargeObjects, .blames = {Blame::kLargeObject}},
          {RuleId::kBlockingGen2, nullptr, {Blame::kLargeObject}},
          {RuleId::kFinalizerBacklog, is_much_awaiting_finalizers, {Blame::kOwnWork}}};
}

}  // namespace

std::vector<RuleSpec> pause_rules() {
  return {
      induced_collections_rule(),
      {.id = RuleId::kBlockingGen2,
       .finds = "A gen2 collection that was not induced blocked the program",
       .reads = joined({heap_analyses(), analyses<PauseEvidence>()}),
       .thresholds = joined<Threshold>(
           {thresholds_of_collections(), {kSmallGen2, kAtStartUp, kHighLoad, kFragmented}}),
       .measure = measure_blocking,
       .advise = advice_on_blocking,
       .causes = {{RuleId::kLargeObjects, blocked_for_large_objects},
                  {RuleId::kMemoryLeak, blocked_for_want_of_memory},
                  {RuleId::kHeapTooFull, was_heap_high_by_then},
                  {RuleId::kHugeAllocation}}},
      {.id = RuleId::kLargeObjects,
       .finds = "Allocations in the large or the pinned object heap drive gen2",
       .needs = {Lack::kCauses},
       .reads = analyses<PauseEvidence, AllocationProfile>(),
       .thresholds = {kSeveralForLarge, kMostlyForLarge, kManyForLarge, kGoesOn},
       .measure = measure_large_objects,
       .advise = advice_on_large_objects,
       .causes = {{RuleId::kHeapTooFull}}},
      {.id = RuleId::kAllocationStall,
       .finds = "A thread waited for a background collection before it could allocate",
       .reads = analyses<PauseEvidence>(),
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
          {.reads = heap_analyses(), .advise = advice_on_long_pause, .causes = causes_of_pauses()}),
      tailored(overhead_rule(),
               {.reads = heap_analyses(),
                .advise = advice_on_overhead,
                .causes = joined({causes_of_pauses(),
                                  Causes{{RuleId::kPrematurePromotion, nullptr, {Blame::kOwnWork}},
                                         {RuleId::kMemoryLeak, does_leak_survive}}})}),
  };
}

}  // namespace gcconv::dotnet
