// The rules about times that a JVM stood still for something else than the collector's work.
#include <fmt/format.h>

#include <algorithm>

#include "model/records/quantities.h"
#include "model/rules/grading.h"
#include "model/rules/starvation_rules.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/hotspot/evidence/stop_evidence.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"

namespace gcconv::hotspot {
namespace {

constexpr Threshold kLongOperation{"stop_max_ms", Past::kOver, 200,
                                   "One is as long as a long pause"};
constexpr Threshold kOperationsAddUp{"other_stops_total_ms", Past::kOver, 200,
                                     "Or all are together"};
constexpr Threshold kOperationsMatter{"other_stops_of_run_pct", Past::kOver, 1,
                                      "And take this much of the run; in a quiet program any "
                                      "safepoint is a large share of the stops"};
constexpr Threshold kMuchOfStops{
    "other_stops_pct", Past::kOver, 20,
    "Of all stopped time, unless one is grave; garbagecat draws the line here too"};

// A machine that keeps GC threads waiting does the same to threads on their way to a safepoint.
bool is_as_slow_as_starved_pauses(const Analyses& a, const Finding& /*effect*/) {
  constexpr Count kSeveralStarved = 3;
  const Occurrences<Pause>& starved = a.get<BlamedPauses>().starved;
  return starved.count >= kSeveralStarved &&
         a.get<SlowSafepoints>().all.longest <= 2 * starved.longest;
}

Advice slow_safepoint_advice(const Analyses& a, const Finding& /*found*/) {
  constexpr Count kStripLength = 1000;  // as G1 has it
  const Nanos wait = a.get<SlowSafepoints>().all.longest;
  const Run& run = summary_of(a).run;
  const Settings& settings = settings_of(a);
  std::string text =
      "A thread was slow to stop, as when the machine is busy or swapping, or "
      "in a huge array operation.";
  Flags flags;
  // From JDK 10, G1, ZGC and Shenandoah have the compiler put safepoints in counted loops.
  const bool has_unpolled_loops =
      settings.is_on("UseCountedLoopSafepoints") != true &&
      (has_fixed_generations(run.collector) || is_before(Jdk::kLoopStripMining, run));
  if (has_unpolled_loops && is_at_least(Jdk::kLoopStripMining, run)) {
    flags = {turned_on("UseCountedLoopSafepoints"),
             number_option("LoopStripMiningIter", kStripLength)};
    text += fmt::format(" Under {}, a long counted loop does that too, and {} cures it.",
                        run.collector->name, flags_text(flags));
  } else if (has_unpolled_loops) {
    text += " A long loop that counts with an int does that too; let it count with a long.";
  }
  if (settings.is_on("SafepointTimeout") != true) {
    text += fmt::format(
        " -XX:+SafepointTimeout -XX:SafepointTimeoutDelay={} names the thread.",
        std::max<Count>(std::chrono::floor<std::chrono::milliseconds>(wait / 2).count(), 1));
  }
  return {text, flags};
}

Advice advice_on_operation(const Analyses& a, const Finding& /*found*/) {
  const std::string_view operation = a.get<StopEvidence>().not_for_gc.worst.name.view();
  const auto is_about = [&](std::string_view part) {
    return operation.find(part) != std::string_view::npos;
  };
  const Run& run = summary_of(a).run;
  const bool may_bias_locks =
      is_before(Jdk::kNoBiasByDefault, run) && settings_of(a).is_on("UseBiasedLocking") != false;
  if (is_about("Bias")) {
    return {
        "Threads share locks that were biased to one of them. -XX:-UseBiasedLocking ends that, as "
        "is the default from JDK 15.",
        is_before(Jdk::kNoBiasedLocking, run) ? Flags{turned_off("UseBiasedLocking")} : Flags()};
  }
  if (is_about("Thread") || is_about("StackTrace") || is_about("Deadlock")) {
    return {
        "Something takes thread dumps: jstack, a monitoring agent, a sampling profiler or "
        "Thread.getAllStackTraces. Their cost grows with threads and their depth, "
        "so take them less often."};
  }
  if (is_about("Heap"))
    return {
        "Something takes heap dumps or class histograms. If nobody asked for one, look for a "
        "monitoring script."};
  if (is_about("Redefine"))
    return {
        "An agent or a profiler redefines classes. Have it do so at "
        "start-up, or for fewer classes."};
  if (is_about("JFR"))
    return {
        "This is Flight Recorder's own work, which is long when it looks for paths to GC roots."};
  if (is_about("Deopt"))
    return {
        "Compiled code was thrown away, as when classes are loaded or redefined late. Look for "
        "agents and generated code."};
  if (!operation.empty()) {
    return {
        "No GC option shortens this operation. If it is usually quick, the JVM was held up inside "
        "it: look for swapping, CPU throttling and a slow disk under its logs."};
  }
  return {fmt::format(
      "Look for thread dumps, heap dumps, profilers and agents that redefine classes{}.{}",
      may_bias_locks ? ", and for biased locks being revoked" : "",
      run.format == kJdk8Log ? " -XX:+PrintSafepointStatistics -XX:PrintSafepointStatisticsCount=1 "
                               "names each operation."
                             : "")};
}

Judgement measure_other_safepoints(Trial& t) {
  const auto& e = t.get<StopEvidence>();
  const Nanos other = total_of(e.not_for_gc);
  const Nanos all = total_of(t.summary.safepoints.total);
  const bool is_long = t.passes(t.summary.goal.for_stop(kLongOperation), e.not_for_gc.longest);
  const bool matters =
      is_long ||
      (t.passes(kOperationsAddUp, other) &&
       t.passes(kOperationsMatter, percent_of(other, t.summary.duration.value_or(Nanos{}))));
  if (!matters || !(t.passes(kMuchOfStops, percent_of(other, all)) ||
                    t.passes(kGraveStop, e.not_for_gc.longest)))
    return Cleared{};
  // With neither a name nor a pause to match it to, a safepoint may be the collector's.
  const Name operation = e.not_for_gc.worst.name;
  if (!t.run.covers.pauses && (is_long ? operation.empty() : e.unnamed.count > 0))
    return Undecided{Lack::kPauses};
  return finding_on(e.not_for_gc,
                    are_critical(t, e.not_for_gc) ? Severity::kCritical : Severity::kWarning,
                    fmt::format("Safepoints that were not for GC stopped the program for {}, of {} "
                                "in all; the longest took {}{}.",
                                span_text(other), span_text(all), span_text(e.not_for_gc.longest),
                                operation.empty() ? "" : fmt::format(" ({})", operation.view())));
}

Advice advice_on_system_time(const Analyses& a, const Finding& /*found*/) {
  Advice advice{"Look for swapping and transparent huge page compaction."};
  if (settings_of(a).is_on("AlwaysPreTouch") == true) return advice;
  const Bytes committed = in_whole_mib(summary_of(a).heap_committed_max.value_or(0));
  if (committed > settings_of(a).number("InitialHeapSize").value_or(0))
    advice.flags.push_back(heap_option("-Xms", committed));
  advice.flags.push_back(turned_on("AlwaysPreTouch"));
  advice.text +=
      fmt::format(" If it is the first touch of the heap's pages, {} moves that to start-up.",
                  flags_text(advice.flags));
  return advice;
}

}  // namespace

std::vector<RuleSpec> stall_rules() {
  return {
      // A wait that is short beside the operation is not worth anyone's time.
      tailored(slow_safepoint_rule(&SlowSafepoints::mostly_waiting),
               {.reads = analyses<Settings, BlamedPauses>(),
                .advise = slow_safepoint_advice,
                .causes = {{RuleId::kCpuStarvation, is_as_slow_as_starved_pauses}}}),
      {.id = RuleId::kOtherSafepoints,
       .finds = "Safepoints that were not for GC stopped the program for long. In a log of "
                "safepoints alone, their names tell. At least a warning",
       .needs = {Lack::kSafepoints},
       .reads = analyses<StopEvidence, Settings>(),
       .thresholds =
           joined<Threshold>({{kLongOperation, kOperationsAddUp, kOperationsMatter, kMuchOfStops},
                              thresholds_of_stops()}),
       .measure = measure_other_safepoints,
       .advise = advice_on_operation},
      tailored(starved_pauses_rule(),
               {.causes = {{RuleId::kGcThreads}, {RuleId::kHeapNearMemoryLimit}}}),
      starved_process_rule(),
      tailored(high_system_time_rule(), {.reads = analyses<Settings>(),
                                         .advise = advice_on_system_time,
                                         .causes = {{RuleId::kGcThreads},
                                                    {RuleId::kHeapResizing},
                                                    {RuleId::kHeapNearMemoryLimit}}}),
  };
}

}  // namespace gcconv::hotspot
