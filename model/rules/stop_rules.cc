#include <fmt/format.h>

#include <algorithm>

#include "model/records/quantities.h"
#include "model/rules/rule.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;
using enum Collector;
using enum Severity;

bool is_dotnet(const Evidence& e) { return e.summary.run.runtime == Runtime::kDotnet; }

Judgement gc_overhead(const Evidence& e) {
  const Summary& s = e.summary;
  if (!s.pause_total()) return lacking("pauses", Detail::kPauses, s.run);
  if (!s.duration) return lacking("timestamps", Detail::kTimestamps, s.run);
  if (*s.duration < 5s) return Undecided{"the run is shorter than 5 s"};

  const std::optional<PauseLog::Window>& minute = s.busiest.back();
  const double paused = 100 - (minute ? *running_pct(minute->paused, kMmuWindows.back())
                                      : *running_pct(s.paused_within(), s.duration));
  if (paused <= 5) return {};
  Finding finding =
      finding_on(e.pauses,
                 paused > 30                   ? kCritical
                 : paused > 10 || is_dotnet(e) ? kWarning
                                               : kNote,
                 fmt::format("Pauses took {} of {}.", percent_text(paused),
                             minute ? "the worst minute" : "the run"),
                 is_dotnet(e) ? "Allocate less; `dotnet-trace collect --profile gc-verbose` shows "
                                "what. On a server with several cores, try server GC."
                              : "Give the heap more room (-Xmx), or allocate less; JFR's "
                                "allocation samples show what allocates.");
  if (minute) {
    finding.worst = {.start = s.run.first.shifted(minute->start - *s.run.first.elapsed),
                     .duration = kMmuWindows.back()};
  }
  return finding;
}

std::string_view long_pause_advice(const Pause& pause, const Run& run) {
  if (run.runtime == Runtime::kDotnet) {
    return "A pause grows with what survives it. Keep fewer objects alive across collections, and "
           "leave concurrent GC on.";
  }
  switch (run.collector) {
    case kSerial:
    case kParallel:
      if (pause.kind == CycleKind::kFull) {
        return "This collector stops the program to collect the old generation. If latency "
               "matters, use G1 (-XX:+UseG1GC).";
      }
      return "A young pause grows with what survives it. Try a smaller young generation (-Xmn), or "
             "G1 (-XX:+UseG1GC).";
    case kG1:
    case kCms:
      if (pause.kind == CycleKind::kFull) {
        return "It was a full collection; remove its cause, which the other findings name.";
      }
      if (run.collector == kCms) {
        return "For young pauses, try a smaller young generation (-Xmn); for remarks, "
               "-XX:+CMSScavengeBeforeRemark.";
      }
      return "`gcconv top` shows which phase took the time. A lower -XX:MaxGCPauseMillis shortens "
             "young pauses, unless -Xmn or -XX:NewRatio fixes their size.";
    default:
      return "`gcconv top` shows what took the time. With this collector, look for a degenerated "
             "cycle or a lack of CPU.";
  }
}

Judgement long_pause(const Evidence& e) {
  constexpr Nanos kUsualLimit = 200ms;
  const Summary& s = e.summary;
  if (!s.run.covers.pauses) return lacking("pauses", Detail::kPauses, s.run);
  const Nanos limit = s.run.pause_goal.value_or(kUsualLimit);
  const Nanos longest = s.pauses.longest;
  if (longest <= limit) return {};

  const Count over = std::ranges::count_if(
      s.pause_log.entries(), [&](const PauseLog::Entry& p) { return p.duration > limit; });
  // A goal is soft, so a rare miss of a tight one is no cause for alarm.
  const bool slight = longest <= kUsualLimit && over * 100 <= s.pauses.count;
  Finding finding = finding_on(
      e.pauses,
      longest >= 1s ? kCritical
      : slight      ? kNote
                    : kWarning,
      fmt::format("{} of {} took over {}{}; the longest was {} ({}).", over,
                  count_text(s.pauses.count, "pause"), s.run.pause_goal ? "the goal of " : "",
                  span_text(limit), span_text(longest), e.pauses.worst.name.view()),
      long_pause_advice(e.pauses.worst, s.run));
  finding.count = over;
  return finding;
}

Judgement slow_safepoint(const Evidence& e) {
  const Run& run = e.summary.run;
  if (!e.summary.time_to_safepoint_max) {
    return lacking("times to safepoint", Detail::kSafepoints, run);
  }
  const Occurrences<Safepoint>& slow = is_dotnet(e) ? e.slow_to_suspend : e.slow_to_reach;
  if (slow.count == 0) return {};

  std::string advice =
      "A thread was slow to stop. Look for CPU starvation, or for threads that run long without a "
      "call.";
  if (!is_dotnet(e)) {
    advice =
        "A thread was slow to stop; -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=100 names it. "
        "Usual causes are a busy machine, swapping, and huge array operations";
    // From JDK 10, only the throughput collectors leave the polls out of counted loops.
    const bool unpolled = java_version(run) < 10 || run.collector == kSerial ||
                          run.collector == kParallel || run.collector == kCms;
    advice +=
        unpolled ? "; or a long counted loop, which -XX:+UseCountedLoopSafepoints cures." : ".";
  }
  return finding_on(
      slow,
      slow.severity >= 1s     ? kCritical
      : slow.severity >= 50ms ? kWarning
                              : kNote,
      fmt::format("Stopping all threads took up to {}, and over 10 ms {} ({} in all).",
                  span_text(slow.severity), count_text(slow.count, "time"),
                  span_text(total_of(slow))),
      advice);
}

