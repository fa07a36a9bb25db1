#include <fmt/format.h>

#include <utility>

#include "model/records/quantities.h"
#include "model/runtimes/hotspot/rules.h"

namespace gcconv::hotspot {
namespace {

using namespace std::chrono_literals;
using enum Severity;

struct TriggerEvidence final : RunSink {
  void on_cycle(const Cycle& cycle) override {
    if (!cycle.complete) return;
    add_cause(cycle, pause_time_of(cycle));
    add_failure(cycle, pause_time_of(cycle));
    if (cycle.kind != CycleKind::kOld) explain_if_full(cycle);
  }
  void add_cause(const Cycle& cycle, Nanos paused);
  void add_failure(const Cycle& cycle, Nanos paused);
  void explain_if_full(const Cycle& cycle);

  Occurrences<Cycle> evacuation_failures;
  Occurrences<Cycle> pinned_regions;
  Occurrences<Cycle> promotion_failures;
  Occurrences<Cycle> concurrent_mode_failures;
  Occurrences<Cycle> degenerated;
  Count full_after_failure = 0;
  Occurrences<Cycle> unexplained_full;  // neither asked for, nor after a failure
  Occurrences<Cycle> explicit_gc;
  Occurrences<Cycle> diagnostic_gc;
  Occurrences<Cycle> gc_locker;
  bool last_cycle_failed = false;
};

void TriggerEvidence::add_cause(const Cycle& cycle, Nanos paused) {
  const bool full = cycle.kind == CycleKind::kFull;
  if (cycle.cause_class == CauseClass::kProgram && full) explicit_gc.add(cycle, paused);
  if (cycle.cause_class == CauseClass::kTool && full) diagnostic_gc.add(cycle, paused);
  if (cycle.cause_class == CauseClass::kNativeCode && !repeats_a_cause(cycle))
    gc_locker.add(cycle, paused);
}

void TriggerEvidence::add_failure(const Cycle& cycle, Nanos paused) {
  switch (cycle.failure) {
    case Failure::kEvacuation:
      evacuation_failures.add(cycle, paused);
      break;
    case Failure::kPromotion:
      promotion_failures.add(cycle, paused);
      break;
    case Failure::kConcurrentMode:
      concurrent_mode_failures.add(cycle, paused);
      break;
    case Failure::kDegenerated:
    case Failure::kUpgradedToFull:
      degenerated.add(cycle, paused);
      break;
    case Failure::kPinned:
      pinned_regions.add(cycle, paused);
      break;
    case Failure::kNone:
      break;
  }
}

void TriggerEvidence::explain_if_full(const Cycle& cycle) {
  const bool failed = cycle.failure != Failure::kNone;
  const bool follows_failure = std::exchange(last_cycle_failed, failed);
  if (cycle.kind != CycleKind::kFull || cycle.failure == Failure::kDegenerated ||
      was_requested(cycle.cause_class))
    return;
  if (failed || follows_failure) {
    ++full_after_failure;
    last_cycle_failed = true;
  } else if (cycle.cause_class != CauseClass::kMetadata) {
    unexplained_full.add(cycle, pause_time_of(cycle));
  }
}

// Some failures are followed by a full collection, and that is the worse case.
Judgement judge_failures(const TriggerEvidence& e, const Occurrences<Cycle>& seen,
                         std::string_view what, std::string_view advice) {
  if (seen.count == 0) return {};
  std::string message = fmt::format("{} {}.", what, how_often(seen));
  if (e.full_after_failure > 0) {
    message +=
        fmt::format(" Failures led to {}.", count_text(e.full_after_failure, "full collection"));
  }
  return finding_on(seen, e.full_after_failure > 0 ? kCritical : kWarning, message, advice);
}

Judgement evacuation_failure(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  const Run& run = summary_of(a).run;
  if (run.collector == kG1 && !run.covers.failures && e.evacuation_failures.count == 0) {
    return is_recording(run.format)
               ? Undecided{"no failures were recorded; add the JFR event jdk.EvacuationFailed"}
               : lacking("pauses", Lack::kPauses, run);
  }
  if (e.evacuation_failures.count == 0 && e.pinned_regions.count > 0) {
    return finding_on(e.pinned_regions, kNote,
                      fmt::format("G1 left regions in place that native code had pinned {}.",
                                  how_often(e.pinned_regions)),
                      "This is no lack of room. If the old generation grows from it, shorten JNI "
                      "critical sections.");
  }
  return judge_failures(
      e, e.evacuation_failures, "G1 ran out of room for survivors",
      java_version(run) < 9
          ? "Raise -Xmx, or start marking earlier with a lower -XX:InitiatingHeapOccupancyPercent."
          : "Raise -Xmx, or keep more room in reserve with -XX:G1ReservePercent, which also starts "
            "marking earlier.");
}

constexpr std::string_view kStartCmsEarlier =
    "Raise -Xmx, or start CMS earlier with a lower -XX:CMSInitiatingOccupancyFraction and "
    "-XX:+UseCMSInitiatingOccupancyOnly.";

Judgement promotion_failure(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  // Serial and Parallel collect the old generation only once it is full, so for them this is
  // routine.
  if (summary_of(a).run.collector != kCms) {
    if (e.promotion_failures.count == 0) return {};
    return finding_on(e.promotion_failures, kWarning,
                      fmt::format("The old generation had no room for survivors {}.",
                                  how_often(e.promotion_failures)),
                      "Raise -Xmx, or leave more of it to the old generation with a smaller -Xmn.");
  }
  return judge_failures(e, e.promotion_failures,
                        "The old generation was too full or too fragmented to take survivors",
                        kStartCmsEarlier);
}

Judgement concurrent_mode_failure(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  return judge_failures(e, e.concurrent_mode_failures,
                        "The old generation filled before CMS had finished", kStartCmsEarlier);
}

Judgement degenerated_cycle(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  return judge_failures(
      e, e.degenerated, "Shenandoah ran out of memory and finished its cycle in a pause",
      "Raise -Xmx, or give it more threads (-XX:ConcGCThreads) and the CPUs to run them.");
}

Judgement full_gc(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  const Run& run = summary_of(a).run;
  const bool avoids_full =
      run.collector == kG1 || run.collector == kCms || run.collector == kShenandoah;
  if (!avoids_full || e.unexplained_full.count == 0) return {};
  // The program may have asked for them.
  if (run.format->is_fragment()) return lacking("causes", Lack::kCauses, run);
  const Name cause = e.unexplained_full.worst.cause;
  if (e.unexplained_full.worst.cause_class == CauseClass::kTimer) {
    return finding_on(
        e.unexplained_full, kNote,
        fmt::format("G1 ran a periodic full collection {}.", how_often(e.unexplained_full)),
        "With -XX:+G1PeriodicGCInvokesConcurrent it runs beside the program.");
  }
  return finding_on(e.unexplained_full, kWarning,
                    fmt::format("{} fell back on a full collection {}{}.", run.collector->name,
                                how_often(e.unexplained_full),
                                cause.empty() ? "" : fmt::format(" ({})", cause.view())),
                    run.collector == kCms ? kStartCmsEarlier
                                          : "The heap filled before concurrent work could free it. "
                                            "Raise -Xmx, or -XX:ConcGCThreads.");
}

Judgement explicit_gc(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  const Summary& s = summary_of(a);
  if (lacks_causes(s)) {
    return lacking("causes", Lack::kCauses, s.run);
  }
  if (e.explicit_gc.count == 0) return {};
  const bool concurrent =
      s.run.collector == kG1 || s.run.collector == kCms || s.run.collector == kShenandoah;
  return finding_on(
      e.explicit_gc, kWarning,
      fmt::format("System.gc() forced a full collection {}.", how_often(e.explicit_gc)),
      concurrent ? "Remove the call, or let it run beside the program with "
                   "-XX:+ExplicitGCInvokesConcurrent. Calls an hour apart are RMI's."
                 : "Remove the call. -XX:+DisableExplicitGC ignores it, but direct buffers may "
                   "then be freed too late.");
}

Judgement diagnostic_gc(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  if (e.diagnostic_gc.count == 0) return {};
  return finding_on(e.diagnostic_gc, kNote,
                    fmt::format("A tool forced a full collection {} ({}).",
                                how_often(e.diagnostic_gc), e.diagnostic_gc.worst.cause.view()),
                    "Heap dumps, class histograms and `jcmd GC.run` stop the program. If nobody "
                    "asked for one, look for a monitoring script.");
}

Judgement gc_locker(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  if (e.gc_locker.count < 3 || e.gc_locker.count * 10 < summary_of(a).cycles) return {};
  return finding_on(e.gc_locker, kWarning,
                    fmt::format("{} of {} had to wait for native code to release an array.",
                                e.gc_locker.count, count_text(summary_of(a).cycles, "collection")),
                    "Look for long JNI critical sections, as in compression libraries, and pass "
                    "them smaller pieces. From JDK 22, G1 does not wait for them.");
}

constexpr Rule kTriggerRules[] = {
    {"evacuation-failure", evacuation_failure},
    {"promotion-failure", promotion_failure},
    {"concurrent-mode-failure", concurrent_mode_failure},
    {"degenerated-cycle", degenerated_cycle},
    {"full-gc", full_gc},
    {"explicit-gc", explicit_gc},
    {"diagnostic-gc", diagnostic_gc},
    {"gc-locker", gc_locker},
};

}  // namespace

std::span<const Rule> trigger_rules() { return kTriggerRules; }

void add_trigger_evidence(Analyses& analyses) { analyses.add<TriggerEvidence>(); }

}  // namespace gcconv::hotspot
