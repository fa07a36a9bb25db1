// The rules that judge a Go program.
#include <fmt/format.h>

#include <algorithm>

#include "model/records/quantities.h"
#include "model/rules/grading.h"
#include "model/rules/memory_rules.h"
#include "model/rules/pause_rules.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/go/pacing.h"
#include "model/runtimes/go/profile.h"
#include "model/runtimes/go/sizing.h"

namespace gcconv::go {
namespace {

constexpr Threshold kSeveralCramped{"cramped_cycles", Past::kFrom, 5,
                                    "A few follow any sudden growth of the live heap"};
constexpr Threshold kBackToBack{"marking_pct", Past::kOver, 50,
                                "Of their time, so they ran almost back to back"};

constexpr Threshold kEnoughCycles{
    "cycles", Past::kFrom, 5,
    "The log spans the first cycle to the last, so a few of them are all GC"};
constexpr Threshold kEnoughTime{"duration_s", Past::kFrom, 1, "For the same reason"};

constexpr Threshold kMuchAssisting{
    "assist_cpu_pct", Past::kOver, 5,
    "A warning: this CPU time is taken from goroutines in mid-request"};
constexpr Threshold kSomeAssisting{"assist_cpu_pct", Past::kOver, 1, "A note from here"};
constexpr Threshold kAssistsOfGc{"assists_of_gc_pct", Past::kOver, 20,
                                 "If assists are this much of GC's CPU time"};

Advice fewer_cycles(const Analyses& a, const Finding& /*found*/) {
  constexpr std::string_view kAllocateLess =
      "`go tool pprof -sample_index=alloc_space` on a heap profile shows what allocates.";
  constexpr double kWorthwhileTimes = 1.25;  // which spares a fifth of the cycles
  const auto& pacing = a.get<Pacing>();
  const std::optional<Count> gogc = recommended_gogc(a);
  if (!gogc || static_cast<double>(*gogc) < kWorthwhileTimes * pacing.mean_gogc())
    return {fmt::format("Allocate less; {}", kAllocateLess)};
  const Flag flag{"GOGC", std::to_string(*gogc)};
  return {fmt::format(
              "{} lets the heap grow to about {} for a live heap of {}, and GC would take about {} "
              "of the CPU. Any GOMEMLIMIT must allow that. Or allocate less; {}",
              flag.text(), size_text(Pacing::goal_at(static_cast<double>(*gogc), pacing.peak_live)),
              size_text(pacing.peak_live), percent_text(*gc_cpu_pct_at(*gogc, a)), kAllocateLess),
          {flag}};
}

Judgement measure_memory_limit(Trial& t) {
  const auto& pacing = t.get<Pacing>();
  if (!t.passes(kSeveralCramped, pacing.cramped.count) ||
      !t.passes(kBackToBack, percent_of(total_of(pacing.cramped), pacing.cramped_span)))
    return Cleared{};
  return finding_on(
      pacing.cramped, Severity::kWarning,
      fmt::format(
          "{} of {} had a goal of under {} times the live heap, which was up to {}, and they ran "
          "almost back to back. That is how GOMEMLIMIT acts when the live heap nears it.",
          pacing.cramped.count, count_text(t.summary.cycles, "cycle"), kCrampedGoal.value / 100,
          size_text(pacing.peak_live)));
}

Advice higher_memory_limit(const Analyses& a, const Finding& /*found*/) {
  // Twice the live heap is what the default GOGC needs. The limit also covers stacks and the
  // runtime.
  constexpr double kTimesLive = 2.2;
  constexpr double kForTheRuntime = 16 * kMiB;
  const auto& pacing = a.get<Pacing>();
  const Flag flag{"GOMEMLIMIT",
                  fmt::format("{}MiB", whole_mib(kTimesLive * pacing.peak_live + kForTheRuntime))};
  Advice advice{fmt::format("Raise GOMEMLIMIT to {}, which is a little over twice the live heap, "
                            "with a container 5 to 10% larger; or keep less.",
                            flag.value),
                {flag}};
  if (!pacing.had_room) {
    advice.text += " A very low GOGC looks the same, and should be 100.";
    advice.flags.push_back({"GOGC", "100"});
  }
  return advice;
}

bool are_most_cycles_forced(const Analyses& a, const Finding& /*effect*/) {
  return 2 * a.get<RequestedCycles>().all.count > summary_of(a).cycles;
}

// Marking runs beside the program, so it is no finding until it would be a warning.
Judgement measure_cpu_share(Trial& t) {
  constexpr Nanos kMinute = std::chrono::minutes(1);
  const Summary& s = t.summary;
  const std::optional<double> share = gc_cpu_pct(t.analyses);
  if (!t.passes(kEnoughCycles, s.cycles)) return Undecided{Lack::kCollections};
  if (!share || !t.passes(kEnoughTime, *s.duration)) return Undecided{Lack::kRunningTime};
  const auto& pacing = t.get<Pacing>();
  const bool is_long = *s.duration > kMinute;
  const double worst = is_long ? std::min<double>(*cpu_pct(pacing.worst_minute_cpu, t.analyses) *
                                                      to_seconds(*s.duration) / to_seconds(kMinute),
                                                  100)
                               : *share;
  const std::optional<Severity> severity = grade_overhead(t, worst, kHighOverhead);
  if (!severity) return Cleared{};
  if (!is_long) {
    return Finding{*severity,
                   fmt::format("GC took {} of the CPU, in {}.", percent_text(*share),
                               count_text(s.cycles, "cycle")),
                   {.start = s.run.first, .duration = s.duration}};
  }
  return Finding{*severity,
                 fmt::format("GC took {} of the CPU in the worst minute, and {} in the whole run.",
                             percent_text(worst), percent_text(*share)),
                 {.start = pacing.worst_minute_start, .duration = kMinute}};
}

Advice advice_on_cpu_share(const Analyses& a, const Finding& found) {
  const double worst =
      std::ranges::find(found.evidence, kHighOverhead.name, &Measurement::name)->value;
  if (*gc_cpu_pct(a) >= worst / 2) return fewer_cycles(a, found);
  return {
      "See what the program did then. `gcconv diagnose --since --until` on that "
      "stretch gives the GOGC for it."};
}

Judgement measure_assists(Trial& t) {
  const Occurrences<Cycle>& assisted = t.get<Pacing>().assisted;
  const Nanos assists = total_of(assisted);
  const std::optional<double> share = cpu_pct(assists, t.analyses);
  if (!t.passes(kEnoughCycles, assisted.count) || !share) return Undecided{Lack::kCollections};
  if (!t.passes(kSomeAssisting, *share)) return Cleared{};
  const bool is_much = t.passes(kMuchAssisting, *share);
  if (!is_much && !t.passes(kAssistsOfGc, percent_of(assists, total_of(t.summary.gc_cpu))))
    return Cleared{};
  return finding_on(
      assisted, is_much ? Severity::kWarning : Severity::kNote,
      fmt::format("Goroutines allocated faster than GC marked, and were made to help for {} ({} of "
                  "the CPU), up to {} in one cycle.",
                  span_text(assists), percent_text(*share), span_text(assisted.longest)));
}

}  // namespace

std::span<const RuleSpec> list_rules() {
  static const std::vector<RuleSpec> kRules{
      tailored(out_of_memory_rule({[](const Analyses& /*a*/) -> std::string {
                 return "The system refused the runtime more memory, and the program died.";
               }}),
               {.advise = saying("Give it more memory, or set GOMEMLIMIT 5 to 10% under what it "
                                 "has, so that GC runs before that is used up."),
                .causes = {leak_as_cause()}}),
      tailored(
          memory_leak_rule(),
          {.advise = saying(
               "Take two heap profiles some minutes apart, and compare them with `go tool pprof "
               "-base`. If go_stack_scan_bytes rises too, look for goroutines that never end.")}),
      {.id = RuleId::kMemoryLimit,
       .finds = "The live heap nears GOMEMLIMIT, and cycles run back to back. A warning",
       .reads = analyses<Pacing>(),
       .thresholds = {kCrampedGoal, kSeveralCramped, kBackToBack},
       .measure = measure_memory_limit,
       .advise = higher_memory_limit,
       .causes = {{RuleId::kMemoryLeak}}},
      tailored(explicit_gc_rule("runtime.GC() or debug.FreeOSMemory()"),
               {.advise = saying("The caller waits for a whole cycle. Remove the call, and leave "
                                 "pacing to GOGC and GOMEMLIMIT.")}),
      {.id = RuleId::kGcOverhead,
       .finds = "GC took much of the CPU in the worst minute, or in a shorter run",
       .reads = analyses<Pacing, RequestedCycles>(),
       .thresholds = {kEnoughCycles, kEnoughTime, kHighOverhead, kCriticalOverhead},
       .measure = measure_cpu_share,
       .advise = advice_on_cpu_share,
       .causes = {{RuleId::kExplicitGc, are_most_cycles_forced}, {RuleId::kMemoryLimit}}},
      {.id = RuleId::kMarkAssist,
       .finds = "Goroutines were made to help with marking",
       .reads = analyses<Pacing, RequestedCycles>(),
       .thresholds = {kEnoughCycles, kSomeAssisting, kAssistsOfGc, kMuchAssisting},
       .measure = measure_assists,
       .advise = fewer_cycles,
       .causes = {{RuleId::kExplicitGc, are_most_cycles_forced},
                  {RuleId::kMemoryLimit},
                  {RuleId::kGcOverhead}}},
      tailored(long_pause_rule(kProfile),
               {.advise = saying("Go's pauses do not grow with the heap, so threads were slow to "
                                 "stop. Look for CPU throttling or a busy machine. Before Go 1.25, "
                                 "set GOMAXPROCS to the container's CPU limit.")}),
  };
  return kRules;
}

}  // namespace gcconv::go
