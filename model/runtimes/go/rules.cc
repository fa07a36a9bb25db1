// The rules that judge a Go program.
#include <fmt/format.h>

#include <algorithm>

#include "model/analysis/liveset/steady_rise.h"
#include "model/records/quantities.h"
#include "model/rules/grading.h"
#include "model/rules/growth.h"
#include "model/rules/memory_rules.h"
#include "model/rules/pause_rules.h"
#include "model/rules/process_rules.h"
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

constexpr Threshold kStackGrowth{"rise_bytes", Past::kFrom, 4 * kMiB,
                                 "Of stacks; that is some thousands of goroutines"};

// Counts the cycles whose second pause is long, and far longer than their first.
struct Terminations final : RunSink {
  void on_pause(const Pause& pause) override {
    constexpr int kTimesFirst = 10;
    if (pause.name == kSweepTermination) first = pause.duration;
    if (pause.name == kMarkTermination &&
        pause.duration > std::max(kTimesFirst * first, kProfile.long_pause / 2))
      ++long_by_themselves;
  }

  Nanos first{};
  Count long_by_themselves = 0;
};

Advice advice_on_long_pause(const Analyses& a, const Finding& found) {
  constexpr Count kFewestCycles = 3;
  constexpr double kNearlyAllPct = 80;
  const Count long_ones = a.get<Terminations>().long_by_themselves;
  if (found.pause->pause.name == kMarkTermination && long_ones >= kFewestCycles &&
      percent_of(long_ones, summary_of(a).cycles) >= kNearlyAllPct)
    return {
        "Mark termination is long in nearly every cycle, while sweep termination stops the same "
        "threads at once. So that is work in the pause, and no busy machine. See if it goes with "
        "the number of goroutines or with GOMAXPROCS, and on an old release of Go, upgrade."};
  return {
      "Go's pauses do not grow with the heap, so threads were slow to stop. Look for CPU "
      "throttling or a busy machine. Before Go 1.25, set GOMAXPROCS to the container's CPU limit."};
}

std::optional<Stretch> rise_of_stacks(const Analyses& a) {
  return rise_at_end(a.get<Pacing>().stacks.points(), *summary_of(a).duration, kStackGrowth.value);
}

Judgement measure_stacks(Trial& t) {
  const auto& pacing = t.get<Pacing>();
  const Points stacks = pacing.stacks.points();
  if (stacks.empty()) return Undecided{Lack::kStacks};
  const std::optional<Stretch> rise = rise_of_stacks(t.analyses);
  if (!rise) {
    t.note("stacks_bytes", stacks.back().bytes);
    if (kStackGrowth.passed_by(stacks.back().bytes) &&
        !has_settled(stacks, *t.summary.duration, kStackGrowth.value))
      return Undecided{Lack::kLevelMemory};
    return Cleared{};
  }
  t.passes(kStackGrowth, rise->rise());
  note_rise(t, *rise);
  return Finding{
      .message = fmt::format("Goroutines' stacks grow by {}/s, {}. So goroutines start and do not "
                             "end, unless the number of open connections is rising too.",
                             size_text(rise->bytes_per_second), rise_text(*rise)),
      .worst = pacing.last,
      .will_run_out = true};
}

// A goroutine keeps what its stack points to, which is often many times as much.
bool is_kept_by_goroutines(const Analyses& a, const Finding& /*effect*/) {
  constexpr double kMostTimesStacks = 100;
  return a.get<LiveSet>().trend().growth->bytes_per_second <=
         kMostTimesStacks * rise_of_stacks(a)->bytes_per_second;
}

Advice advice_on_leak(const Analyses& a, const Finding& /*found*/) {
  Advice advice{
      "Take two heap profiles some minutes apart, and compare them with `go tool pprof -base`."};
  if (const Points stacks = a.get<Pacing>().stacks.points();
      !stacks.empty() && kStackGrowth.passed_by(stacks.back().bytes - stacks.front().bytes))
    advice.text += fmt::format(" Stacks grew too, to {}, so first count the goroutines.",
                               size_text(stacks.back().bytes));
  return advice;
}

