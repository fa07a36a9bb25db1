// The rules about a JVM's long pauses, and where their time went.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/records/quantities.h"
#include "model/rules/causes.h"
#include "model/rules/grading.h"
#include "model/rules/pause_rules.h"
#include "model/runtimes/hotspot/evidence/stop_evidence.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/rules/young_size.h"

namespace gcconv::hotspot {
namespace {

std::optional<Work> ruling_work(const LongPause& longest) {
  const std::optional<RulingPhase> ruling = ruling_phase(longest.pause, kProfile);
  return ruling ? std::optional(ruling->work) : std::nullopt;
}

// The longest ordinary pause, if that is over the limit.
const LongPause* long_ordinary_pause(const Analyses& a) {
  const std::vector<LongPause>& longest = a.get<BlamedPauses>().longest(Blame::kOwnWork);
  return !longest.empty() && longest.front().pause.duration > long_pause_limit(summary_of(a))
             ? &longest.front()
             : nullptr;
}

// Advice.

bool processes_references_on_one_thread(const Analyses& a) {
  const Run& run = summary_of(a).run;
  if (run.collector == kSerial || settings_of(a).number("ParallelGCThreads") == 1) return false;
  if (const std::optional<bool> on = settings_of(a).is_on("ParallelRefProcEnabled")) return !*on;
  return run.collector == kCms ||
         is_before(run.collector == kG1 ? Jdk::kParallelReferencesInG1 : Jdk::kParallelReferences,
                   run);
}

Advice advice_on_phase(const Analyses& a, const Finding& found) {
  const Work work = *ruling_work(*found.pause);
  if (work == Work::kCopying) return smaller_young_generation(a, found);
  if (work == Work::kReferences && processes_references_on_one_thread(a)) {
    const Flag flag = turned_on("ParallelRefProcEnabled");
    return {fmt::format("One thread processes them; {} has all GC threads do it. {}", flag.text(),
                        advice_on_work(work)),
            {flag}};
  }
  if (work == Work::kRescan && settings_of(a).is_on("CMSScavengeBeforeRemark") != true) {
    const Flag flag = turned_on("CMSScavengeBeforeRemark");
    return {fmt::format("The remark goes over the whole young generation. {} empties that first.",
                        flag.text()),
            {flag}};
  }
  return {std::string(advice_on_work(work))};
}

Advice advice_on_long_pause(const Analyses& a, const Finding& found) {
  const LongPause& longest = *found.pause;
  const Run& run = summary_of(a).run;
  if (longest.pause.kind == CycleKind::kFull && has_routine_full_collections(run.collector)) {
    const Advice to_g1 = is_before(Jdk::kNoPermGen, run) || a.get<TriggerEvidence>().has_permgen
                             ? Advice()
                             : switch_to_g1(run);
    return {fmt::format("{} stops the program to collect the old generation, for longer the more "
                        "is live. For a batch job that may not matter; give --goal throughput. If "
                        "it does, use G1{}{}.",
                        run.collector->name, to_g1.text.empty() ? "" : ": ", to_g1.text),
            to_g1.flags};
  }
  if (longest.pause.kind == CycleKind::kYoung && survived_much(longest))
    return smaller_young_generation(a, found);
  if (longest.pause.kind == CycleKind::kYoung || longest.pause.kind == CycleKind::kMixed) {
    if (std::optional<Advice> advice = lower_pause_goal(a, longest)) return *advice;
  }
  if (!longest.pause.cpu)
    return {
        "The input does not show what took the time, nor whether the GC threads got a CPU, so no "
        "option is offered."};
  return {
      "Neither one phase nor the amount that survived accounts for it, as far as the input shows, "
      "so no option is offered."};
}

// Ordinary collections come less often with a larger young generation.
Advice fewer_collections(const Analyses& a) {
  constexpr std::string_view kLead =
      "Collections come too often. Allocate less, or give them more room.";
  constexpr Bytes kSmallYoungPart = 5;  // of the heap
  constexpr double kTimesCommitted = 4;
  const Summary& s = summary_of(a);
  const std::optional<Bytes> limit = s.run.heap_max;
  if (!limit || !s.heap_committed_max) return larger_heap(a, kLead);
  const std::optional<Bytes> young = a.get<HeapEvidence>().young_committed_max;
  const bool has_small_young = has_fixed_generations(s.run.collector) && young &&
                               *young < *s.heap_committed_max / kSmallYoungPart;
  if (has_small_young) {
    // The old generation keeps its size.
    const Bytes larger = rounded_up(static_cast<double>(*s.heap_committed_max) / 2);
    const Bytes heap = rounded_up(static_cast<double>(*s.heap_committed_max - *young + larger));
    Flags flags{heap_option("-Xmn", larger), heap_option("-Xms", heap)};
    if (heap > *limit) flags.push_back(heap_option("-Xmx", heap));
    if (heap <= most_heap(a).value_or(kMaxBytes)) {
      return {
          fmt::format("{} The young generation is only {}; {} makes it about a third of the heap.",
                      kLead, size_text(*young), flags_text(flags)),
          flags};
    }
  }
  std::optional<Bytes> wanted =
      std::min(rounded_up(kTimesCommitted * static_cast<double>(*s.heap_committed_max)),
               in_whole_mib(*limit));
  if (const std::optional<SizedHeap> sized = sized_heap(a))
    wanted = sized->best.relief ? std::optional(sized->best.relief->heap) : std::nullopt;
  if (*s.heap_committed_max <= *limit / 2 && wanted && *wanted <= *limit) {
    const Flag flag = heap_option("-Xms", *wanted);
    return {fmt::format("{} The JVM committed only {} of its {}; {} has it use more.", kLead,
                        size_text(*s.heap_committed_max), size_text(*limit), flag.text()),
            {flag}};
  }
  Advice advice = larger_heap(a, kLead);
  // Serial and CMS grow the young generation only in a full collection.
  const bool grows_late =
      s.run.collector == kSerial || s.run.collector == kCms || *s.heap_committed_max <= *limit / 2;
  if (!advice.flags.empty() && grows_late) {
    Flag initial = advice.flags.front();
    initial.name = "-Xms";
    advice.flags.push_back(initial);
  }
  return advice;
}

bool is_mostly_an_earlier_pause(const Summary& s) {
  return s.run.pause_overhang.at_start > s.pause_total().value_or(Nanos{});
}

Advice advice_on_overhead(const Analyses& a, const Finding& /*found*/) {
  const Summary& s = summary_of(a);
  if (is_mostly_an_earlier_pause(s)) {
    return {
        fmt::format("Most of that is {} of one pause that began before the time window. Start the "
                    "window earlier to see its cause.",
                    span_text(s.run.pause_overhang.at_start))};
  }
  // More room would undo the cure for a pause that is long from copying.
  const LongPause* longest = long_ordinary_pause(a);
  if (longest != nullptr && longest->pause.kind == CycleKind::kYoung &&
      (ruling_work(*longest) ? ruling_work(*longest) == Work::kCopying : survived_much(*longest))) {
    return {
        "Much survives each collection, and a larger young generation would lengthen pauses that "
        "are too long already. Keep less across collections."};
  }
  return keep_small_young_generation(a).value_or(fewer_collections(a));
}

// Causes.

template <Work Kind>
bool is_ruled_by(const Analyses& /*a*/, const Finding& effect) {
  return ruling_work(*effect.pause) == Kind;
}

// Under Serial and Parallel a full collection is routine, and as long however full the heap is.
bool was_full_for_want_of_room(const Analyses& a, const Finding& effect) {
  return (!has_routine_full_collections(summary_of(a).run.collector) || ran_out_of_room(a)) &&
         was_heap_high_by_then(a, effect);
}

// A pause that is long for one phase is as long in a larger heap.
bool are_all_long_for_a_phase(const Analyses& a, const Finding& /*effect*/) {
  const Summary& s = summary_of(a);
  const LongPause* longest = long_ordinary_pause(a);
  return longest != nullptr && s.pauses.mean() > long_pause_limit(s) &&
         ruling_work(*longest).value_or(Work::kCopying) != Work::kCopying;
}

Causes causes_by_trigger() {
  return joined<Cause>(
      {{{.rule = RuleId::kDiagnosticGc, .blames = {Blame::kTool}},
        {.rule = RuleId::kMetaspace, .blames = {Blame::kMetadata}},
        {.rule = RuleId::kCodeCache, .blames = {Blame::kCodeCache}},
        {.rule = RuleId::kHumongousAllocation, .blames = {Blame::kLargeObject}},
        {.rule = RuleId::kGcLocker, .blames = {Blame::kNativeCode}},
        {.rule = RuleId::kFullGc, .blames = {Blame::kNoRoom}},
        {.rule = RuleId::kHugeAllocation, .blames = {Blame::kNoRoom, Blame::kFailure}}},
       of_pauses({Blame::kFailure}, {{RuleId::kEvacuationFailure},
                                     {RuleId::kConcurrentModeFailure},
                                     {RuleId::kPromotionFailure},
                                     {RuleId::kDegeneratedCycle}})});
}

Causes causes_of_long_pauses() {
  return joined<Cause>(
      {causes_by_trigger(),
       {{RuleId::kHeapTooFull, was_full_for_want_of_room, {Blame::kNoRoom, Blame::kFailure}},
        {RuleId::kSlowPhase},
        {RuleId::kDefaultCollector,
         [](const Analyses& /*a*/, const Finding& effect) {
           return effect.pause->pause.kind == CycleKind::kFull;
         }},
        {RuleId::kFixedYoungSize, [](const Analyses& /*a*/, const Finding& effect) {
           return effect.pause->pause.kind != CycleKind::kFull && survived_much(*effect.pause);
         }}}});
}

// A heap with little room is collected often, whatever each collection is like. One huge
// allocation, or a few failures, do not do that, so those count only by their own time.
Causes causes_of_overhead() {
  Causes of_room = causes_of_no_room({{RuleId::kPrematurePromotion}, {RuleId::kFixedYoungSize}});
  std::erase_if(of_room, [](const Cause& cause) { return cause.rule == RuleId::kHugeAllocation; });
  return joined<Cause>({causes_by_trigger(),
                        {{RuleId::kSlowPhase, are_all_long_for_a_phase, {Blame::kOwnWork}}},
                        of_room});
}

// Without pauses, the names of safepoints still show which were the collector's.
Judgement measure_gc_safepoints(Trial& t) {
  if (t.run.covers.pauses) return Cleared{};
  const Occurrences<Safepoint>& for_gc = t.get<StopEvidence>().for_gc;
  if (for_gc.count == 0 || !t.passes(long_pause_threshold(t.summary), for_gc.longest))
    return Undecided{Lack::kPauses};
  return Finding{are_critical(t, for_gc) ? Severity::kCritical : Severity::kWarning,
                 fmt::format("A safepoint for GC took {} ({}).", span_text(for_gc.longest),
                             for_gc.worst.name.view()),
                 occasion_of(for_gc.worst)};
}

// A JDK 8 log that has CPU times has all the phases that there are to be had.
RuleSpec slow_phase_of_a_jvm() {
  RuleSpec rule = tailored(slow_phase_rule(),
                           {.reads = room_analyses(),
                            .advise = advice_on_phase,
                            .causes = {{RuleId::kFixedYoungSize, is_ruled_by<Work::kCopying>},
                                       {RuleId::kGcThreads, is_ruled_by<Work::kTermination>}}});
  rule.measure = [common = rule.measure](Trial& t) {
    Judgement judgement = common(t);
    auto* open = std::get_if<Undecided>(&judgement);
    if (open != nullptr && t.run.format == kJdk8Log && t.summary.gc_cpu.value()) open->remedy = "";
    return judgement;
  };
  return rule;
}

}  // namespace

std::vector<RuleSpec> pause_rules() {
  return {
      slow_phase_of_a_jvm(),
      tailored(long_pause_rule(kProfile), {.reads = room_analyses(),
                                           .advise = advice_on_long_pause,
                                           .causes = causes_of_long_pauses()}),
      {.id = RuleId::kLongPause,
       .finds = "With no pauses in the log, a safepoint for GC is over that limit",
       .reads = analyses<StopEvidence>(),
       .thresholds = thresholds_of_stops(),
       .measure = measure_gc_safepoints,
       .advise =
           [](const Analyses& a, const Finding& /*found*/) {
             return Advice{fmt::format("To see why, add {}.",
                                       how_to_record(Lack::kPauses, summary_of(a).run))};
           }},
      tailored(
          overhead_rule(),
          {.reads = room_analyses(), .advise = advice_on_overhead, .causes = causes_of_overhead()}),
  };
}

}  // namespace gcconv::hotspot
