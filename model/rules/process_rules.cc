#include "model/rules/process_rules.h"

#include <fmt/format.h>

#include "model/analysis/core/run_settings.h"
#include "model/analysis/liveset/steady_rise.h"
#include "model/analysis/process/outside_heap.h"
#include "model/analysis/process/process_use.h"
#include "model/records/quantities.h"
#include "model/rules/growth.h"
#include "model/rules/starvation_rules.h"

namespace gcconv {
namespace {

// The kernel counts a kill before the process is gone, which can be a sample earlier.
constexpr Nanos kTimeToDie = std::chrono::seconds(3);

struct MemoryLimit {
  Bytes bytes = 0;
  std::string text;  // "its container's limit of 512 MiB"
};

std::optional<MemoryLimit> memory_limit_of(const Analyses& a) {
  const auto& settings = a.get<RunSettings>();
  if (const std::optional<Bytes> limit = settings.number(kContainerMemory); limit > 0)
    return MemoryLimit{*limit, fmt::format("its container's limit of {}", size_text(*limit))};
  if (const std::optional<Bytes> memory = settings.number(kMemory); memory > 0)
    return MemoryLimit{*memory, fmt::format("the machine's {}", size_text(*memory))};
  return std::nullopt;
}

// ---- killed

enum class Killer : std::uint8_t { kNone, kKernel, kAnotherProcess, kUnknown };

Killer killer_of(const ProcessUse& use) {
  const bool kernel_just_killed =
      use.oom_kills > 0 && *use.last_sample.elapsed - *use.last_oom_kill.elapsed <= kTimeToDie;
  if (kernel_just_killed && (use.exit_signal == kSigkill || use.has(kExitUnknown)))
    return Killer::kKernel;
  if (use.exit_signal != kSigkill) return Killer::kNone;
  return use.has(kOomKills) ? Killer::kAnotherProcess : Killer::kUnknown;
}

bool was_killed_for_memory(const Analyses& a, const Finding& /*effect*/) {
  return killer_of(a.get<ProcessUse>()) == Killer::kKernel;
}

std::string last_size_text(const Analyses& a) {
  const Points sizes = a.get<ProcessUse>().resident.points();
  if (sizes.empty()) return "";
  const std::optional<MemoryLimit> limit = memory_limit_of(a);
  return fmt::format(" At its last sample it took {}{}.", size_text(sizes.back().bytes),
                     limit ? ", of " + limit->text : "");
}

Judgement measure_killing(Trial& t) {
  const auto& use = t.get<ProcessUse>();
  const Killer killer = killer_of(use);
  const bool has_oom_kills = use.has(kOomKills) && t.saw("oom_kills", use.oom_kills);
  if (!use.has(kExitUnknown)) t.saw("deaths_by_sigkill", use.exit_signal == kSigkill ? 1 : 0);
  if (killer == Killer::kNone && has_oom_kills) {
    return Finding{
        .message = fmt::format(
            "The kernel killed {} of its cgroup for want of memory.",
            use.oom_kills == 1 ? "another process" : fmt::format("{} processes", use.oom_kills)),
        .worst = {.start = use.last_oom_kill},
        .count = use.oom_kills,
        .can_be_a_cause = false};
  }
  if (killer == Killer::kNone)
    return use.has(kExitUnknown) ? Judgement(Undecided{Lack::kWayOfEnding}) : Cleared{};
  const std::string_view how =
      killer == Killer::kAnotherProcess
          ? "The process died by SIGKILL, and its cgroup counted no kill for want of memory."
      : killer == Killer::kUnknown ? "The process died by SIGKILL."
      : use.exit_signal            ? "The kernel killed the process for want of memory."
                        : "The process ended just as the kernel killed one of its cgroup "
                          "for want of memory.";
  return Finding{.severity = Severity::kCritical,
                 .message = fmt::format("{}{}", how, last_size_text(t.analyses)),
                 .worst = {.start = use.last_sample},
                 .can_be_a_cause = false,
                 .will_run_out = true};
}

Advice advice_on_killing(const Analyses& a, const Finding& /*found*/) {
  switch (killer_of(a.get<ProcessUse>())) {
    case Killer::kKernel:
      return {
          "The runtime gets no error then. Raise the memory limit, or lower the heap's limit so "
          "that the heap and what lies outside it fit; `gcconv size` gives both."};
    case Killer::kAnotherProcess:
      return {
          "So another program sent it. Look for a failed liveness probe, a stop that timed out, "
          "systemd-oomd, earlyoom or `kill -9`."};
    case Killer::kUnknown:
      return {
          "Its cgroup could not be read, so `dmesg` must tell whether the kernel did it for want "
          "of memory. Otherwise look for a failed liveness probe, a stop that timed out or `kill "
          "-9`."};
    case Killer::kNone:
      break;
  }
  return {"Any of them can be next. Raise the memory limit; `dmesg` names those that died."};
}

// ---- native-memory

Finding growth_finding(Trial& t, const Stretch& rise, Severity severity, std::string message) {
  const auto& use = t.get<ProcessUse>();
  t.passes(least_growth_for(rise), rise.rise());
  note_rise(t, rise);
  Finding finding{.severity = severity,
                  .message = std::move(message),
                  .worst = {.start = use.last_sample},
                  .will_run_out = true};
  if (const std::optional<MemoryLimit> limit = memory_limit_of(t.analyses)) {
    const Bytes room = limit->bytes - use.private_memory.points().back().bytes;
    add_outlook(t, finding, {"the process", limit->text, room, rise.bytes_per_second},
                rise.length());
  }
  return finding;
}

Judgement measure_growth_of_process(Trial& t, const NativeMemory& native) {
  const Points totals = t.get<ProcessUse>().private_memory.points();
  const Points heap = t.get<HeapPeaks>().sizes.points();
  const Nanos run = t.summary.duration.value_or(Nanos{});
  if (heap.empty()) {
    const std::optional<Stretch> rise = rise_at_end(totals, run, kNativeGrowth.value);
    if (rise && least_growth_for(*rise).passed_by(rise->rise())) {
      return growth_finding(
          t, *rise, Severity::kNote,
          fmt::format(
              "The process grows by {}/s, {}. No collection shows how much of that is heap.",
              size_text(rise->bytes_per_second), rise_text(*rise)));
    }
  } else if (const auto found = find_rise_outside_heap(t.analyses, native.most_unseen)) {
    if (found->may_be_heap) {
      note_rise(t, found->rise);
      return Undecided{Lack::kTouchedHeap, "a longer recording would tell"};
    }
    return growth_finding(
        t, found->rise, Severity::kWarning,
        fmt::format("Memory outside the heap grows by {}/s, {}. The heap took {} at the most.",
                    size_text(found->rise.bytes_per_second), rise_text(found->rise),
                    size_text(highest_of(heap))));
  }
  if (!kRiseLasts.passed_by(run) || totals.empty()) return Undecided{Lack::kRunningTime};
  t.note("private_bytes", totals.back().bytes);
  const double least = kNativeGrowth.value / 2;
  if (has_settled(totals, run, least) || has_settled(less_the_heap(totals, heap), run, least))
    return Cleared{};
  return Undecided{Lack::kLevelMemory};
}

Judgement measure_nearness_to_limit(Trial& t) {
  const std::optional<MemoryLimit> limit = memory_limit_of(t.analyses);
  const Points totals = t.get<ProcessUse>().private_memory.points();
  if (!limit || totals.empty()) return Cleared{};
  const double share = percent_of(highest_of(totals), limit->bytes);
  if (!t.passes(kProcessNearLimit, share)) return Cleared{};
  const Points heap = t.get<HeapPeaks>().sizes.points();
  return Finding{
      .severity = t.passes(kProcessAtLimit, share) ? Severity::kWarning : Severity::kNote,
      .message = fmt::format(
          "The process took {}, {:.0f}% of {}.{}", size_text(highest_of(totals)), share,
          limit->text,
          heap.empty() ? "" : fmt::format(" The heap took up to {}.", size_text(highest_of(heap)))),
      .worst = {.start = t.get<ProcessUse>().last_sample},
      .can_be_a_cause = false};
}

Advice advice_on_growth_of_process(const Analyses& a, const NativeMemory& native) {
  if (!a.get<HeapPeaks>().sizes.points().empty())
    return {fmt::format("{} No heap size cures this.", native.advice)};
  return {
      "A heap that is still filling and a cache look the same as a leak. Record it for longer, and "
      "with its collections if it has any."};
}

}  // namespace

RuleSpec killed_rule() {
  RuleSpec rule{.id = RuleId::kKilled,
                .finds =
                    "`record` saw the process die by SIGKILL, which is critical, or its cgroup "
                    "count a kill for want of memory, which is a warning",
                .reads = analyses<RunSettings>(),
                .measure = measure_killing,
                .advise = advice_on_killing,
                .rests_on_process = true};
  for (const RuleId cause : {RuleId::kNativeMemory, RuleId::kClassLeak, RuleId::kGoroutineLeak,
                             RuleId::kMemoryLeak, RuleId::kHeapNearMemoryLimit})
    rule.causes.push_back({cause, was_killed_for_memory});
  return rule;
}

std::vector<RuleSpec> process_rules(const NativeMemory& native) {
  return {
      killed_rule(),
      {.id = RuleId::kNativeMemory,
       .finds = "The samples of the process rise steadily beyond its heap, up to the end. A "
                "warning, or a note if no collection shows the heap",
       .reads = analyses<HeapPeaks, RunSettings>(),
       .thresholds = joined<Threshold>(
           {{kNativeGrowth, kGrowthInWarmUp, kRisingPace, kRiseLasts}, thresholds_of_outlook()}),
       .measure = [native](Trial& t) { return measure_growth_of_process(t, native); },
       .advise = [native](
                     const Analyses& a,
                     const Finding& /*found*/) { return advice_on_growth_of_process(a, native); },
       .causes = {{RuleId::kGoroutineLeak}},
       .rests_on_process = true},
      {.id = RuleId::kNativeMemory,
       .finds = "The samples of the process near its memory",
       .reads = analyses<HeapPeaks, RunSettings>(),
       .thresholds = {kProcessNearLimit, kProcessAtLimit},
       .measure = measure_nearness_to_limit,
       .advise =
           saying("A process that passes its limit is killed, with no error from its runtime. "
                  "Raise the memory, or lower the heap's limit."),
       .rests_on_process = true},
      starved_process_rule(),
  };
}

}  // namespace gcconv
