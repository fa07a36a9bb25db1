// The rules that judge an OpenJ9 JVM.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/records/quantities.h"
#include "model/rules/grading.h"
#include "model/rules/memory_rules.h"
#include "model/rules/pause_rules.h"
#include "model/rules/starvation_rules.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/openj9/profile.h"

namespace gcconv::openj9 {
namespace {

constexpr Threshold kCrowdedTenure{"tenure_full_pct", Past::kOver, 70,
                                   "The JVM grows the heap to keep 30% free, if it can"};
constexpr Threshold kFullTenure{"tenure_full_pct", Past::kOver, 90,
                                "Critical: an OutOfMemoryError is near"};
constexpr Threshold kAtLimit{"committed_pct", Past::kFrom, 95,
                             "Of the limit, so the heap cannot grow"};

// Global collections, and the most of tenure that one left in use.
struct Crowding {
  Occurrences<Cycle> crowded;
  double most_full_pct = 0;
};

struct Evidence final : RunSink {
  void on_cycle(const Cycle& cycle) override {
    if (cycle.failure == Failure::kPromotion) failed_promotions.add(cycle, pause_time_of(cycle));
    if (cycle.failure == Failure::kConcurrentMode) lost_races.add(cycle, pause_time_of(cycle));
    if (!cycle.live || !cycle.heap.committed) return;
    const double full =
        percent_of(*cycle.live, cycle.spaces[kOldSpace].committed.value_or(*cycle.heap.committed));
    Crowding& at_this_size = by_committed[*cycle.heap.committed / kMiB * kMiB];
    at_this_size.most_full_pct = std::max(at_this_size.most_full_pct, full);
    if (kCrowdedTenure.passed_by(full)) at_this_size.crowded.add(cycle, pause_time_of(cycle));
    // The limit is no less than the largest, so smaller sizes were not near it.
    while (by_committed.size() > 1 && !kAtLimit.passed_by(percent_of(by_committed.begin()->first,
                                                                     by_committed.rbegin()->first)))
      by_committed.erase(by_committed.begin());
  }

