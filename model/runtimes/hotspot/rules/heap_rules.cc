// The rules about how full a JVM's heap is.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/analysis/core/sample_folds.h"
#include "model/records/quantities.h"
#include "model/rules/allocation_sites.h"
#include "model/rules/grading.h"
#include "model/rules/memory_rules.h"
#include "model/rules/pause_rules.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/hints.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/rules/young_size.h"
#include "model/runtimes/hotspot/samples.h"
#include "model/runtimes/hotspot/sizing/replay.h"

namespace gcconv::hotspot {
namespace {

constexpr Threshold kEmptyHeap{
    "heap_after_pct", Past::kUnder, 100.0 / 3,
    "The heap is mostly empty, so it is the allocation that is too large"};

constexpr Threshold kHeapFull{
    "full_pct", Past::kFrom, 80,
    "A warning: with a fifth left, collections come five times as often as in an empty heap"};
constexpr Threshold kFullWhenBusy{"full_pct", Past::kFrom, 65,
                                  "Enough of the heap if pauses take over 10% of the time, and of "
                                  "the old generation if the collector ran out of room"};
constexpr Threshold kFullWhenShort{"full_pct", Past::kFrom, 50,
                                   "Enough of the heap if the collector ran out of room"};
constexpr Threshold kNoRoomLeft{"full_pct", Past::kFrom, 95,
                                "Critical: an OutOfMemoryError is near"};
constexpr Threshold kHalfOfCommitted{
    "live_of_committed_pct", Past::kFrom, 50,
    "Without the limit, less than this clears it, as the limit is no less than what was committed"};
// With this much of its limit committed, the old generation will grow no further.
constexpr double kNearLimitPct = 85;

constexpr Threshold kSeveralSetOff{"humongous_collections", Past::kFrom, 3,
                                   "They set off this many collections"};
constexpr Threshold kOftenSetOff{"humongous_collections_pct", Past::kFrom, 10,
                                 "And this much of all"};
constexpr Threshold kMostlyHumongous{"humongous_pct", Past::kFrom, 50,
                                     "Or they fill this much of the heap"};

constexpr Threshold kManyYoung{"young_collections", Past::kFrom, 10,
                               "The first few promote what start-up keeps"};
constexpr Threshold kMuchPromoted{"promoted_pct", Past::kOver, 20,
                                  "Of what was allocated; most objects should die young"};
constexpr Threshold kLittleKept{"old_after_full_pct", Past::kUnder, 20,
                                "So what was promoted has died"};
constexpr Threshold kPromotedOfKept{"promoted_of_kept_pct", Past::kFrom, 200,
                                    "And most of it is not simply what is kept"};

Advice advice_on_out_of_memory(const Analyses& a, const Finding& /*found*/) {
  const std::optional<Fullest> live = most_live(a);
  Advice advice = larger_heap(a);
  if (live && live->capacity > 0 && !kFullWhenShort.passed_by(live->percent())) {
    advice.text += fmt::format(
        " But no more than {} was live, so first look at the error's stack trace "
        "for one huge allocation.",
        size_text(live->used));
  }
  if (settings_of(a).is_on("HeapDumpOnOutOfMemoryError") != true) {
    advice.text +=
        " With -XX:+HeapDumpOnOutOfMemoryError, the next one shows what filled the heap.";
  }
  return advice;
}

Judgement measure_huge_allocation(Trial& t) {
  const Occurrences<Cycle> retries = t.get<TriggerEvidence>().huge_allocations.failed();
  if (!t.saw("retries_in_empty_heap", retries.count)) return Cleared{};
  const Bytes left = *retries.worst.heap.after;
  if (t.run.heap_max && !t.passes(kEmptyHeap, percent_of(left, *t.run.heap_max))) return Cleared{};
  return finding_on(retries, Severity::kCritical,
                    fmt::format("An allocation found no room even after a full collection that "
                                "left only {} in use, and probably failed.",
                                size_text(left)));
}

// The old generation after a full collection, against the most that it can hold.
std::optional<Fullest> fullest_fixed_old(const Analyses& a) {
  const auto& e = a.get<HeapEvidence>();
  const Run& run = summary_of(a).run;
  if (!has_fixed_generations(run.collector)) return std::nullopt;
  const std::optional<Bytes> young_limit = settings_of(a).number("MaxNewSize");
  if (run.heap_max && young_limit > 0 && young_limit < run.heap_max && e.fullest_heap.used > 0) {
    // A full collection moves all that fits into the old generation.
    const Bytes capacity = *run.heap_max - *young_limit;
    return Fullest{.used = std::min(e.fullest_heap.used, capacity),
                   .capacity = capacity,
                   .event = e.fullest_heap.event};
  }
  const bool cannot_grow =
      e.tight_old_collections >= kTightCollections ||
      (run.heap_max && percent_of(e.fullest_old.heap_committed, *run.heap_max) > kNearLimitPct);
  return cannot_grow && e.fullest_old.used > 0 ? std::optional(e.fullest_old) : std::nullopt;
}

bool is_old_the_fuller(const Analyses& a) {
  const std::optional<Fullest> old = fullest_fixed_old(a);
  return old && old->percent() > most_live(a)->percent();
}

Judgement measure_fullness(Trial& t) {
  const Analyses& a = t.analyses;
  const std::optional<Fullest> heap = most_live(a);
  if (!heap) return Undecided{Lack::kLiveSet};
  if (heap->capacity == 0 && !fullest_fixed_old(a)) {
    const std::optional<Bytes> committed = t.summary.heap_committed_max;
    if (committed && !t.passes(kHalfOfCommitted, percent_of(heap->used, *committed)))
      return Cleared{};
    return Undecided{Lack::kHeapLimit, how_to_get_heap_limit(a)};
  }

  const bool is_old = is_old_the_fuller(a);
  const Fullest fullest = is_old ? *fullest_fixed_old(a) : *heap;
  const bool is_busy =
      !is_old && kHighOverhead.passed_by(worst_overhead_pct(t.summary).value_or(0));
  const Threshold& too_full = ran_out_of_room(a) ? (is_old ? kFullWhenBusy : kFullWhenShort)
                              : is_busy          ? kFullWhenBusy
                                                 : kHeapFull;
  t.note("used_bytes", fullest.used);
  t.note("capacity_bytes", fullest.capacity);
  if (!t.passes(too_full, fullest.percent())) return Cleared{};
  return Finding{.severity = t.passes(kNoRoomLeft, fullest.percent()) ? Severity::kCritical
                                                                      : Severity::kWarning,
                 .message = fmt::format(
                     "The {} was {:.0f}% full after it was collected ({} of {}).",
                     is_old ? "old generation" : "heap", std::min<double>(fullest.percent(), 100),
                     size_text(fullest.used), size_text(fullest.capacity)),
                 .worst = fullest.event};
}

Advice advice_on_fullness(const Analyses& a, const Finding& /*found*/) {
  const std::optional<Bytes> limit = summary_of(a).run.heap_max;
  const Bytes old = fullest_fixed_old(a).value_or(Fullest()).capacity;
  if (!is_old_the_fuller(a) || !limit || old > *limit / 2 ||
      most_live(a)->used > *limit / kYoungPart)
    return larger_heap(a, "The heap is too small for what the program keeps.");
  const Flag flag = heap_option("-Xmn", rounded_up(static_cast<double>(*limit) / kYoungPart));
  return {fmt::format("The heap is large enough, but the young generation takes {} of its {}. Use "
                      "{}, the usual third.",
                      size_text(*limit - old), size_text(*limit), flag.text()),
          {flag}};
}

double humongous_pct(const Analyses& a) {
  const Fullest& most = a.get<HeapEvidence>().most_humongous;
  return percent_of(most.used, summary_of(a).run.heap_max.value_or(most.capacity));
}

// In a heap that is nearly full, each one starts a marking, however few there are.
bool are_humongous_few(const Analyses& a, const Finding& effect) {
  constexpr double kFewPct = 25;
  return humongous_pct(a) < kFewPct && was_heap_high_by_then(a, effect);
}

// By the header, or else by the number of humongous regions and what they held.
std::optional<Bytes> known_region_size(const Analyses& a) {
  if (const std::optional<Bytes> stated = settings_of(a).number("G1HeapRegionSize"); stated > 0)
    return stated;
  const double regions =
      a.get<SampleFolds>().value_of(SampleName("g1_humongous_regions")).value_or(0);
  const auto held = static_cast<double>(a.get<HeapEvidence>().most_humongous.used);
  if (regions < 1 || held < regions * kMiB) return std::nullopt;
  return std::bit_ceil(static_cast<std::uint64_t>(held / regions));
}

Judgement measure_humongous(Trial& t) {
  const Summary& s = t.summary;
  const Occurrences<Cycle>& set_off = t.get<TriggerEvidence>().humongous;
  const Fullest& most = t.get<HeapEvidence>().most_humongous;
  Finding finding;
  if (t.passes(kSeveralSetOff, set_off.count) &&
      t.passes(kOftenSetOff, percent_of(set_off.count, std::max(s.pauses.count, s.cycles)))) {
    finding = finding_on(set_off, grade_collections(t, set_off),
                         fmt::format("Humongous allocations set off {} of {}.", set_off.count,
                                     count_text(s.cycles, "collection")));
  } else if (most.used > 0 && t.passes(kMostlyHumongous, humongous_pct(t.analyses))) {
    finding = {Severity::kWarning,
               fmt::format("Humongous objects took {}, {} of the heap.", size_text(most.used),
                           percent_text(humongous_pct(t.analyses))),
               most.event};
  } else {
    return Cleared{};
  }
  const Bytes region = known_region_size(t.analyses).value_or(kMiB);
  name_large_sites(finding, t.analyses, std::max(region, kMiB) / 2);
  return finding;
}

// The log does not give the objects' sizes, so this takes a large step. G1 works badly with few
// regions. By default it aims at 2,048: up to JDK 11 in a heap between -Xms and -Xmx, rounded down,
// and by JDK 17 in the largest heap, rounded up. Where the size is unknown, this goes by the
// second.
Advice larger_regions(const Analyses& a, const Finding& /*found*/) {
  constexpr Bytes kLargestByDefault = 32 * kMiB;
  constexpr Bytes kLargestFromJdk18 = 512 * kMiB;
  constexpr Bytes kFewestRegions = 32;
  constexpr Bytes kDefaultRegions = 2048;
  constexpr Bytes kLargeStep = 8;
  constexpr Count kEnoughSteps = 10;
  const Summary& s = summary_of(a);
  const auto heap =
      static_cast<std::uint64_t>(s.run.heap_max.value_or(s.heap_committed_max.value_or(0)));
  const std::optional<Bytes> known = known_region_size(a);
  const Bytes region = known.value_or(std::clamp(
      static_cast<Bytes>(std::bit_ceil(heap / kDefaultRegions)), kMiB, kLargestByDefault));
  const auto most_in_heap = static_cast<Bytes>(std::bit_floor(heap / kFewestRegions));
  const Bytes larger =
      std::min({kLargeStep * region, most_in_heap,
                is_at_least(Jdk::kLargeRegions, s.run) ? kLargestFromJdk18 : kLargestByDefault});
  // Objects of one size make the humongous regions grow by multiples of that.
  const Bytes least_step = a.get<HeapEvidence>().humongous_step;
  if (least_step >= larger && a.get<HeapEvidence>().humongous_steps >= kEnoughSteps) {
    return {
        fmt::format("They come in steps of {}, so each is probably too large for any region of "
                    "this heap. Allocate them in smaller pieces, or reuse them.",
                    size_text(least_step))};
  }
  if (larger <= region) {
    return {
        fmt::format("An object of half a region or more is humongous, and {}. Allocate those "
                    "objects in smaller pieces, or reuse them.",
                    region < most_in_heap ? "only JDK 18 and later take regions over 32 MiB"
                                          : "this heap cannot have larger regions")};
  }
  const Flag flag = size_option("G1HeapRegionSize", larger);
  return {fmt::format("An object of half a region or more is humongous{}. With {}, those under {} "
                      "are ordinary{}. Allocate larger ones in pieces, or reuse them.",
                      known ? fmt::format(", which is {} here", size_text(region / 2)) : "",
                      flag.text(), size_text(larger / 2),
                      known ? ""
                            : "; the input does not show the regions' size, so keep a larger one "
                              "that is set already"),
          {flag}};
}

const Fullest& after_full_collection(const Analyses& a) {
  const auto& e = a.get<HeapEvidence>();
  return e.fullest_old.used > 0 && summary_of(a).run.collector != kG1 ? e.fullest_old
                                                                      : e.fullest_heap;
}

Judgement measure_promotion(Trial& t) {
  if (!t.run.collector.known())
    return Undecided{Lack::kGenerations, how_to_get_promotion(t.analyses)};
  if (!t.passes(kManyYoung, t.summary.of(CycleKind::kYoung).cycles))
    return Undecided{Lack::kCollections};
  const std::optional<Bytes> promoted = t.summary.promoted.value();
  const std::optional<Bytes> allocated = t.summary.allocated.value();
  if (!promoted || !allocated)
    return Undecided{Lack::kGenerations, how_to_get_promotion(t.analyses)};
  if (!t.passes(kMuchPromoted, percent_of(*promoted, *allocated))) return Cleared{};
  const Fullest& kept = after_full_collection(t.analyses);
  if (kept.used == 0) return Undecided{Lack::kFullCollection};
  if (!t.passes(kLittleKept, kept.percent()) ||
      !t.passes(kPromotedOfKept, percent_of(*promoted, kept.used)))
    return Cleared{};
  // It costs nothing unless the old generation had to be collected for it, or pauses add up.
  const auto& triggers = t.get<TriggerEvidence>();
  const bool did_harm = triggers.full_for_room() + t.summary.of(CycleKind::kOld).cycles > 0 ||
                        kSomeOverhead.passed_by(worst_overhead_pct(t.summary).value_or(0));
  return Finding{
      .severity = did_harm ? Severity::kWarning : Severity::kNote,
      .message = fmt::format(
          "{} of what was allocated got promoted, yet at most {} survived a full collection.",
          percent_text(percent_of(*promoted, *allocated)), size_text(kept.used)),
      .worst = kept.event};
}

Advice larger_young_generation(const Analyses& a, const Finding& /*found*/) {
  constexpr std::string_view kLead = "Objects outlive the young generation and then die.";
  constexpr double kTimesPresent = 4;
  constexpr Bytes kOldTimesLive = 3;
  constexpr double kWorthShrinkingPct = 150;
  const std::optional<Bytes> young = a.get<HeapEvidence>().young_committed_max;
  const std::optional<Bytes> limit = summary_of(a).run.heap_max;
  if (const std::optional<Advice> keep = keep_small_young_generation(a))
    return {fmt::format("{} {}", kLead, keep->text)};
  if (summary_of(a).run.collector == kG1)
    return larger_heap(a, fmt::format("{} G1 sizes it as a share of the heap.", kLead));
  if (!young || !limit) return {fmt::format("{} Enlarge it with -Xmn.", kLead)};

  const Bytes for_old =
      std::max(*limit / kYoungPart, kOldTimesLive * after_full_collection(a).used);
  const Bytes larger = std::min(rounded_up(kTimesPresent * static_cast<double>(*young)),
                                in_whole_mib(*limit - for_old));
  if (percent_of(larger, *young) < kWorthShrinkingPct) return larger_heap(a, kLead);
  const Flag flag = heap_option("-Xmn", larger);
  Advice advice{
      fmt::format("{} Use {}, up from {}; that leaves the old generation room for what is live.",
                  kLead, flag.text(), size_text(*young)),
      {flag}};
  // The young generation starts within the initial heap.
  if (settings_of(a).number("InitialHeapSize").value_or(0) < in_whole_mib(*limit))
    advice.flags.push_back(heap_option("-Xms", in_whole_mib(*limit)));
  return advice;
}

}  // namespace

std::vector<RuleSpec> heap_rules() {
  const std::vector<Collector> all_but_epsilon{kSerial, kParallel, kCms, kG1, kZgc, kShenandoah};
  return {
      tailored(out_of_memory_rule({.was_short_of_room = ran_out_of_room}),
               {.reads = room_analyses(),
                .advise = advice_on_out_of_memory,
                .causes = causes_of_no_room({{RuleId::kGcLockerRetries}})}),
      {.id = RuleId::kHugeAllocation,
       .finds = "Two full collections came at once in a heap that was mostly empty, as before one "
                "array fails, and no such array came after them. Critical",
       .reads = analyses<TriggerEvidence>(),
       .thresholds = {kEmptyHeap},
       .measure = measure_huge_allocation,
       .advise = saying("One array is nearly as large as the heap, or larger. The stack trace of "
                        "its OutOfMemoryError shows which; allocate it in pieces. The log does not "
                        "give its size, so it cannot tell what heap would hold it.")},
      {.id = RuleId::kHeapTooFull,
       .finds = "The heap, or a fixed old generation, was full after it was collected. Without the "
                "limit in the input, the space must have shown that it cannot grow",
       .collectors = all_but_epsilon,
       .reads = room_analyses(),
       .thresholds = {kHeapFull, kFullWhenBusy, kFullWhenShort, kNoRoomLeft, kHalfOfCommitted},
       .measure = measure_fullness,
       .advise = advice_on_fullness,
       .causes = {{RuleId::kSoftReferences}, {RuleId::kMemoryLeak}, {RuleId::kDefaultHeapSize}}},
      {.id = RuleId::kHumongousAllocation,
       .finds = "Objects of half a region or more set off collections, or fill the "
                "heap, which is a warning",
       .collectors = {kG1},
       .reads = analyses<TriggerEvidence, HeapEvidence, Settings, AllocationProfile>(),
       .thresholds = joined<Threshold>(
           {{kSeveralSetOff, kOftenSetOff, kMostlyHumongous}, thresholds_of_collections()}),
       .measure = measure_humongous,
       .advise = larger_regions,
       .causes = {{RuleId::kHeapTooFull, are_humongous_few}}},
      {.id = RuleId::kPrematurePromotion,
       .finds = "Much is promoted, and then dies in the old generation. A warning, or a note if "
                "that set off no collection and pauses took under 5%",
       .collectors = {kSerial, kParallel, kCms, kG1},
       .reads = room_analyses(),
       .thresholds = {kManyYoung, kMuchPromoted, kLittleKept, kPromotedOfKept},
       .measure = measure_promotion,
       .advise = larger_young_generation,
       .causes = {{RuleId::kSoftReferences}, {RuleId::kFixedYoungSize}}},
  };
}

}  // namespace gcconv::hotspot
