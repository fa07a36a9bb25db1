// The rules that judge an Android app.
#include <fmt/format.h>

#include "model/records/quantities.h"
#include "model/rules/memory_rules.h"
#include "model/rules/pause_rules.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/art/profile.h"

namespace gcconv::art {
namespace {

constexpr Threshold kLateRise{"rise_of_run_pct", Past::kUnder, 50,
                              "Not decided for a shorter rise: only slow collections are logged, "
                              "so a few in a row can seem to rise"};
constexpr Threshold kMissedFrame{"wait_max_ms", Past::kFrom, to_millis(kFrame),
                                 "A warning: that is a frame at 60 Hz"};
constexpr Threshold kSeveralNative{"native_collections", Past::kFrom, 3,
                                   "Native memory set off this many"};
constexpr Threshold kMostlyNative{"native_collections_pct", Past::kOver, 50,
                                  "And this much of those that were logged"};

struct Evidence final : RunSink {
  void on_cycle(const Cycle& cycle) override {
    if (cycle.cause == kNativeAlloc) for_native_memory.add(cycle, pause_time_of(cycle));
    // The thread that allocated runs such a collection itself.
    if (cycle.cause == kAlloc) waits.add(event_of(cycle), cycle.duration.value_or(Nanos{}));
  }
  void on_stall(const Stall& stall) override { waits.add(event_of(stall), stall.duration); }

  Occurrences<Cycle> for_native_memory;
  Occurrences<Event> waits;
};

RuleSpec leak_in_a_sample() {
  RuleSpec rule = tailored(
      memory_leak_rule(),
      {.thresholds = {kLateRise},
       .advise =
           saying("Take two heap dumps some minutes apart in Android Studio's Memory Profiler, and "
                  "look for activities, fragments and bitmaps that should be gone.")});
  rule.measure = [common = rule.measure](Trial& t) -> Judgement {
    const LiveTrend& live = t.get<LiveSet>().trend();
    if (live.is_rising() &&
        t.passes(kLateRise, percent_of(live.growth->length(), *t.summary.duration)))
      return Undecided{Lack::kLongRise};
    return common(t);
  };
  return rule;
}

Judgement measure_waits(Trial& t) {
  const Occurrences<Event>& waits = t.get<Evidence>().waits;
  if (!t.saw("waits", waits.count)) return Cleared{};
  return finding_on(waits,
                    t.passes(kMissedFrame, waits.longest) ? Severity::kWarning : Severity::kNote,
                    fmt::format("The heap was full, and a thread that allocated had to wait for a "
                                "collection at least {}, for up to {}.",
                                count_text(waits.count, "time"), span_text(waits.longest)));
}

Judgement measure_native_allocation(Trial& t) {
  const Occurrences<Cycle>& native = t.get<Evidence>().for_native_memory;
  if (!t.passes(kSeveralNative, native.count) ||
      !t.passes(kMostlyNative, percent_of(native.count, t.summary.cycles)))
    return Cleared{};
  return finding_on(native, Severity::kWarning,
                    fmt::format("Native memory set off {} of {}.", native.count,
                                count_text(t.summary.cycles, "logged collection")));
}

}  // namespace

std::span<const RuleSpec> list_rules() {
  static const std::vector<RuleSpec> kRules{
      tailored(out_of_memory_rule(),
               {.advise = saying("The heap reached its growth limit. Take a heap dump in Android "
                                 "Studio's Memory Profiler."),
                .causes = {leak_as_cause()}}),
      leak_in_a_sample(),
      {.id = RuleId::kAllocationStall,
       .finds = "A thread waited for a collection, or ran one to allocate",
       .reads = analyses<Evidence>(),
       .thresholds = {kMissedFrame},
       .measure = measure_waits,
       .advise = saying("Allocate less, above all while drawing or scrolling."),
       .causes = {leak_as_cause()}},
      tailored(
          explicit_gc_rule("System.gc() or the like"),
          {.advise = saying("Trust the collector: explicit collections block the caller, waste CPU "
                            "and can drop frames. The system and profilers ask for some too.")}),
      {.id = RuleId::kNativeAllocation,
       .finds = "Native memory drives the collector. A warning",
       .reads = analyses<Evidence>(),
       .thresholds = {kSeveralNative, kMostlyNative},
       .measure = measure_native_allocation,
       .advise = saying("Reuse what holds native memory, such as bitmaps, or release it sooner.")},
      tailored(long_pause_rule(kProfile),
               {.advise = saying(
                    "That is longer than a frame. These pauses are mostly the wait for threads to "
                    "stop, so look for a busy device, or a thread in a long call.")}),
  };
  return kRules;
}

}  // namespace gcconv::art
