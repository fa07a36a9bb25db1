// The rules that judge a V8 isolate.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "model/analysis/core/sample_folds.h"
#include "model/records/quantities.h"
#include "model/rules/memory_rules.h"
#include "model/rules/pause_rules.h"
#include "model/rules/process_rules.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/v8/profile.h"

namespace gcconv::v8 {
namespace {

constexpr Threshold kFutile{"left_pct", Past::kOver, 95,
                            "A mark-compact is futile if it leaves this much of the heap"};
constexpr Threshold kStarving{"program_share_pct", Past::kUnder, 50,
                              "And the program this little of the time"};
constexpr Threshold kManyFutile{"futile_in_a_row", Past::kFrom, 3,
                                "V8 gives up after four of its own"};
// The last mark-compact shows a full heap if it left this much.
constexpr double kFreedLittlePct = 75;
// Near its limit V8 collects because allocations fail, or all the time.
constexpr double kAtEasePct = 90;

constexpr Threshold kOldHardlyGrew{"old_growth_bytes", Past::kUnder, 4 * kMiB,
                                   "A mark-compact is early if the old space grew less than this "
                                   "since the last; V8 allows it 8 MiB or more"};
constexpr Threshold kSeveralEarly{"early_mark_compacts", Past::kFrom, 5, "This many were early"};
constexpr Threshold kMostlyEarly{"early_mark_compacts_pct", Past::kFrom, 50,
                                 "And this much of all"};

// V8 starts a mark-compact when the old space has grown by enough, or the memory outside the heap
// that its objects hold has. Most traces do not say which, but only the second comes early.
struct EarlyMarkCompacts final : RunSink {
  void on_sample(const Sample& sample) override { is_reducing_ |= sample.kind == kReduceCycles; }

  void on_cycle(const Cycle& cycle) override {
    constexpr Bytes kUsualSemiSpace = 16 * kMiB;
    const bool reduces = std::exchange(is_reducing_, false);
    if (!cycle.heap.before || !cycle.heap.after) return;
    const Bytes allocated = *cycle.heap.before - last_after_;
    const Bytes promoted = std::exchange(last_after_, *cycle.heap.after) - kept_.value_or(0);
    if (cycle.kind == CycleKind::kYoung) {
      if (*cycle.heap.before - *cycle.heap.after > allocated / 2)
        largest_young_ = std::max(largest_young_, allocated);
      return;
    }
    const bool is_first = !std::exchange(kept_, cycle.heap.after);
    if (is_first || reduces || was_requested(cycle.cause_class)) return;
    ++all;
    const Bytes beyond_young = allocated - std::max(largest_young_, kUsualSemiSpace);
    if (cycle.cause.view().starts_with("external") ||
        (cycle.kind == CycleKind::kOld &&
         kOldHardlyGrew.passed_by(promoted + std::max<Bytes>(beyond_young, 0))))
      early.add(cycle, pause_time_of(cycle));
  }

  Occurrences<Cycle> early;
  Count all = 0;

 private:
  bool is_reducing_ = false;
  Bytes last_after_ = 0;
  std::optional<Bytes> kept_;  // by the last mark-compact
  Bytes largest_young_ = 0;
};

struct Evidence final : RunSink {
  void on_sample(const Sample& sample) override {
    if (sample.kind == kMutatorUtilization) utilization_pct = sample.value;
  }

  void on_marker(const Marker& marker) override {
    if (reason_of_death.empty()) reason_of_death = marker.reason;
  }

