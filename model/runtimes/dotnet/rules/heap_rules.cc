// The rules about what fills a .NET heap.
#include <fmt/format.h>

#include "model/analysis/pauses/requested_cycles.h"
#include "model/analysis/process/process_use.h"
#include "model/records/quantities.h"
#include "model/rules/grading.h"
#include "model/rules/memory_rules.h"
#include "model/runtimes/dotnet/evidence.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/dotnet/rules/options.h"
#include "model/runtimes/dotnet/rules/rules.h"
#include "model/runtimes/dotnet/rules/sizing.h"

namespace gcconv::dotnet {
namespace {

constexpr Threshold kEndsThere{
    "trace_goes_on_s", Past::kUnder, 1,
    "The last such collection freed under 5%, and the trace ends this soon after"};

constexpr Threshold kNearHardLimit{"live_pct", Past::kFrom, 75,
                                   "A warning: of the hard limit, this much was live"};
constexpr Threshold kFullWhenShort{
    "live_pct", Past::kFrom, 50,
    "Enough if the GC came to its last resort. Without the limit, it is of what was committed"};
constexpr Threshold kAtHardLimit{"live_pct", Past::kFrom, 90,
                                 "Critical: an OutOfMemoryException is near"};

constexpr Threshold kLongBacklog{"backlog_s", Past::kFrom, 5,
                                 "The queue was never empty for this long"};
constexpr Threshold kOftenAddedTo{"backlog_collections", Past::kFrom, 3,
                                  "Through this many collections"};
constexpr Threshold kManyQueued{"queued_objects", Past::kFrom, 1000,
                                "Which queued this many objects"};

constexpr Threshold kSeveralOfGen2{"gen2_collections", Past::kFrom, 3, "That were not induced"};
constexpr Threshold kMuchPromoted{"promoted_pct", Past::kOver, 5,
                                  "Of what was allocated, this much reached gen2"};
constexpr Threshold kPromotedOfLive{"promoted_of_live_pct", Past::kFrom, 200,
                                    "So half of that or more has died there"};

constexpr Threshold kManyTimesNeed{"committed_of_need_pct", Past::kFrom, 250,
                                   "Of what it would commit under DATAS"};
constexpr Threshold kWorthSaving{"to_save_bytes", Past::kFrom, 128 * kMiB,
                                 "And this much could be saved"};

constexpr Threshold kSeveralPinned{"pinned_collections", Past::kFrom, 3,
                                   "There are this many such collections"};
constexpr Threshold kOftenPinned{"pinned_collections_pct", Past::kFrom, 25,
                                 "And they are this much of all"};

// A limit above the container's memory would trade an exception for being killed. So there is a
// flag only where the limit was set by hand.
Advice higher_limit(const Analyses& a, const Finding& /*found*/) {
  constexpr std::string_view kOrKeepLess =
      "Or find what fills the heap with `dotnet-gcdump collect`.";
  const auto& settings = a.get<RunSettings>();
  const Bytes limit = safe_hard_limit(a);
  const Option option = hard_limit_option(limit);
  const std::string container = size_text(container_for(limit));
  if (settings.is_users(kHardLimitSetting)) {
    return {fmt::format("Raise the hard limit to {}, in a container of {} or more: {}. {}",
                        size_text(limit), container, option.text(), kOrKeepLess),
            {option.flag}};
  }
  if (const std::optional<Bytes> present = settings.number(kContainerMemory)) {
    return {fmt::format("Raise the container's limit from {} to {}, of which the GC takes {}%. {}",
                        size_text(*present), container, kLimitOfContainerPct, kOrKeepLess)};
  }
  if (has_rundown(a))
    return {fmt::format("The heap has no limit of its own, so give the machine more memory. {}",
                        kOrKeepLess)};
  return {
      fmt::format("Give it a container of {} or more. If a hard limit is set, which this trace "
                  "does not show, raise that with {}. {}",
                  container, option.text(), kOrKeepLess)};
}

// ---- out-of-memory

bool was_heap_full(const Analyses& a) {
  return a.get<HeapEvidence>().last_resort.count > 0 || is_without(Lack::kCauses, summary_of(a));
}

Judgement measure_exception_in_roomy_heap(Trial& t) {
  const std::optional<Occasion>& thrown = first_marker(MarkerKind::kOutOfMemory, t.analyses);
  if (!t.saw("out_of_memory_errors", thrown ? 1 : 0) || was_heap_full(t.analyses)) return Cleared{};
  // It died of that, and took the end of its trace with it.
  if (t.get<ProcessUse>().exit_signal) return Cleared{};
  return Finding{.message =
                     "The program got an OutOfMemoryException, but no collection was short of "
                     "room, so the heap was not full.",
                 .worst = *thrown,
                 .can_be_a_cause = false};
}

// Without exception events, a death still shows by the collection that comes just before it.
Judgement measure_last_resort(Trial& t) {
  const auto& e = t.get<HeapEvidence>();
  if (!t.saw("last_resort_collections", e.last_resort.count))
    return has_rundown(t.analyses) || t.run.format != kNettrace ? Judgement(Cleared{})
                                                                : Undecided{Lack::kEndOfProcess};
  if (!e.failed_at ||
      !t.passes(kEndsThere, t.run.last.elapsed.value_or(*e.failed_at) - *e.failed_at) ||
      has_rundown(t.analyses))
    return Undecided{Lack::kExceptions};
  Finding finding =
      finding_on(e.last_resort, Severity::kCritical,
                 fmt::format("An allocation found no room {}, and the GC compacted the whole heap "
                             "as its last resort. That did not make room and the trace ends there, "
                             "so the program probably got an OutOfMemoryException.",
                             count_text(e.last_resort.count, "time")));
  finding.can_be_a_cause = false;
  return finding;
}

// ---- huge-allocation

Judgement measure_huge_allocation(Trial& t) {
  const auto& e = t.get<HeapEvidence>();
  if (!t.saw("last_resort_collections", e.last_resort.count) || !e.met_huge_allocation(t.run))
    return Cleared{};
  t.passes(kMostlyEmpty, percent_of(*e.most_live, *t.run.heap_max));
  return finding_on(
      e.last_resort, Severity::kWarning,
      fmt::format("A large object found no room {}, with only {} live under a hard limit of {}.",
                  count_text(e.last_resort.count, "time"), size_text(*e.most_live),
                  size_text(*t.run.heap_max)));
}

// ---- heap-too-full

Judgement measure_fullness(Trial& t) {
  const auto& e = t.get<HeapEvidence>();
  const bool was_short = t.saw("last_resort_collections", e.last_resort.count);
  const Occupancy& at_worst = e.last_resort.worst.heap;
  const std::optional<Bytes> limit = t.run.heap_max || !was_short   ? t.run.heap_max
                                     : t.summary.heap_committed_max ? t.summary.heap_committed_max
                                                                    : at_worst.before;
  if (!limit) {
    if (has_rundown(t.analyses)) return Cleared{};
    return Undecided{Lack::kHeapLimit};
  }
  const Threshold& too_full = was_short ? kFullWhenShort : kNearHardLimit;
  if (!t.passes(too_full, percent_of(e.most_live.value_or(e.most_held), *limit))) return Cleared{};
  if (!e.most_live) return Undecided{Lack::kLiveSet};
  const double full_pct = percent_of(*e.most_live, *limit);
  std::string message =
      t.run.heap_max ? fmt::format("{} was live, {:.0f}% of the hard limit of {}.",
                                   size_text(*e.most_live), full_pct, size_text(*limit))
                     : fmt::format("{} was live, in a heap that could not grow past about {}.",
                                   size_text(*e.most_live), size_text(*limit));
  if (was_short)
    message += fmt::format(" The GC compacted the whole heap as its last resort {}.",
                           how_often(e.last_resort));
  return Finding{t.passes(kAtHardLimit, full_pct) ? Severity::kCritical : Severity::kWarning,
                 message, e.at_most_live};
}

// ---- finalizer-backlog

Judgement measure_finalizers(Trial& t) {
  const auto& e = t.get<FinalizerEvidence>();
  if (!e.is_recorded) return Undecided{Lack::kCollections};
  const auto is_backlog = [&](const FinalizerEvidence::Backlog& backlog) {
    return t.passes(kLongBacklog, backlog.length) && t.passes(kOftenAddedTo, backlog.collections) &&
           t.passes(kManyQueued, backlog.objects);
  };
  const bool lasts = is_backlog(e.open);
  if (!lasts && !is_backlog(e.longest)) return Cleared{};
  const FinalizerEvidence::Backlog& backlog = lasts ? e.open : e.longest;
  return Finding{
      .severity = lasts ? Severity::kWarning : Severity::kNote,
      .message = fmt::format(
          "The finalizer thread did not get through its queue for {}, while collections added {} "
          "that keep {}.{}",
          span_text(backlog.length), count_text(backlog.objects, "object"),
          size_text(backlog.bytes),
          lasts ? " It had not caught up by the last collection." : " It then caught up."),
      .worst = backlog.first,
      .count = backlog.collections,
      .will_run_out = lasts};
}

// ---- premature-promotion

Judgement measure_promotion(Trial& t) {
  const auto& e = t.get<HeapEvidence>();
  const std::optional<Bytes> promoted = t.summary.promoted.value();
  const std::optional<Bytes> allocated = t.summary.allocated.value();
  if (!promoted || !allocated) return Undecided{Lack::kGenerations};
  if (!t.passes(kMuchPromoted, percent_of(*promoted, *allocated)) ||
      !t.passes(kSeveralOfGen2, e.collections_of_gen2) || !e.most_live ||
      !t.passes(kPromotedOfLive, percent_of(*promoted, *e.most_live)))
    return Cleared{};
  return Finding{
      Severity::kNote,
      fmt::format("{} of what was allocated reached gen2, {} in all, and most died there: no more "
                  "than {} was live. That took {}.",
                  percent_text(percent_of(*promoted, *allocated)), size_text(*promoted),
                  size_text(*e.most_live), count_text(e.collections_of_gen2, "gen2 collection")),
      e.at_most_live};
}

bool are_most_cycles_induced(const Analyses& a, const Finding& /*effect*/) {
  return 2 * a.get<RequestedCycles>().all.count > summary_of(a).cycles;
}

// ---- heap-oversized

Judgement measure_oversize(Trial& t) {
  const auto& settings = t.get<RunSettings>();
  const std::optional<Bytes> most =
      t.summary.heap_committed_max ? t.summary.heap_committed_max : t.summary.heap_before_max;
  if (!most) return Undecided{Lack::kSizes};
  const Bytes need = committed_under_datas(t.analyses);
  if (!t.passes(kManyTimesNeed, percent_of(*most, need)) || !t.passes(kWorthSaving, *most - need) ||
      settings.is_on(kDatasSetting) == true || settings.is_users(kGen0SizeSetting) ||
      t.summary.goal.aim == Aim::kThroughput)
    return Cleared{};
  return Finding{
      .severity = t.summary.goal.aim == Aim::kFootprint ? Severity::kWarning : Severity::kNote,
      .message = fmt::format("Server GC took up to {}, though collections left no more than {}.",
                             size_text(*most), size_text(t.get<HeapEvidence>().most_held)),
      .worst = {.start = t.run.first},
      .can_be_a_cause = false};
}

Advice advice_on_oversize(const Analyses& a, const Finding& /*found*/) {
  constexpr int kFirstWithDatas = 8;
  constexpr std::string_view kLead =
      "It spends memory to collect less often, which is fine if there is enough.";
  if (a.get<RunSettings>().find(kDatasSetting) == nullptr &&
      !(major_version(summary_of(a).run) >= kFirstWithDatas)) {
    const Option option = workstation_option();
    return {fmt::format("{} Workstation GC, which collects on one thread, takes far less: {}.",
                        kLead, option.text()),
            {option.flag}};
  }
  const Option option = datas_option();
  return {fmt::format("{} DATAS would fit it to about {} or less: {}.", kLead,
                      size_text(committed_under_datas(a)), option.text()),
          {option.flag}};
}

// ---- pinning

Judgement measure_pinning(Trial& t) {
  const auto& e = t.get<HeapEvidence>();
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

}  // namespace

std::vector<AddAnalysis> heap_analyses() {
  return analyses<HeapEvidence, FinalizerEvidence, RunSettings>();
}

bool is_much_awaiting_finalizers(const Analyses& a, const Finding& /*effect*/) {
  return percent_of(a.get<FinalizerEvidence>().longest.bytes, a.get<HeapEvidence>().most_held) >=
         kMuchOfHeapPct;
}

std::vector<RuleSpec> heap_rules() {
  const Cause finalizers{RuleId::kFinalizerBacklog, is_much_awaiting_finalizers};
  const Causes of_death{
      {RuleId::kHugeAllocation}, finalizers, leak_as_cause(), full_heap_as_cause()};
  return {
      {.id = RuleId::kOutOfMemory,
       .finds = "The program got an OutOfMemoryException, but no collection was short of room. A "
                "warning",
       .reads = analyses<HeapEvidence, FirstMarkers>(),
       .measure = measure_exception_in_roomy_heap,
       .advise = saying("Read the exception's stack. It also comes from one allocation that could "
                        "never fit, from native memory, and from libraries such as GDI+.")},
      tailored(out_of_memory_rule(),
               {.reads = heap_analyses(), .advise = higher_limit, .causes = of_death}),
      {.id = RuleId::kOutOfMemory,
       .finds =
           "With no exception on record, the trace breaks off after the GC's last resort. Critical",
       .reads = heap_analyses(),
       .thresholds = {kEndsThere},
       .measure = measure_last_resort,
       .advise = higher_limit,
       .causes = of_death},
      {.id = RuleId::kFinalizerBacklog,
       .finds = "The finalizer thread does not empty its queue, while collections add to it. A "
                "warning, or a note if it caught up",
       .reads = analyses<FinalizerEvidence>(),
       .thresholds = {kLongBacklog, kOftenAddedTo, kManyQueued},
       .measure = measure_finalizers,
       .advise =
           saying("Those objects stay until their finalizers have run, so no heap size cures this. "
                  "Dispose of them, which should call GC.SuppressFinalize. `dotnet-stack report -p "
                  "PID` shows the finalizer that is slow or blocked.")},
      tailored(memory_leak_rule(),
               {.reads = heap_analyses(),
                .advise = saying("Take two dumps some minutes apart (`dotnet-gcdump collect`), and "
                                 "look for the types that grew."),
                .causes = {finalizers}}),
      tailored(rising_heap_rule(), {.reads = heap_analyses(), .causes = {finalizers}}),
      {.id = RuleId::kHugeAllocation,
       .finds = "A large object brought the GC to its last resort, in a heap that was mostly "
                "empty. A warning",
       .reads = analyses<HeapEvidence>(),
       .thresholds = {kMostlyEmpty},
       .measure = measure_huge_allocation,
       .advise =
           saying("One array is nearly as large as the heap, or larger; allocate it in pieces. The "
                  "trace does not give its size, so it cannot tell what limit would hold it.")},
      {.id = RuleId::kHeapTooFull,
       .finds = "What is live nears the hard limit, which in a container is 75% of its memory",
       .reads = heap_analyses(),
       .thresholds = {kNearHardLimit, kFullWhenShort, kAtHardLimit},
       .measure = measure_fullness,
       .advise = higher_limit,
       .causes = {finalizers, {RuleId::kMemoryLeak}}},
      {.id = RuleId::kPinning,
       .finds = "Pinned objects keep gen0 large and mostly empty. A warning",
       .reads = analyses<HeapEvidence>(),
       .thresholds = {kMostlyFree, kMuchFree, kSeveralPinned, kOftenPinned},
       .measure = measure_pinning,
       .advise = saying("Pin for less time, or reuse long-lived buffers; from .NET 5, "
                        "GC.AllocateArray(n, pinned: true) keeps them out of gen0.")},
      {.id = RuleId::kPrematurePromotion,
       .finds = "Much of what is allocated reaches gen2, and dies there. A note",
       .reads = joined({heap_analyses(), analyses<RequestedCycles>()}),
       .thresholds = {kMuchPromoted, kSeveralOfGen2, kPromotedOfLive},
       .measure = measure_promotion,
       // A larger gen0 made the slowest requests four times as slow in the lab, and saved little.
       .advise = saying("Objects outlive two collections and little more, as in a queue or a cache "
                        "that turns over, and each is copied twice. Keep fewer of them, keep them "
                        "for less time, or reuse them."),
       .causes = {finalizers,
                  {RuleId::kExplicitGc, are_most_cycles_induced},
                  {RuleId::kHeapTooFull}}},
      {.id = RuleId::kHeapOversized,
       .finds = "Server GC without DATAS takes far more memory than the program needs. A note, or "
                "a warning if the goal is footprint",
       .collectors = {kServerGc},
       .reads = heap_analyses(),
       .thresholds = {kManyTimesNeed, kWorthSaving},
       .measure = measure_oversize,
       .advise = advice_on_oversize},
  };
}

}  // namespace gcconv::dotnet