Advice fewer_cycles(const Analyses& a, const Finding& /*found*/) {
  constexpr std::string_view kAllocateLess =
      "`go tool pprof -sample_index=alloc_space` on a heap profile shows what allocates.";
  constexpr double kWorthwhileTimes = 1.25;  // which spares a fifth of the cycles
  const auto& pacing = a.get<Pacing>();
  const std::optional<Count> gogc = recommended_gogc(a);
  if (!gogc || static_cast<double>(*gogc) < kWorthwhileTimes * pacing.mean_gogc())
    return {fmt::format("Allocate less; {}", kAllocateLess)};
  const Flags flags = settings_for(*gogc, pacing);
  return {fmt::format("{} lets the heap grow to about {} for {}, and GC would take about {} of the "
                      "CPU. {} Or allocate less; {}",
                      flags_text(flags), size_text(pacing.peak.goal_at(static_cast<double>(*gogc))),
                      peak_text(pacing), percent_text(*gc_cpu_pct_at(*gogc, a)),
                      pacing.is_limited() ? "The container must be 5 to 10% larger than that limit."
                                          : "Any GOMEMLIMIT must allow that.",
                      kAllocateLess),
          flags};
}

Judgement measure_memory_limit(Trial& t) {
  const auto& pacing = t.get<Pacing>();
  if (!t.passes(kSeveralCramped, pacing.cramped.count) ||
      !t.passes(kBackToBack, percent_of(total_of(pacing.cramped), pacing.cramped_span)))
    return Cleared{};
  return finding_on(
      pacing.cramped, Severity::kWarning,
      fmt::format("{} of {} had a goal that left hardly any room above {}, and they ran almost "
                  "back to back. That is how GOMEMLIMIT acts when what is live nears it.",
                  pacing.cramped.count, count_text(t.summary.cycles, "cycle"), peak_text(pacing)));
}

Advice higher_memory_limit(const Analyses& a, const Finding& /*found*/) {
  const auto& pacing = a.get<Pacing>();
  const Flag flag = memory_limit_for(100, pacing);
  Advice advice{fmt::format("Raise GOMEMLIMIT to {}, which is a little over what GOGC=100 needs, "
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
      "See what the program did then. `gcconv diagnose --since --until` on that stretch gives the "
      "GOGC for it."};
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

std::vector<RuleSpec> own_rules() {
  return {
      tailored(out_of_memory_rule({[](const Analyses& /*a*/) -> std::string {
                 return "The system refused the runtime more memory, and the program died.";
               }}),
               {.advise = saying("Give it more memory, or set GOMEMLIMIT 5 to 10% under what it "
                                 "has, so that GC runs before that is used up."),
                .causes = {leak_as_cause(), {RuleId::kGoroutineLeak}}}),
      tailored(memory_leak_rule(), {.reads = analyses<Pacing>(),
                                    .advise = advice_on_leak,
                                    .causes = {{RuleId::kGoroutineLeak, is_kept_by_goroutines}}}),
      {.id = RuleId::kGoroutineLeak,
       .finds = "The stacks that cycles scan rise steadily up to the end. A warning",
       .needs = {Lack::kTimestamps},
       .reads = analyses<Pacing>(),
       .thresholds = {kStackGrowth, kRisingPace, kRiseLasts},
       .measure = measure_stacks,
       .advise = saying("A goroutine profile (/debug/pprof/goroutine?debug=1) counts them by where "
                        "they wait. Look for a channel that nobody reads or closes, and a context "
                        "that is never cancelled.")},
      {.id = RuleId::kMemoryLimit,
       .finds = "The live heap nears GOMEMLIMIT, and cycles run back to back. A warning",
       .reads = analyses<Pacing>(),
       .thresholds = {kCrampedGoal, kSeveralCramped, kBackToBack},
       .measure = measure_memory_limit,
       .advise = higher_memory_limit,
       .causes = {{RuleId::kMemoryLeak}, {RuleId::kGoroutineLeak}}},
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
               {.reads = analyses<Terminations>(), .advise = advice_on_long_pause}),
  };
}

}  // namespace

std::span<const RuleSpec> list_rules() {
  constexpr NativeMemory kNative{
      "Look for C libraries behind cgo, for mmap, and for threads that block and pile up.",
      4 * kMiB};  // the least goal
  static const std::vector<RuleSpec> kRules = joined({process_rules(kNative), own_rules()});
  return kRules;
}

}  // namespace gcconv::go