  void on_cycle(const Cycle& cycle) override {
    if (cycle.kind == CycleKind::kYoung) return young_allocated.add(cycle.allocated);
    if (was_requested(cycle.cause_class) || !cycle.heap.before || !cycle.heap.after) return;
    keep_max(most_kept, cycle.heap.after);
    const double left_pct = percent_of(*cycle.heap.after, *cycle.heap.before);
    last_freed_little = left_pct > kFreedLittlePct;

    // --trace-gc-nvp does not give the utilization, but the share of the time that was paused is
    // like it.
    const Nanos end = cycle.start.elapsed.value_or(Nanos{}) + cycle.duration.value_or(Nanos{});
    const Nanos since_last = std::max(end - std::exchange(last_end, end), pause_time_of(cycle));
    const double program_pct =
        utilization_pct.value_or(100 - percent_of(pause_time_of(cycle), since_last));
    was_at_ease = cycle.kind == CycleKind::kOld && program_pct >= kAtEasePct;
    const bool is_futile = kStarving.passed_by(program_pct) && kFutile.passed_by(left_pct);
    futile_in_a_row = is_futile ? futile_in_a_row + 1 : 0;
    most_futile_in_a_row = std::max(most_futile_in_a_row, futile_in_a_row);
    if (is_futile) futile.add(cycle, pause_time_of(cycle));
  }

