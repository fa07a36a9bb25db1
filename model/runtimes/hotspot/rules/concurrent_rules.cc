// The rules about a concurrent collector that cannot keep up with its program.
#include <fmt/format.h>

#include <algorithm>

#include "model/records/quantities.h"
#include "model/rules/grading.h"
#include "model/rules/pause_rules.h"
#include "model/runtimes/hotspot/evidence/busy_evidence.h"
#include "model/runtimes/hotspot/evidence/stop_evidence.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

constexpr Threshold kSomePacing{"paced_pct", Past::kOver, 1,
                                "A note if pacing held a thread for this much of the time after "
                                "start-up; a sound heap has a little"};
constexpr Threshold kMuchPacing{"paced_pct", Past::kOver, 5,
                                "A warning: as much as pauses may take"};
constexpr Threshold kGravePacing{"paced_pct", Past::kOver, 30,
                                 "Critical: the program runs at its collector's pace"};
constexpr Threshold kLongPacing{"paced_in_cycle_ms", Past::kOver, 500,
                                "A warning too if it held one for this long in one cycle. Between "
                                "its waits the thread runs, so that is like a long pause"};
constexpr Threshold kManyInSeries{"cycles_in_series", Past::kFrom, 10,
                                  "This many ran with hardly a break"};
constexpr Threshold kLongSeries{"series_s", Past::kFrom, 60, "For this long"};
constexpr Threshold kSeriesOfRun{"series_of_run_pct", Past::kFrom, 50,
                                 "Or for this much of a run of ten seconds or more"};

Judgement measure_pacing(Trial& t) {
  const Pacing pacing = pacing_under_load(t.analyses);
  const Goal& goal = t.summary.goal;
  const bool is_long = t.passes(goal.for_stop(kLongPacing), pacing.longest);
  if (!t.passes(kSomePacing, pacing.percent) && !is_long) return Cleared{};
  const bool is_much = t.passes(goal.for_overhead(kMuchPacing), pacing.percent);
  const Severity severity = t.passes(kGravePacing, pacing.percent) ? Severity::kCritical
                            : is_much || is_long                   ? Severity::kWarning
                                                                   : Severity::kNote;
  return finding_on(
      t.get<StopEvidence>().pacing, severity,
      fmt::format(
          "Shenandoah paced threads that allocate, which no pause shows. After start-up the "
          "slowest waited {}{}, and up to {} in one cycle.",
          span_text(pacing.total),
          t.summary.duration ? fmt::format(", {} of the time", percent_text(pacing.percent)) : "",
          span_text(pacing.longest)));
}

Judgement measure_stalls(Trial& t) {
  const Occurrences<Stall>& stalls = t.get<StopEvidence>().stalls;
  if (t.get<StopEvidence>().pacing.count > 0) return measure_pacing(t);
  if (stalls.count == 0 && !t.run.covers.stalls) return Undecided{Lack::kStalls};
  if (!t.saw("stalls", stalls.count)) return Cleared{};
  return finding_on(
      stalls, are_critical(t, stalls) ? Severity::kCritical : Severity::kWarning,
      fmt::format("Threads waited for free memory {}, {} in all and {} at the longest.",
                  count_text(stalls.count, "time"), span_text(total_of(stalls)),
                  span_text(stalls.longest)));
}

Advice advice_on_stalls(const Analyses& a, const Finding& /*found*/) {
  constexpr Count kEnoughToShowAMinorOne = 10;
  const Summary& s = summary_of(a);
  Advice advice = larger_heap(
      a, fmt::format("{} did not keep up: the heap must hold all that is allocated during a cycle.",
                     s.run.collector->name));
  if (kGravePacing.passed_by(pacing_under_load(a).percent))
    advice.text +=
        " A program that was held this much may allocate far faster with more room, so measure "
        "again.";
  if (s.run.collector == kZgc && s.of(CycleKind::kYoung).cycles == 0 &&
      is_at_least(Jdk::kGenerationalZgc, s.run) &&
      is_before(Jdk::kGenerationalZgcByDefault, s.run) &&
      settings_of(a).is_on("ZGenerational") != true && s.cycles >= kEnoughToShowAMinorOne) {
    advice.text += " -XX:+ZGenerational needs less room for the same work.";
  }
  return advice;
}

