// Each moment between two samples is put down to one thing. The kernel counts throttling and faults
// itself. Neighbours are inferred: the threads waited, others had much of the CPUs, and little was
// idle. That is wrong for a load generator that the user put beside the program on purpose, which
// is a neighbour all the same. A program that only has more busy threads than CPUs is not starved,
// unless its pauses were.
#include "model/rules/starvation_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/analysis/core/run_settings.h"
#include "model/analysis/process/process_use.h"
#include "model/records/quantities.h"
#include "model/rules/pause_rules.h"

namespace gcconv {
namespace {

constexpr Threshold kManyStarved{"starved_pauses", Past::kFrom, 3,
                                 "A note from this many; or if one was over the limit for a pause"};
constexpr Threshold kLongWaitForCpu{
    "waited_max_ms", Past::kFrom, 200,
    "A warning if one lost this much, which is a long pause by itself"};
constexpr Threshold kMuchOfPauseTime{"waited_pct", Past::kOver, 25,
                                     "A warning too if waiting is this much of all pause time"};

constexpr Threshold kOftenThrottled{
    "cpu_throttled_pct", Past::kFrom, 25,
    "A moment is throttled from here, which is where Kubernetes' usual alert starts"};
constexpr Threshold kManyFaults{"major_faults_per_s", Past::kFrom, 20,
                                "It is swapping with this many, if anything is swapped out"};
constexpr Threshold kMuchWaiting{"cpu_wait_pct", Past::kFrom, 25,
                                 "Its threads lack CPUs if they wait for this much of their time"};
constexpr Threshold kFeltWaiting{"waited_of_moment_pct", Past::kFrom, 5,
                                 "And for this much of the moment, as an idle program's few "
                                 "wake-ups prove nothing"};
constexpr Threshold kOthersTakeMuch{"cpu_others_pct", Past::kFrom, 20,
                                    "Neighbours are the reason if they took this much of its CPUs"};
constexpr Threshold kLittleIdle{"cpu_idle_pct", Past::kUnder, 20, "And left less than this idle"};
constexpr Threshold kStarvedAWhile{"starved_s", Past::kFrom, 3,
                                   "A note once such moments of one kind add up to this"};
constexpr Threshold kStarvedOften{"starved_pct", Past::kFrom, 5, "And to this much of the run"};
constexpr Threshold kStarvedLong{"starved_s", Past::kFrom, 10, "A warning from here"};
constexpr Threshold kStarvedMuch{
    "starved_pct", Past::kFrom, 25,
    "If that is this much of the run; most programs want more CPUs while they start"};

enum class HeldUpBy : std::uint8_t { kThrottling, kSwapping, kNeighbours, kOwnThreads, kNothing };

double faults_per_second(const CpuUse& use) {
  return use.length > Nanos{} ? use.major_faults / to_seconds(use.length) : 0;
}

HeldUpBy held_up_by(const CpuUse& use) {
  if (kOftenThrottled.passed_by(use.throttled_pct())) return HeldUpBy::kThrottling;
  if (use.swapped > 0 && kManyFaults.passed_by(faults_per_second(use))) return HeldUpBy::kSwapping;
  if (!kMuchWaiting.passed_by(use.wait_pct()) ||
      !kFeltWaiting.passed_by(percent_of(use.waited, use.length)))
    return HeldUpBy::kNothing;
  return kOthersTakeMuch.passed_by(percent_of(use.taken_by_others, use.length)) &&
                 kLittleIdle.passed_by(percent_of(use.idle, use.length))
             ? HeldUpBy::kNeighbours
             : HeldUpBy::kOwnThreads;
}

struct Starvation {
  HeldUpBy reason = HeldUpBy::kNothing;
  CpuUse use;  // of its moments
  Period period{};
};

// The moments that were starved from outside, of the kind that lasted longest.
Starvation longest_starvation(const Analyses& a) {
  std::array kinds{Starvation{HeldUpBy::kThrottling}, Starvation{HeldUpBy::kSwapping},
                   Starvation{HeldUpBy::kNeighbours}};
  for (const CpuUse& moment : a.get<ProcessUse>().moments.points()) {
    const auto same = std::ranges::find(kinds, held_up_by(moment), &Starvation::reason);
    if (same == kinds.end()) continue;
    if (same->use.length == Nanos{}) same->period.first = moment.time - moment.length;
    same->period.last = moment.time;
    same->use.add(moment);
  }
  return std::ranges::max(kinds, {}, [](const Starvation& kind) { return kind.use.length; });
}

// Of the moments that `event` lies in. Empty if there are none.
std::optional<Starvation> starvation_during(const Occasion& event, const Analyses& a) {
  if (!event.start.elapsed) return std::nullopt;
  const Period period{*event.start.elapsed,
                      *event.start.elapsed + event.duration.value_or(Nanos{})};
  CpuUse use;
  for (const CpuUse& moment : a.get<ProcessUse>().moments.points()) {
    if (moment.time > period.first && moment.time - moment.length <= period.last) use.add(moment);
  }
  if (use.length == Nanos{}) return std::nullopt;
  // One throttled period is enough to hold up a pause.
  return Starvation{use.throttled_periods > 0 ? HeldUpBy::kThrottling : held_up_by(use), use,
                    period};
}

// Empty unless there is enough for a note.
std::optional<Severity> grade_starvation(Trial& t, const Starvation& seen) {
  const double share = percent_of(seen.use.length, t.get<ProcessUse>().cpu.length);
  if (!t.passes(kStarvedAWhile, seen.use.length) || !t.passes(kStarvedOften, share))
    return std::nullopt;
  return t.passes(kStarvedLong, seen.use.length) && t.passes(kStarvedMuch, share)
             ? Severity::kWarning
             : Severity::kNote;
}

std::string cpus_text(double cpus) {
  return fmt::format("{:.3g} {}", cpus, cpus == 1 ? "CPU" : "CPUs");
}

// What follows "For 20 s of 60 s, ". The figures become evidence.
std::string reason_clause(Trial& t, const Starvation& seen) {
  const CpuUse& use = seen.use;
  if (seen.reason == HeldUpBy::kThrottling) {
    t.passes(kOftenThrottled, use.throttled_pct());
    const std::optional<Count> limit = t.get<RunSettings>().number(kCpuLimit);
    return fmt::format(
        "its container was throttled{}, in {} of the periods",
        limit ? " at its limit of " + cpus_text(static_cast<double>(*limit) / kMillicoresInCpu)
              : "",
        percent_text(use.throttled_pct()));
  }
  if (seen.reason == HeldUpBy::kSwapping) {
    t.passes(kManyFaults, faults_per_second(use));
    return fmt::format("it was swapping, with {:.0f} major faults a second and {} swapped out",
                       faults_per_second(use), size_text(use.swapped));
  }
  t.passes(kMuchWaiting, use.wait_pct());
  if (seen.reason == HeldUpBy::kNothing)
    return "the kernel shows no throttling, no swapping and little wait for a CPU";
  const double others = percent_of(use.taken_by_others, use.length);
  t.passes(kOthersTakeMuch, others);
  return fmt::format("its threads waited for a CPU {} of their time, {} took {} of its CPUs",
                     percent_text(use.wait_pct()),
                     seen.reason == HeldUpBy::kNeighbours ? "as busy neighbours"
                                                          : "mostly for each other: neighbours",
                     percent_text(others));
}

std::string_view advice_on_starvation(HeldUpBy reason) {
  switch (reason) {
    case HeldUpBy::kThrottling:
      return "Raise the container's CPU limit, or take it away and keep only a request. Threads "
             "that run at once, as in a collection, use up a period's quota early, so the limit "
             "must be well above the mean use.";
    case HeldUpBy::kSwapping:
      return "Give it more memory, or a smaller heap: a collection touches every live page. In a "
             "container, turn swap off.";
    case HeldUpBy::kNeighbours:
      return "Move it or its neighbours, or give it a larger share (a CPU request, or CPUWeight in "
             "systemd) or CPUs of its own. `top` on the host shows who they are; if none is busy, "
             "look at its figure `st`, which is other virtual machines.";
    case HeldUpBy::kOwnThreads:
      return "It has more busy threads than CPUs. Give it more CPUs, or fewer threads, the "
             "collector's included.";
    case HeldUpBy::kNothing:
      break;
  }
  return "So the threads were blocked, or the whole process was stopped. Look for a slow disk "
         "under "
         "the GC log or the temporary folder, a debugger, or a paused container or virtual "
         "machine.";
}

Advice advice_on_starved_pauses(const Analyses& a, const Finding& found) {
  constexpr std::string_view kNoHeapCure =
      "GC threads were waiting, not working, and no heap size or pause goal changes that.";
  const std::optional<Starvation> then = starvation_during(found.worst, a);
  return {fmt::format("{} {}", kNoHeapCure,
                      then ? advice_on_starvation(then->reason)
                           : "Look for CPU throttling of the container, busy neighbours, swapping, "
                             "or a slow disk under the GC log; `gcconv record` tells which.")};
}

Judgement measure_starved_pauses(Trial& t) {
  const auto& blamed = t.get<BlamedPauses>();
  if (blamed.pauses_with_cpu == 0)
    return Undecided{t.summary.pauses.count > 0 ? Lack::kCpuTimes : Lack::kCollections};
  const Occurrences<Pause>& starved = blamed.starved;
  const std::vector<LongPause>& longest = blamed.longest(Blame::kNoCpu);
  const bool are_many = t.passes(kManyStarved, starved.count);
  const bool one_lost_much = t.passes(t.summary.goal.for_stop(kLongWaitForCpu), starved.longest);
  if (!are_many && !one_lost_much &&
      (longest.empty() ||
       !t.passes(long_pause_threshold(t.summary), longest.front().pause.duration)))
    return Cleared{};

  const CpuTimes& cpu = *starved.worst.cpu;
  const bool matters =
      one_lost_much ||
      t.passes(kMuchOfPauseTime, percent_of(total_of(starved), total_of(t.summary.pauses.total)));
  Finding finding =
      finding_on(starved, matters ? Severity::kWarning : Severity::kNote,
                 fmt::format("{} took far longer than the CPU time {} {} on {} of CPU.",
                             count_text(starved.count, "pause"),
                             starved.count == 1 ? "it got:" : "they got; the worst took",
                             span_text(starved.worst.duration), span_text(cpu.user + cpu.system)));
  if (const std::optional<Starvation> then = starvation_during(finding.worst, t.analyses)) {
    finding.message += fmt::format(" At that time, {}.", reason_clause(t, *then));
    if (grade_starvation(t, longest_starvation(t.analyses)) == Severity::kWarning)
      finding.severity = Severity::kWarning;
  }
  return finding;
}

Judgement measure_starved_process(Trial& t) {
  const auto& use = t.get<ProcessUse>();
  const Starvation seen = longest_starvation(t.analyses);
  const std::optional<Severity> severity = grade_starvation(t, seen);
  if (!severity) {
    if (!kStarvedAWhile.passed_by(use.cpu.length)) return Undecided{Lack::kRunningTime};
    if (!use.has(kCpuWait)) return Undecided{Lack::kWaitForCpu};
    t.note(kMuchWaiting.name, use.cpu.wait_pct());
    return Cleared{};
  }
  const Stamp& last = use.last_sample;
  return Finding{.severity = *severity,
                 .message = fmt::format("For {} of {}, {}.", span_text(seen.use.length),
                                        span_text(use.cpu.length), reason_clause(t, seen)),
                 .worst = {.start = last.shifted(seen.period.first - *last.elapsed),
                           .duration = seen.period.last - seen.period.first},
                 .period = seen.period};
}

// Without its share of the waiting, the pause would have been within the limit.
bool is_long_for_want_of_cpu(const Analyses& a, const Finding& effect) {
  if (!effect.pause || effect.pause->pause.cpu) return false;
  const std::optional<Starvation> then = starvation_during(effect.worst, a);
  if (!then || then->reason != longest_starvation(a).reason) return false;
  const double running_pct = 100 - then->use.wait_pct();
  return running_pct <= percent_of(long_pause_limit(summary_of(a)), effect.pause->pause.duration);
}

std::vector<Threshold> thresholds_of_moments() {
  return {kOftenThrottled, kManyFaults,    kMuchWaiting,  kFeltWaiting, kOthersTakeMuch,
          kLittleIdle,     kStarvedAWhile, kStarvedOften, kStarvedLong, kStarvedMuch};
}

}  // namespace

RuleSpec starved_pauses_rule() {
  return {.id = RuleId::kCpuStarvation,
          .finds = "Pauses took far longer than the CPU time that they got",
          .needs = {Lack::kPauses},
          .reads = analyses<BlamedPauses, RunSettings>(),
          .thresholds = {kStarvedLength, kStarvedRatio, kStarvedWait, kManyStarved, kLongWaitForCpu,
                         kMuchOfPauseTime},
          .measure = measure_starved_pauses,
          .advise = advice_on_starved_pauses};
}

RuleSpec starved_process_rule() {
  return {.id = RuleId::kCpuStarvation,
          .finds = "The samples of the process show throttling, swapping or busy neighbours",
          .reads = analyses<RunSettings>(),
          .thresholds = thresholds_of_moments(),
          .measure = measure_starved_process,
          .advise =
              [](const Analyses& a, const Finding& /*found*/) {
                return Advice{std::string(advice_on_starvation(longest_starvation(a).reason))};
              },
          .rests_on_process = true};
}

Cause starved_process_as_cause() {
  return {RuleId::kCpuStarvation, is_long_for_want_of_cpu, {Blame::kOwnWork}};
}

}  // namespace gcconv
