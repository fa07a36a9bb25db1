#include <fmt/format.h>

#include <algorithm>

#include "model/records/quantities.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/hotspot/rules.h"

namespace gcconv::hotspot {
namespace {

using namespace std::chrono_literals;
using enum Severity;

struct StopEvidence final : RunSink, StopSink {
  void on_pause(const Pause& pause) override {
    if (!pause.cpu) return;
    const CpuTimes& cpu = *pause.cpu;
    ++pauses_with_cpu;
    if (is_starved(cpu)) starved.add(pause, cpu.real - cpu.user - cpu.system);
    if (cpu.system >= 50ms && cpu.system > cpu.user + 10ms) system_heavy.add(pause, cpu.system);
  }
  void on_stall(const Stall& stall) override {
    if (stall.kind == StallKind::kAllocation) stalls.add(stall, stall.duration);
  }
  void on_stop(const Stop& stop) override {
    if (stop.longest_pause != nullptr) return;
    const Nanos reaching = stop.safepoint->time_to_safepoint.value_or(Nanos{});
    not_for_gc.add(*stop.safepoint, std::max(stop.safepoint->duration - reaching, Nanos{}));
  }

  Count pauses_with_cpu = 0;
  Occurrences<Pause> starved;
  Occurrences<Pause> system_heavy;
  Occurrences<Stall> stalls;
  Occurrences<Safepoint> not_for_gc;
};

Judgement gc_overhead(const Analyses& a) {
  return advised(judge_gc_overhead(a),
                 "Give the heap more room (-Xmx), or allocate less; JFR's allocation samples show "
                 "what allocates.");
}

std::string_view long_pause_advice(const Pause& pause, Collector collector) {
  const bool full = pause.kind == CycleKind::kFull;
  if (collector == kSerial || collector == kParallel) {
    if (full) {
      return "This collector stops the program to collect the old generation. If latency matters, "
             "use G1 (-XX:+UseG1GC).";
    }
    return "A young pause grows with what survives it. Try a smaller young generation (-Xmn), or "
           "G1 (-XX:+UseG1GC).";
  }
  if (collector != kG1 && collector != kCms) {
    return "`gcconv top` shows what took the time. With this collector, look for a degenerated "
           "cycle or a lack of CPU.";
  }
  if (full) return "It was a full collection; remove its cause, which the other findings name.";
  if (collector == kCms) {
    return "For young pauses, try a smaller young generation (-Xmn); for remarks, "
           "-XX:+CMSScavengeBeforeRemark.";
  }
  return "`gcconv top` shows which phase took the time. A lower -XX:MaxGCPauseMillis shortens "
         "young pauses, unless -Xmn or -XX:NewRatio fixes their size.";
}

Judgement long_pause(const Analyses& a) {
  return advised(judge_long_pause(a),
                 long_pause_advice(a.get<AllPauses>().seen.worst, summary_of(a).run.collector));
}

Judgement slow_safepoint(const Analyses& a) {
  const Run& run = summary_of(a).run;
  std::string advice =
      "A thread was slow to stop; -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=100 names it. "
      "Usual causes are a busy machine, swapping, and huge array operations";
  // From JDK 10, only the throughput collectors leave the polls out of counted loops.
  const bool unpolled = java_version(run) < 10 || run.collector == kSerial ||
                        run.collector == kParallel || run.collector == kCms;
  advice += unpolled ? "; or a long counted loop, which -XX:+UseCountedLoopSafepoints cures." : ".";
  return advised(judge_slow_safepoint(a), advice);
}

Judgement other_safepoints(const Analyses& a) {
  const auto& e = a.get<StopEvidence>();
  const Summary& s = summary_of(a);
  if (!s.run.covers.safepoints) return lacking("safepoints", Lack::kSafepoints, s.run);
  if (!s.run.covers.pauses) return lacking("pauses", Lack::kPauses, s.run);
  const Nanos other = total_of(e.not_for_gc);
  const Nanos all = s.safepoints.total.value_or_zero().value_or(kMaxElapsed);
  // In a quiet program any safepoint is a large share, so the time must also matter by itself.
  const bool matters =
      e.not_for_gc.longest > 200ms || (other > 200ms && s.duration && other > *s.duration / 100);
  if (!matters || other <= all / 5) return {};
  const Name operation = e.not_for_gc.worst.name;
  return finding_on(
      e.not_for_gc, kWarning,
      fmt::format("Safepoints that were not for GC stopped the program for {}, of {} in all; the "
                  "longest took {}{}.",
                  span_text(other), span_text(all), span_text(e.not_for_gc.longest),
                  operation.empty() ? "" : fmt::format(" ({})", operation.view())),
      java_version(s.run) < 15
          ? "Look for thread dumps, profilers and agents. Revoking biased locks is ended by "
            "-XX:-UseBiasedLocking."
          : "Look for thread dumps, heap dumps, profilers and agents that redefine classes.");
}

Judgement allocation_stall(const Analyses& a) {
  const auto& e = a.get<StopEvidence>();
  const Run& run = summary_of(a).run;
  if (run.collector == kShenandoah) {
    return Undecided{"gcconv does not read how Shenandoah paces allocating threads"};
  }
  if (e.stalls.count == 0 && run.collector == kZgc && !run.covers.stalls) {
    return Undecided{"no stalls were recorded; add the JFR event jdk.ZAllocationStall"};
  }
  if (e.stalls.count == 0) return {};
  const bool single_generation = summary_of(a).of(CycleKind::kYoung).cycles == 0 &&
                                 java_version(run) >= 21 && java_version(run) < 23;
  return finding_on(
      e.stalls, e.stalls.longest >= 1s ? kCritical : kWarning,
      fmt::format("Threads waited for free memory {}, {} in all and {} at the longest.",
                  count_text(e.stalls.count, "time"), span_text(total_of(e.stalls)),
                  span_text(e.stalls.longest)),
      fmt::format("ZGC did not keep up with allocation. Raise -Xmx, or give it more threads "
                  "(-XX:ConcGCThreads) and the CPUs to run them.{}",
                  single_generation ? " -XX:+ZGenerational needs less of both." : ""));
}

// The two rules below rest on the times that the JVM prints after each pause.
std::optional<Judgement> without_cpu_times(const Analyses& a) {
  const auto& e = a.get<StopEvidence>();
  if (summary_of(a).cycles == 0) return NoFinding{};
  if (e.pauses_with_cpu == 0) return lacking("CPU times", Lack::kCpuTimes, summary_of(a).run);
  return std::nullopt;
}

Judgement cpu_starvation(const Analyses& a) {
  const auto& e = a.get<StopEvidence>();
  if (auto early = without_cpu_times(a)) return *early;
  if (e.starved.count < 3) return {};
  const CpuTimes& cpu = *e.starved.worst.cpu;
  const bool matters =
      e.starved.longest >= 200ms || total_of(e.starved) > total_of(a.get<AllPauses>().seen) / 4;
  return finding_on(
      e.starved, matters ? kWarning : kNote,
      fmt::format("{} took far longer than the CPU time they got; the worst took {} on {} of CPU.",
                  count_text(e.starved.count, "pause"), span_text(cpu.real),
                  span_text(cpu.user + cpu.system)),
      "GC threads were waiting, not working. Look for CPU throttling of the container, busy "
      "neighbours, swapping, or a slow disk under the GC log.");
}

Judgement high_system_time(const Analyses& a) {
  const auto& e = a.get<StopEvidence>();
  if (auto early = without_cpu_times(a)) return *early;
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
    {.name = "slow-safepoint", .judge = slow_safepoint, .can_clear_a_fragment = true},
    {"allocation-stall", allocation_stall},
    {"other-safepoints", other_safepoints},
    {"cpu-starvation", cpu_starvation},
    {"high-system-time", high_system_time},
    {"long-pause", long_pause},
    {.name = "gc-overhead", .judge = gc_overhead, .can_clear_a_fragment = true},
};

}  // namespace

std::span<const Rule> stop_rules() { return kStopRules; }

void add_stop_evidence(Analyses& analyses) {
  analyses.add<StopEvidence>();
  // A wait that is short beside the operation is not worth anyone's time.
  analyses.add<SlowSafepoints>(SlowSafepoints::Counting::kWhenWaitIsMostOfStop);
}

}  // namespace gcconv::hotspot