// ZGC takes its time on purpose, with as few threads as will do, so this alone shows no harm. But
// Shenandoah paces the program in such cycles.
Judgement measure_back_to_back(Trial& t) {
  constexpr Nanos kShortestRun = std::chrono::seconds(10);
  const BusyEvidence::Series& series = t.get<BusyEvidence>().longest;
  const Nanos run = *t.summary.duration;
  if (!t.passes(kManyInSeries, series.cycles) ||
      !(t.passes(kLongSeries, series.length()) ||
        (run >= kShortestRun && t.passes(kSeriesOfRun, percent_of(series.length(), run)))))
    return Cleared{};
  const bool does_harm = hides_pacing(t.run) || t.summary.goal.aim == Aim::kThroughput;
  return Finding{
      .severity = does_harm ? Severity::kWarning : Severity::kNote,
      .message = fmt::format(
          "{} concurrent cycles ran back to back, for {} of {}. That keeps a CPU or more busy, and "
          "leaves nothing in hand for a burst.{}",
          series.cycles, span_text(series.in_cycles), span_text(series.length()),
          hides_pacing(t.run)
              ? " Shenandoah then slows threads that allocate, which this input does not show."
              : ""),
      .worst = series.first,
      .count = series.cycles,
      .extent = Occasion{series.first.start, series.length()}};
}

Advice advice_on_back_to_back(const Analyses& a, const Finding& /*found*/) {
  const Collector collector = summary_of(a).run.collector;
  constexpr double kTimesFree = 2.5;
  const auto limit = static_cast<double>(heap_limit(a).value_or(0));
  const auto live = std::min(static_cast<double>(most_live(a).value_or(Fullest()).used), limit);
  const HeapSize roomier{rounded_up(live + kTimesFree * (limit - live)),
                         "enough for each cycle to free over twice as much"};
  Advice advice = larger_heap(a, "Allocate less, or give the cycles more room.", roomier);
  if (collector == kCms || (collector == kG1 && marks_at_fixed_share(a))) {
    advice.text += fmt::format(
        " They also never stop if -XX:{} is below what is live.",
        collector == kCms ? "CMSInitiatingOccupancyFraction" : "InitiatingHeapOccupancyPercent");
  }
  return advice;
}

}  // namespace

std::vector<RuleSpec> concurrent_rules() {
  return {
      {.id = RuleId::kAllocationStall,
       .finds = "A thread waited for free memory, which is at least a warning. Shenandoah's pacing "
                "goes by its share of the time",
       .collectors = {kZgc, kShenandoah},
       .reads = room_analyses(),
       .thresholds = joined<Threshold>(
           {thresholds_of_stops(), {kSomePacing, kMuchPacing, kGravePacing, kLongPacing}}),
       .measure = measure_stalls,
       .advise = advice_on_stalls,
       .causes = causes_of_no_room()},
      {.id = RuleId::kBackToBackCycles,
       .finds = "Concurrent cycles ran for 80% of the time or more. A note, or a warning if the "
                "goal is throughput or pacing may hide in them",
       .collectors = {kCms, kG1, kZgc, kShenandoah},
       .needs = {Lack::kTimestamps},
       .reads = room_analyses(analyses<BusyEvidence>()),
       .thresholds = {kManyInSeries, kLongSeries, kSeriesOfRun},
       .measure = measure_back_to_back,
       .advise = advice_on_back_to_back,
       .causes = causes_of_no_room({{RuleId::kAllocationStall},
                                    {RuleId::kDegeneratedCycle},
                                    {RuleId::kConcurrentModeFailure},
                                    {RuleId::kEvacuationFailure},
                                    {RuleId::kHumongousAllocation},
                                    {RuleId::kMetaspace}})},
  };
}

}  // namespace gcconv::hotspot