Judgement other_safepoints(const Evidence& e) {
  const Summary& s = e.summary;
  if (is_dotnet(e)) return {};
  if (!s.run.covers.safepoints) return lacking("safepoints", Detail::kSafepoints, s.run);
  if (!s.run.covers.pauses) return lacking("pauses", Detail::kPauses, s.run);
  const Nanos other = total_of(e.not_for_gc);
  const Nanos all = s.safepoints.total.value_or_zero().value_or(kMaxElapsed);
  // In a quiet program any safepoint is a large share, so the time must also matter by itself.
  const bool matters =
      e.not_for_gc.severity > 200ms || (other > 200ms && s.duration && other > *s.duration / 100);
  if (!matters || other <= all / 5) return {};
  const Name operation = e.not_for_gc.worst.name;
  return finding_on(
      e.not_for_gc, kWarning,
      fmt::format("Safepoints that were not for GC stopped the program for {}, of {} in all; the "
                  "longest took {}{}.",
                  span_text(other), span_text(all), span_text(e.not_for_gc.severity),
                  operation.empty() ? "" : fmt::format(" ({})", operation.view())),
      java_version(s.run) < 15
          ? "Look for thread dumps, profilers and agents. Revoking biased locks is ended by "
            "-XX:-UseBiasedLocking."
          : "Look for thread dumps, heap dumps, profilers and agents that redefine classes.");
}

Judgement allocation_stall(const Evidence& e) {
  const Run& run = e.summary.run;
  if (run.collector == kShenandoah) {
    return Undecided{"gcconv does not read how Shenandoah paces allocating threads"};
  }
  if (is_dotnet(e)) return {};
  if (e.stalls.count == 0 && run.collector == kZgc && !run.covers.stalls) {
    return Undecided{"no stalls were recorded; add the JFR event jdk.ZAllocationStall"};
  }
  if (e.stalls.count == 0) return {};
  const bool single_generation = e.summary.of(CycleKind::kYoung).cycles == 0 &&
                                 java_version(run) >= 21 && java_version(run) < 23;
  return finding_on(
      e.stalls, e.stalls.severity >= 1s ? kCritical : kWarning,
      fmt::format("Threads waited for free memory {}, {} in all and {} at the longest.",
                  count_text(e.stalls.count, "time"), span_text(total_of(e.stalls)),
                  span_text(e.stalls.severity)),
      fmt::format("ZGC did not keep up with allocation. Raise -Xmx, or give it more threads "
                  "(-XX:ConcGCThreads) and the CPUs to run them.{}",
                  single_generation ? " -XX:+ZGenerational needs less of both." : ""));
}

// The two rules below rest on the times that the JVM prints after each pause.
std::optional<Judgement> without_cpu_times(const Evidence& e) {
  if (is_dotnet(e) || e.summary.cycles == 0) return NoFinding{};
  if (e.pauses_with_cpu == 0) return lacking("CPU times", Detail::kCpuTimes, e.summary.run);
  return std::nullopt;
}

Judgement cpu_starvation(const Evidence& e) {
  if (auto early = without_cpu_times(e)) return *early;
  if (e.starved.count < 3) return {};
  const CpuTimes& cpu = *e.starved.worst.cpu;
  const bool matters = e.starved.severity >= 200ms || total_of(e.starved) > total_of(e.pauses) / 4;
  return finding_on(
      e.starved, matters ? kWarning : kNote,
      fmt::format("{} took far longer than the CPU time they got; the worst took {} on {} of CPU.",
                  count_text(e.starved.count, "pause"), span_text(cpu.real),
                  span_text(cpu.user + cpu.system)),
      "GC threads were waiting, not working. Look for CPU throttling of the container, busy "
      "neighbours, swapping, or a slow disk under the GC log.");
}

Judgement high_system_time(const Evidence& e) {
  if (auto early = without_cpu_times(e)) return *early;
  if (e.system_heavy.count == 0) return {};
  const CpuTimes& cpu = *e.system_heavy.worst.cpu;
  // The first touch of each page is paid for once, early in a run.
  return finding_on(
      e.system_heavy, e.system_heavy.count >= 3 ? kWarning : kNote,
      fmt::format("The kernel took more CPU time than the collector in {}; at worst {} against {}.",
                  count_text(e.system_heavy.count, "pause"), span_text(cpu.system),
                  span_text(cpu.user)),
      "Look for swapping and transparent huge page compaction. Setting -Xms to -Xmx, with "
      "-XX:+AlwaysPreTouch, moves page faults to start-up.");
}

constexpr Rule kStopRules[] = {
    {"slow-safepoint", slow_safepoint},     {"allocation-stall", allocation_stall},
    {"other-safepoints", other_safepoints}, {"cpu-starvation", cpu_starvation},
    {"high-system-time", high_system_time}, {"long-pause", long_pause},
    {"gc-overhead", gc_overhead},
};

}  // namespace

std::span<const Rule> stop_rules() { return kStopRules; }

}  // namespace gcconv