  Occurrences<Cycle> failed_promotions;
  Occurrences<Cycle> lost_races;
  std::map<Bytes, Crowding> by_committed;  // since the limit is sure only at the run's end
};

Crowding crowding_at_limit(const Analyses& a) {
  Crowding all;
  for (const auto& [committed, some] : a.get<Evidence>().by_committed) {
    if (!kAtLimit.passed_by(percent_of(committed, summary_of(a).run.heap_max.value_or(0))))
      continue;
    all.crowded.add(some.crowded);
    all.most_full_pct = std::max(all.most_full_pct, some.most_full_pct);
  }
  return all;
}

// Enough to leave half of tenure free.
Advice larger_heap(const Analyses& a, std::string_view more) {
  constexpr double kLeastGrowth = 1.25;
  const std::optional<Bytes>& limit = summary_of(a).run.heap_max;
  if (!limit) return {fmt::format("Raise -Xmx. {}", more)};
  const Crowding at_limit = crowding_at_limit(a);
  const double growth =
      at_limit.crowded.count > 0 ? 2 * at_limit.most_full_pct / 100 : kLeastGrowth;
  const Flag flag{"-Xmx", fmt::format("{}m", whole_mib(growth * static_cast<double>(*limit))), ""};
  return {fmt::format("Raise the heap from {} with {}. {}", size_text(*limit), flag.text(), more),
          {flag}};
}

Advise advising_larger_heap(std::string_view more) {
  return [more](const Analyses& a, const Finding& /*found*/) { return larger_heap(a, more); };
}

Judgement measure_tenure(Trial& t) {
  const auto& sizes = t.get<Evidence>().by_committed;
  if (sizes.empty()) return Undecided{Lack::kLiveSet};
  const Crowding at_limit = crowding_at_limit(t.analyses);
  if (!t.passes(kAtLimit, percent_of(sizes.rbegin()->first, *t.run.heap_max)) ||
      !t.passes(kCrowdedTenure, at_limit.most_full_pct))
    return Cleared{};
  Finding finding = finding_on(
      at_limit.crowded,
      t.passes(kFullTenure, at_limit.most_full_pct) ? Severity::kCritical : Severity::kWarning,
      fmt::format("After {}, up to {} of tenure was still in use, and the heap could "
                  "not grow to keep {}% free.",
                  count_text(at_limit.crowded.count, "global collection"),
                  percent_text(at_limit.most_full_pct), 100 - kCrowdedTenure.value));
  finding.period.reset();  // it was as full between them
  return finding;
}

// A global collection follows each, so they are a warning however short they were.
Judgement measure_failures(Trial& t, const Occurrences<Cycle>& failed, std::string_view what) {
  if (!t.saw("failures", failed.count)) return Cleared{};
  const bool has_pauses = total_of(failed) > Nanos{};
  return finding_on(failed, std::max(grade_collections(t, failed), Severity::kWarning),
                    fmt::format("{} {}.", what,
                                has_pauses ? how_often(failed) : count_text(failed.count, "time")));
}

Advice advice_on_lost_races(const Analyses& a, const Finding& /*found*/) {
  return larger_heap(a, summary_of(a).run.collector == kGencon
                            ? "Or start marking earlier with -Xconcurrentslack."
                            : "Or allocate less.");
}

Advice advice_on_long_pause(const Analyses& a, const Finding& found) {
  const Collector collector = summary_of(a).run.collector;
  const bool is_young = found.pause->pause.kind == CycleKind::kYoung;
  if (is_young && collector == kGencon)
    return {
        "A scavenge copies what survives. -Xgc:concurrentScavenge does most of "
        "that beside the program."};
  if (!is_young && collector != kBalanced)
    return {
        "A global collection goes over the whole heap. -Xgcpolicy:balanced spreads that over "
        "shorter pauses."};
  return {"Keep less, or give the JVM more processors for its GC threads."};
}

bool is_mostly_young(const Summary& s) {
  return s.of(CycleKind::kYoung).pauses.total.value() > s.pause_total().value_or(Nanos{}) / 2;
}

Advice advice_on_overhead(const Analyses& a, const Finding& /*found*/) {
  if (is_mostly_young(summary_of(a)))
    return {"Allocate less, or raise the nursery (-Xmn) so that it fills less often."};
  return {"Raise -Xmx. Global collections come half as often with twice as much free heap."};
}

bool are_globals_from_a_full_heap(const Analyses& a, const Finding& effect) {
  return !is_mostly_young(summary_of(a)) && was_heap_high_by_then(a, effect);
}

Causes failures_as_causes() {
  return of_pauses({Blame::kFailure},
                   {{RuleId::kPromotionFailure}, {RuleId::kConcurrentModeFailure}});
}

}  // namespace

std::span<const RuleSpec> list_rules() {
  static const std::vector<RuleSpec> kRules{
      tailored(out_of_memory_rule(),
               {.reads = analyses<Evidence>(),
                .advise = advising_larger_heap("The heap dump that it wrote shows what was kept."),
                .causes = {leak_as_cause(), full_heap_as_cause()}}),
      tailored(memory_leak_rule(),
               {.advise = saying("Take two heap dumps some minutes apart (`jcmd PID Dump.heap`), "
                                 "and look for the classes that grew.")}),
      rising_heap_rule(),
      {.id = RuleId::kHeapTooFull,
       .finds = "Tenure is crowded after a global collection, with the heap at its limit",
       .needs = {Lack::kHeapLimit},
       .reads = analyses<Evidence>(),
       .thresholds = {kAtLimit, kCrowdedTenure, kFullTenure},
       .measure = measure_tenure,
       .advise = advising_larger_heap("That leaves half of tenure free."),
       .causes = {{RuleId::kMemoryLeak}}},
      {.id = RuleId::kPromotionFailure,
       .finds = "A scavenge was aborted, or percolated for want of tenure. At least a warning",
       .reads = analyses<Evidence>(),
       .thresholds = thresholds_of_collections(),
       .measure =
           [](Trial& t) {
             return measure_failures(t, t.get<Evidence>().failed_promotions,
                                     "Tenure had no room for a scavenge's survivors");
           },
       .advise = advising_larger_heap(
           "A larger nursery (-Xmn) also helps, as fewer objects then survive."),
       .causes = {full_heap_as_cause(), leak_as_cause()}},
      {.id = RuleId::kConcurrentModeFailure,
       .finds = "A marking was aborted, halted early or turned into a full "
                "collection. At least a warning",
       .reads = analyses<Evidence>(),
       .thresholds = thresholds_of_collections(),
       .measure =
           [](Trial& t) {
             return measure_failures(t, t.get<Evidence>().lost_races,
                                     "Concurrent marking lost the race with allocation");
           },
       .advise = advice_on_lost_races,
       .causes = {full_heap_as_cause(), leak_as_cause(), {RuleId::kPromotionFailure}}},
      tailored(explicit_gc_rule("System.gc()"),
               {.advise =
                    saying("Remove the call. If the program has none, the JVM calls it when direct "
                           "buffers reach -XX:MaxDirectMemorySize; raise that. Do not disable "
                           "explicit collections, as a program with such buffers then fails.")}),
      tailored(slow_safepoint_rule(),
               {.advise = saying("A thread was slow to stop, and the log's response-info names it "
                                 "as lastname. Look for CPU starvation or paging.")}),
      starved_pauses_rule(),
      high_system_time_rule(),
      slow_phase_rule(),
      tailored(
          long_pause_rule(kProfile),
          {.advise = advice_on_long_pause,
           .causes = joined({failures_as_causes(),
                             of_pauses({Blame::kNoRoom, Blame::kFailure}, {full_heap_as_cause()}),
                             Causes{{RuleId::kSlowPhase}}})}),
      tailored(overhead_rule(),
               {.advise = advice_on_overhead,
                .causes = joined({failures_as_causes(),
                                  Causes{{RuleId::kHeapTooFull, are_globals_from_a_full_heap}}})}),
  };
  return kRules;
}

}  // namespace gcconv::openj9
