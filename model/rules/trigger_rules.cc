#include <fmt/format.h>

#include "model/records/quantities.h"
#include "model/rules/rule.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;
using enum Collector;
using enum Severity;

// "3 times, pausing for 120 ms in all"
std::string how_often(const Occurrences<Cycle>& seen) {
  return fmt::format("{}, pausing for {}{}", count_text(seen.count, "time"),
                     span_text(total_of(seen)), seen.count > 1 ? " in all" : "");
}

// Some failures are followed by a full collection, and that is the worse case.
Judgement failure(const Evidence& e, const Occurrences<Cycle>& seen, std::string_view what,
                  std::string_view advice) {
  if (seen.count == 0) return {};
  std::string message = fmt::format("{} {}.", what, how_often(seen));
  if (e.full_after_failure > 0) {
    message +=
        fmt::format(" Failures led to {}.", count_text(e.full_after_failure, "full collection"));
  }
  return finding_on(seen, e.full_after_failure > 0 ? kCritical : kWarning, message, advice);
}

Judgement evacuation_failure(const Evidence& e) {
  const Run& run = e.summary.run;
  if (run.collector == kG1 && !run.covers.failures && e.evacuation_failures.count == 0) {
    return run.format == Format::kJfr || run.format == Format::kJfrJson
               ? Undecided{"no failures were recorded; add the JFR event jdk.EvacuationFailed"}
               : lacking("pauses", Detail::kPauses, run);
  }
  if (e.evacuation_failures.count == 0 && e.pinned_regions.count > 0) {
    return finding_on(e.pinned_regions, kNote,
                      fmt::format("G1 left regions in place that native code had pinned {}.",
                                  how_often(e.pinned_regions)),
                      "This is no lack of room. If the old generation grows from it, shorten JNI "
                      "critical sections.");
  }
  return failure(
      e, e.evacuation_failures, "G1 ran out of room for survivors",
      java_version(run) < 9
          ? "Raise -Xmx, or start marking earlier with a lower -XX:InitiatingHeapOccupancyPercent."
          : "Raise -Xmx, or keep more room in reserve with -XX:G1ReservePercent, which also starts "
            "marking earlier.");
}

constexpr std::string_view kStartCmsEarlier =
    "Raise -Xmx, or start CMS earlier with a lower -XX:CMSInitiatingOccupancyFraction and "
    "-XX:+UseCMSInitiatingOccupancyOnly.";

Judgement promotion_failure(const Evidence& e) {
  // Serial and Parallel collect the old generation only once it is full, so for them this is
  // routine.
  if (e.summary.run.collector != kCms) {
    if (e.promotion_failures.count == 0) return {};
    return finding_on(e.promotion_failures, kWarning,
                      fmt::format("The old generation had no room for survivors {}.",
                                  how_often(e.promotion_failures)),
                      "Raise -Xmx, or leave more of it to the old generation with a smaller -Xmn.");
  }
  return failure(e, e.promotion_failures,
                 "The old generation was too full or too fragmented to take survivors",
                 kStartCmsEarlier);
}

Judgement concurrent_mode_failure(const Evidence& e) {
  return failure(e, e.concurrent_mode_failures, "The old generation filled before CMS had finished",
                 kStartCmsEarlier);
}

Judgement degenerated_cycle(const Evidence& e) {
  return failure(
      e, e.degenerated, "Shenandoah ran out of memory and finished its cycle in a pause",
      "Raise -Xmx, or give it more threads (-XX:ConcGCThreads) and the CPUs to run them.");
}

Judgement full_gc(const Evidence& e) {
  const Run& run = e.summary.run;
  const bool avoids_full =
      run.collector == kG1 || run.collector == kCms || run.collector == kShenandoah;
  if (!avoids_full || e.unexplained_full.count == 0) return {};
  const Name cause = e.unexplained_full.worst.cause;
  if (cause == "G1 Periodic Collection") {
    return finding_on(
        e.unexplained_full, kNote,
        fmt::format("G1 ran a periodic full collection {}.", how_often(e.unexplained_full)),
        "With -XX:+G1PeriodicGCInvokesConcurrent it runs beside the program.");
  }
  return finding_on(e.unexplained_full, kWarning,
                    fmt::format("{} fell back on a full collection {}{}.", word_for(run.collector),
                                how_often(e.unexplained_full),
                                cause.empty() ? "" : fmt::format(" ({})", cause.view())),
                    run.collector == kCms ? kStartCmsEarlier
                                          : "The heap filled before concurrent work could free it. "
                                            "Raise -Xmx, or -XX:ConcGCThreads.");
}

