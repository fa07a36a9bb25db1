#include "model/rules/stop_rules.h"

#include <fmt/format.h>

#include "model/records/quantities.h"
#include "model/rules/grading.h"

namespace gcconv {
namespace {

constexpr Threshold kWaitsAddUp{
    "slow_waits_total_ms", Past::kFrom, 50,
    "A note once such waits add up to this; one or two are a busy machine's noise"};
constexpr Threshold kFeltWait{"stop_max_ms", Past::kFrom, 50,
                              "A warning: users begin to feel one this long"};

constexpr Threshold kManyInKernel{
    "system_heavy_pauses", Past::kFrom, 3,
    "A warning from this many; the first touch of each page is paid for once, early in a run"};

Judgement measure_explicit_gc(Trial& t, std::string_view call, const Occurrences<Cycle>& seen) {
  if (!t.saw("requested_collections", seen.count)) {
    if (t.summary.open_pause && t.get<RequestedCycles>().has_unfinished)
      return Undecided{Lack::kEndOfPause};
    return Cleared{};
  }
  return finding_on(seen, grade_collections(t, seen),
                    fmt::format("{} forced a {}collection {}.", call,
                                seen.worst.kind == CycleKind::kFull &&
                                        t.get<RequestedCycles>().full.count == seen.count
                                    ? "full "
                                    : "",
                                how_often(seen)));
}

Judgement measure_slow_safepoints(Trial& t, const Occurrences<Safepoint>& counted) {
  if (!t.summary.time_to_safepoint_max) return Undecided{Lack::kSafepoints};
  t.note("time_to_safepoint_max_ms", *t.summary.time_to_safepoint_max);
  if (!t.passes(kWaitsAddUp, total_of(counted))) return Cleared{};
  const Severity severity = !t.passes(t.summary.goal.for_stop(kFeltWait), counted.longest)
                                ? Severity::kNote
                            : are_critical(t, counted) ? Severity::kCritical
                                                       : Severity::kWarning;
  const Occurrences<Safepoint>& all = t.get<SlowSafepoints>().all;
  return finding_on(
      all, severity,
      fmt::format("Stopping all threads took up to {}, and over {} ms {} ({} in all).",
                  span_text(all.longest), kSlowWait.value, count_text(all.count, "time"),
                  span_text(total_of(all))));
}

Judgement measure_system_time(Trial& t) {
  const auto& blamed = t.get<BlamedPauses>();
  if (blamed.pauses_with_cpu == 0)
    return Undecided{t.summary.pauses.count > 0 ? Lack::kCpuTimes : Lack::kCollections};
  const Occurrences<Pause>& heavy = blamed.system_heavy;
  if (!t.saw(kManyInKernel.name, heavy.count)) return Cleared{};
  const CpuTimes& cpu = *heavy.worst.cpu;
  return finding_on(
      heavy, t.passes(kManyInKernel, heavy.count) ? Severity::kWarning : Severity::kNote,
      fmt::format("The kernel took more CPU time than the collector in {}; at worst {} against {}.",
                  count_text(heavy.count, "pause"), span_text(cpu.system), span_text(cpu.user)));
}

}  // namespace

RuleSpec explicit_gc_rule(std::string_view call, Occurrences<Cycle> RequestedCycles::* counted) {
  return {.id = RuleId::kExplicitGc,
          .finds = counted == &RequestedCycles::full
                       ? "The program asked for a collection, and got a full one"
                       : "The program asked for a collection",
          .needs = {Lack::kCauses},
          .reads = analyses<RequestedCycles>(),
          .thresholds = thresholds_of_collections(),
          .measure = [=](Trial& t) {
            return measure_explicit_gc(t, call, t.get<RequestedCycles>().*counted);
          }};
}

RuleSpec slow_safepoint_rule(Occurrences<Safepoint> SlowSafepoints::* counted) {
  return {
      .id = RuleId::kSlowSafepoint,
      .finds = counted == &SlowSafepoints::all
                   ? "Threads were slow to stop"
                   : "Stopping the threads was slow, and took longer than the operation",
      .reads = analyses<SlowSafepoints>(),
      .thresholds = joined<Threshold>({{kSlowWait, kWaitsAddUp, kFeltWait}, thresholds_of_stops()}),
      .measure =
          [=](Trial& t) { return measure_slow_safepoints(t, t.get<SlowSafepoints>().*counted); },
      .decides_without_a_full_log = true};
}

RuleSpec high_system_time_rule() {
  return {.id = RuleId::kHighSystemTime,
          .finds = "The kernel took more CPU time in a pause than the collector",
          .needs = {Lack::kPauses},
          .reads = analyses<BlamedPauses>(),
          .thresholds = {kMuchSystemTime, kSystemOverUser, kManyInKernel},
          .measure = measure_system_time,
          .advise = saying("Look for swapping and transparent huge page compaction.")};
}

}  // namespace gcconv
