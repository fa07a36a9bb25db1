// The rules that judge an Android app.
#include <fmt/format.h>

#include "model/analysis/core/sample_folds.h"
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

constexpr Threshold kNoFreeHeap{"free_pct", Past::kUnder, 3,
                                "A blocking collection counts if it leaves this little free; below "
                                "its limit the heap grows instead"};
constexpr Threshold kSeveralChoked{"choked_collections", Past::kFrom, 3,
                                   "A warning from this many"};
constexpr Threshold kNearLimit{"live_pct", Past::kFrom, 95,
                               "Of the limit, if the log gives it. Critical, and one is enough"};
constexpr Threshold kHugeAllocation{
    "allocation_of_limit_pct", Past::kFrom, 25,
    "One that failed was this much of the limit, or else of what was live"};

struct Evidence final : RunSink {
  void on_sample(const Sample& sample) override {
    if (sample.kind == kFreeShare) free_pct = sample.value;
  }
  void on_cycle(const Cycle& cycle) override {
    if (cycle.cause == kNativeAlloc) for_native_memory.add(cycle, pause_time_of(cycle));
    // The thread that allocated runs such a collection itself.
    if (cycle.cause == kAlloc) waits.add(occasion_of(cycle), cycle.duration.value_or(Nanos{}));
    if (cycle.cause == kAlloc && kNoFreeHeap.passed_by(free_pct))
      choked.add(cycle, cycle.duration.value_or(Nanos{}));
  }
  void on_stall(const Stall& stall) override { waits.add(occasion_of(stall), stall.duration); }

  Occurrences<Cycle> for_native_memory;
  Occurrences<Occasion> waits;
  Occurrences<Cycle> choked;
  double free_pct = 100;  // of the cycle to come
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

Judgement measure_fullness(Trial& t) {
  const Occurrences<Cycle>& choked = t.get<Evidence>().choked;
  const Bytes used = choked.worst.heap.after.value_or(0);
  const std::optional<Bytes>& limit = t.run.heap_max;
  const bool are_many = t.passes(kSeveralChoked, choked.count);
  if (limit ? !t.passes(kNearLimit, percent_of(used, *limit)) : !are_many) return Cleared{};
  Finding finding =
      finding_on(choked, limit ? Severity::kCritical : Severity::kWarning,
                 fmt::format("After {}, the heap was still full, with {} in use{}.",
                             count_text(choked.count, "blocking collection"), size_text(used),
                             limit ? fmt::format(" of its limit of {}", size_text(*limit)) : ""));
  finding.period.reset();  // it was as full between them
  return finding;
}

Judgement measure_huge_allocation(Trial& t) {
  const std::optional<double> size = t.get<SampleFolds>().value_of(kFailedAllocation);
  const std::optional<Occasion>& error = first_marker(MarkerKind::kOutOfMemory, t.analyses);
  if (!t.saw("out_of_memory_errors", size && error ? 1 : 0)) return Cleared{};
  const Bytes live = t.summary.heap_after_last.value_or(0);
  if (!t.passes(kHugeAllocation,
                percent_of(*size, static_cast<double>(t.run.heap_max.value_or(live)))))
    return Cleared{};
  return Finding{
      Severity::kCritical,
      fmt::format(
          "One allocation of {} failed, in a heap with {} in use{}.", size_text(*size),
          size_text(live),
          t.run.heap_max ? fmt::format(" and a limit of {}", size_text(*t.run.heap_max)) : ""),
      *error};
}

Judgement measure_waits(Trial& t) {
  const Occurrences<Occasion>& waits = t.get<Evidence>().waits;
  if (!t.saw("waits", waits.count)) return Cleared{};
  return finding_on(waits,
                    t.passes(kMissedFrame, waits.longest) ? Severity::kWarning : Severity::kNote,
                    fmt::format("The heap was full, and a thread that allocated had to wait for a "
                                "collection at least {}, for up to {}.",
                                count_text(waits.count, "time"), span_text(waits.longest)));
}

// The runtime collects several times before it gives up on an allocation.
bool led_up_to_error(const Analyses& a, const Finding& effect) {
  constexpr Nanos kJustBefore = std::chrono::seconds(5);
  const std::optional<Nanos> error = first_marker(MarkerKind::kOutOfMemory, a)->start.elapsed;
  return !error || !effect.period || effect.period->first + kJustBefore >= *error;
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
                .causes = {{RuleId::kHugeAllocation}, leak_as_cause(), full_heap_as_cause()}}),
      leak_in_a_sample(),
      {.id = RuleId::kHugeAllocation,
       .finds =
           "The allocation that got an OutOfMemoryError was a large part of the heap. Critical",
       .reads = analyses<FirstMarkers>(),
       .thresholds = {kHugeAllocation},
       .measure = measure_huge_allocation,
       .advise = saying("The error's stack trace shows where, and a heap dump would not. Read "
                        "files in pieces, and decode images at the size that is shown.")},
      {.id = RuleId::kHeapTooFull,
       .finds = "Blocking collections leave next to nothing free",
       .reads = analyses<Evidence>(),
       .thresholds = {kNoFreeHeap, kSeveralChoked, kNearLimit},
       .measure = measure_fullness,
       .advise = saying("The app keeps as much as its heap may hold. Take a heap dump in Android "
                        "Studio's Memory Profiler, and give caches a bound."),
       .causes = {{RuleId::kMemoryLeak}}},
      {.id = RuleId::kAllocationStall,
       .finds = "A thread waited for a collection, or ran one to allocate",
       .reads = analyses<Evidence>(),
       .thresholds = {kMissedFrame},
       .measure = measure_waits,
       .advise = saying("Allocate less, above all while drawing or scrolling."),
       .causes = {leak_as_cause(),
                  full_heap_as_cause(),
                  {RuleId::kHugeAllocation, led_up_to_error}}},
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