  Occurrences<Cycle> futile;
  Count futile_in_a_row = 0;
  Count most_futile_in_a_row = 0;
  std::optional<Bytes> most_kept;  // after a mark-compact
  bool last_freed_little = false;
  bool was_at_ease = false;  // at the last mark-compact
  Name reason_of_death;
  Total<Bytes> young_allocated;
  std::optional<double> utilization_pct;
  Nanos last_end{};
};

Advice more_old_space(const Analyses& a, std::string_view more) {
  const Bytes kept = a.get<Evidence>().most_kept.value_or(summary_of(a).heap_after_max.value_or(0));
  const Flag flag{"--max-old-space-size", std::to_string(whole_mib(2 * static_cast<double>(kept)))};
  return {fmt::format("Raise the limit with {}, twice the {} that was kept. {}", flag.text(),
                      size_text(kept), more),
          {flag}};
}

// A scavenge costs what survives it, so a larger semi-space makes them fewer and no longer. V8
// grows it only while much survives, which is why the least size is set too.
Advice more_young_space(const Analyses& a, double overhead_pct) {
  constexpr double kAimPct = 4;
  constexpr Count kLeastMib = 32;
  constexpr Count kMostMib = 128;
  constexpr Count kSpacesOfThatSize = 3;
  const Count scavenges = std::max<Count>(summary_of(a).of(CycleKind::kYoung).cycles, 1);
  const Bytes each = a.get<Evidence>().young_allocated.value().value_or(0) / scavenges;
  const auto wanted = static_cast<std::uint64_t>(
      whole_mib(std::max<double>(overhead_pct / kAimPct, 2) * static_cast<double>(each)));
  const Count size = std::clamp(static_cast<Count>(std::bit_ceil(wanted)), kLeastMib, kMostMib);
  if (size * kMiB < 2 * each)
    return {
        "Most of it is scavenges, though the young generation is large. Allocate less; --heap-prof "
        "shows what does."};
  return {fmt::format("Most of it is scavenges, one for each {} allocated. A semi-space of {} MiB "
                      "makes them fewer, and costs {} MiB of memory.",
                      size_text(each), size, kSpacesOfThatSize * size),
          {{"--min-semi-space-size", std::to_string(size)},
           {"--max-semi-space-size", std::to_string(size)}}};
}

enum class Death : std::uint8_t { kFullHeap, kOneAllocation, kTooLarge, kRefused, kUnknown };

// Node.js says "JavaScript heap out of memory" of all of them.
Death death_of(const Analyses& a) {
  const auto& e = a.get<Evidence>();
  if (e.reason_of_death == kObjectLimit) return Death::kTooLarge;
  if (e.reason_of_death == kSystemMemory) return Death::kRefused;
  if (e.reason_of_death == kHeapLimit)
    return e.last_freed_little ? Death::kFullHeap : Death::kOneAllocation;
  if (e.was_at_ease) return Death::kRefused;
  return e.last_freed_little ? Death::kFullHeap : Death::kUnknown;
}

std::string describe_death(const Analyses& a) {
  switch (death_of(a)) {
    case Death::kFullHeap:
      return "The JavaScript heap reached its limit, and the process died.";
    case Death::kOneAllocation:
      return "The process died at the heap's limit, though the trace shows no full heap before "
             "that.";
    case Death::kTooLarge:
      return "The process died as one array, string or Map grew past V8's own limit for its size.";
    case Death::kRefused:
      return "The process died for want of memory with no sign of a heap near its limit, as when "
             "the system refuses it more.";
    case Death::kUnknown:
      break;
  }
  return "The process died for want of memory, though the trace shows no full heap before that.";
}

Advice advice_on_death(const Analyses& a, const Finding& /*found*/) {
  switch (death_of(a)) {
    case Death::kFullHeap:
      return more_old_space(a,
                            "If it then ends the same way, that is a leak, and "
                            "--heapsnapshot-near-heap-limit=1 shows what is kept.");
    case Death::kOneAllocation:
      return {
          "Look in the crash's stack for one huge allocation, such as a whole file that is "
          "parsed at once. The trace does not show what limit would hold it."};
    case Death::kTooLarge:
      return {
          "No option raises that. The crash's stack shows what kind it is; split it, or give it a "
          "bound."};
    case Death::kRefused:
      return {
          "A higher heap limit does not help. Look at the free memory, `ulimit -v` and "
          "vm.max_map_count."};
    case Death::kUnknown:
      break;
  }
  return {
      "Read the FATAL ERROR line and its stack. One array, string or Map may have grown past "
      "V8's own limit, which no option raises."};
}

bool died_of_a_full_heap(const Analyses& a, const Finding& /*effect*/) {
  return death_of(a) == Death::kFullHeap;
}

Judgement measure_futility(Trial& t) {
  const auto& e = t.get<Evidence>();
  if (!t.passes(kManyFutile, e.most_futile_in_a_row)) return Cleared{};
  return finding_on(
      e.futile, Severity::kCritical,
      fmt::format(
          "{} freed under {}% of the heap each, and left the program less than half of the time.",
          count_text(e.futile.count, "mark-compact"), 100 - kFutile.value));
}

Advice advice_on_long_pause(const Analyses& /*a*/, const Finding& found) {
  if (found.pause->pause.kind == CycleKind::kYoung)
    return {
        "The event loop stood still. A scavenge copies what survives, so hold fewer new objects at "
        "once; if little survived, look for CPU throttling."};
  return {
      "The event loop stood still. A mark-compact grows with the live heap, so keep less, or "
      "spread it over several processes."};
}

bool is_a_mark_compact(const Analyses& /*a*/, const Finding& effect) {
  return effect.pause->pause.kind != CycleKind::kYoung;
}

Nanos incremental_marking(const Analyses& a) {
  return span_of_millis(a.get<SampleFolds>().value_of(kIncrementalMarking).value_or(0));
}

Nanos time_in_gc(const Analyses& a) {
  return *summary_of(a).paused_within() + incremental_marking(a);
}

bool is_mostly_scavenges(const Analyses& a) {
  return total_of(summary_of(a).of(CycleKind::kYoung).pauses.total) > time_in_gc(a) / 2;
}

bool is_mostly_mark_compacts(const Analyses& a, const Finding& effect) {
  return !is_mostly_scavenges(a) && was_heap_high_by_then(a, effect);
}

Judgement measure_early_mark_compacts(Trial& t) {
  const auto& e = t.get<EarlyMarkCompacts>();
  // At its limit the old space has no room to grow either.
  if (!t.passes(kSeveralEarly, e.early.count) ||
      t.saw("futile_mark_compacts", t.get<Evidence>().futile.count) ||
      !t.passes(kMostlyEarly, percent_of(e.early.count, e.all)))
    return Cleared{};
  return finding_on(
      e.early, Severity::kNote,
      fmt::format("{} of {} came though the old space had hardly grown, pausing for {} in all. So "
                  "memory outside the heap set them off, which no size in the trace includes.",
                  e.early.count, count_text(e.all, "mark-compact"), span_text(total_of(e.early))));
}

Advice advice_on_overhead(const Analyses& a, const Finding& /*found*/) {
  if (is_mostly_scavenges(a))
    return more_young_space(a, percent_of(time_in_gc(a), *summary_of(a).duration));
  return {
      "Most of it is mark-compacts. Let fewer objects outlive two scavenges; and if the heap is "
      "near --max-old-space-size, raise that."};
}

std::vector<RuleSpec> own_rules() {
  return {
      tailored(out_of_memory_rule(
                   {describe_death,
                    [](const Analyses& a) { return a.get<Evidence>().futile_in_a_row > 0; }}),
               {.reads = analyses<Evidence>(),
                .advise = advice_on_death,
                .causes = {{RuleId::kMemoryLeak, died_of_a_full_heap},
                           {RuleId::kHeapTooFull, died_of_a_full_heap}}}),
      tailored(
          memory_leak_rule(),
          {.advise = saying(
               "Take two heap snapshots some minutes apart (--heapsnapshot-signal=SIGUSR2), and "
               "compare them in Chrome's DevTools. A higher limit only puts off the end.")}),
      rising_heap_rule(),
      {.id = RuleId::kHeapTooFull,
       .finds = "Mark-compacts in a row free next to nothing, and take most of the time. Critical",
       .reads = analyses<Evidence>(),
       .thresholds = {kFutile, kStarving, kManyFutile},
       .measure = measure_futility,
       .advise = [](const Analyses& a,
                    const Finding& /*found*/) { return more_old_space(a, "Or keep less."); },
       .causes = {{RuleId::kMemoryLeak}}},
      {.id = RuleId::kExternalMemory,
       .finds = "Most mark-compacts come before the heap calls for them, as memory outside it "
                "grows. A note",
       .reads = analyses<EarlyMarkCompacts, Evidence>(),
       .thresholds = {kOldHardlyGrew, kSeveralEarly, kMostlyEarly},
       .measure = measure_early_mark_compacts,
       .advise = saying("That is mostly Buffers and ArrayBuffers, and no heap option changes it. "
                        "Watch process.memoryUsage().arrayBuffers: if it keeps rising, they leak. "
                        "Otherwise reuse them, or stream in smaller pieces."),
       .causes = {{RuleId::kNativeMemory}}},
      tailored(explicit_gc_rule("global.gc()"),
               {.advise = saying(
                    "Each is a whole collection in one pause. Remove the call, and --expose-gc.")}),
      tailored(long_pause_rule(kProfile), {.advise = advice_on_long_pause,
                                           .causes = {{RuleId::kHeapTooFull,
                                                       is_a_mark_compact,
                                                       {Blame::kOwnWork, Blame::kNoRoom}}}}),
      tailored(overhead_rule({"Steps of incremental marking", incremental_marking}),
               {.reads = analyses<Evidence>(),
                .advise = advice_on_overhead,
                .causes = {{RuleId::kHeapTooFull, is_mostly_mark_compacts},
                           {RuleId::kMemoryLeak, is_mostly_mark_compacts},
                           {RuleId::kExternalMemory, is_mostly_mark_compacts}}}),
  };
}

}  // namespace

std::span<const RuleSpec> list_rules() {
  constexpr NativeMemory kNative{
      "Most often these are Buffers that are kept, which process.memoryUsage().arrayBuffers counts "
      "and a heap snapshot finds. Otherwise look at zlib streams that are not closed, native "
      "add-ons, and the heaps of worker threads.",
      128 * kMiB};  // the young generation at its largest
  static const std::vector<RuleSpec> kRules = joined({process_rules(kNative), own_rules()});
  return kRules;
}

}  // namespace gcconv::v8