Judgement explicit_gc(const Evidence& e) {
  const Summary& s = e.summary;
  if (s.of(CycleKind::kFull).cycles > 0 && e.cycles_with_cause == 0) {
    return lacking("causes", Detail::kCauses, s.run);
  }
  if (e.explicit_gc.count == 0) return {};
  if (s.run.runtime == Runtime::kDotnet) {
    return finding_on(e.explicit_gc, kWarning,
                      fmt::format("The program induced a collection {}.", how_often(e.explicit_gc)),
                      "Find the caller of GC.Collect in the stacks of the GC/Triggered event, and "
                      "remove the call.");
  }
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

Judgement diagnostic_gc(const Evidence& e) {
  if (e.diagnostic_gc.count == 0) return {};
  return finding_on(e.diagnostic_gc, kNote,
                    fmt::format("A tool forced a full collection {} ({}).",
                                how_often(e.diagnostic_gc), e.diagnostic_gc.worst.cause.view()),
                    "Heap dumps, class histograms and `jcmd GC.run` stop the program. If nobody "
                    "asked for one, look for a monitoring script.");
}

Judgement gc_locker(const Evidence& e) {
  if (e.gc_locker.count < 3 || e.gc_locker.count * 10 < e.summary.cycles) return {};
  return finding_on(e.gc_locker, kWarning,
                    fmt::format("{} of {} had to wait for native code to release an array.",
                                e.gc_locker.count, count_text(e.summary.cycles, "collection")),
                    "Look for long JNI critical sections, as in compression libraries, and pass "
                    "them smaller pieces. From JDK 22, G1 does not wait for them.");
}

Judgement blocking_gen2(const Evidence& e) {
  if (e.summary.run.runtime != Runtime::kDotnet || e.unexplained_full.count == 0) return {};
  const Cycle& worst = e.unexplained_full.worst;
  const DotnetDetails details = worst.dotnet.value_or(DotnetDetails{});
  const std::optional<Bytes> gen2 = worst.spaces[Space::kGen2].before;
  std::string reason = fmt::format("The longest was set off by {}.",
                                   worst.cause.empty() ? "an unknown cause" : worst.cause.view());
  std::string_view advice =
      "Check that concurrent GC is on (System.GC.Concurrent). Small heaps are collected this way "
      "by design.";
  if (details.memory_load_pct >= 90) {
    reason = fmt::format("At the longest, memory load was {}%.", *details.memory_load_pct);
    advice =
        "At 90% memory load the GC compacts in a pause. Raise the machine's or container's memory, "
        "or keep less.";
  } else if (gen2 && details.gen2_free_before > *gen2 / 2) {
    reason = fmt::format("At the longest, {} of gen2's {} was free space.",
                         size_text(*details.gen2_free_before), size_text(*gen2));
    advice =
        "The GC compacts a fragmented gen2 in a pause. Look for objects that live just long enough "
        "to be promoted, and for pinning.";
  }
  return finding_on(e.unexplained_full, e.unexplained_full.severity >= 50ms ? kWarning : kNote,
                    fmt::format("A gen2 collection blocked the program {}. {}",
                                how_often(e.unexplained_full), reason),
                    advice);
}

Judgement large_objects(const Evidence& e) {
  if (e.summary.run.runtime != Runtime::kDotnet) return {};
  const Count gen2 = e.summary.generations[2].blocking + e.summary.generations[2].background;
  if (e.large_object_gen2.count < 3 || e.large_object_gen2.count * 2 <= gen2) return {};
  return finding_on(e.large_object_gen2, kWarning,
                    fmt::format("Large allocations set off {} of {}.", e.large_object_gen2.count,
                                count_text(gen2, "gen2 collection")),
                    "Objects of 85,000 bytes or more are collected only with gen2. Reuse such "
                    "buffers, as with ArrayPool<T>.");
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
    {"blocking-gen2", blocking_gen2},
    {"large-objects", large_objects},
};

}  // namespace

std::span<const Rule> trigger_rules() { return kTriggerRules; }

}  // namespace gcconv
