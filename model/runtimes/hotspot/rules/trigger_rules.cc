// The rules about what set a JVM's collections off, and how they failed.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/records/quantities.h"
#include "model/rules/grading.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"

namespace gcconv::hotspot {
namespace {

// Failures are graded with the full collections that then took over. Those are a warning however
// short they were, since the collector had nothing left to try.
Judgement measure_failures(Trial& t, const Occurrences<Cycle>& seen, std::string_view what) {
  if (!t.saw("failures", seen.count)) return Cleared{};
  const auto& e = t.get<TriggerEvidence>();
  Occurrences<Cycle> harm = seen;
  harm.add(e.taken_over);
  Finding finding =
      finding_on(seen, grade_collections(t, harm), fmt::format("{} {}.", what, how_often(seen)));
  finding.period = harm.period;
  if (!has_routine_full_collections(t.run.collector) &&
      t.saw("full_after_failure", e.full_after_failure.count)) {
    finding.severity = std::max(finding.severity, Severity::kWarning);
    finding.message += fmt::format(" Failures led to {}.",
                                   count_text(e.full_after_failure.count, "full collection"));
  }
  return finding;
}

Judgement measure_evacuation(Trial& t) {
  const Occurrences<Cycle>& failures = t.get<TriggerEvidence>().evacuation_failures;
  if (!t.run.covers.failures && failures.count == 0) return Undecided{Lack::kFailures};
  return measure_failures(t, failures, "G1 ran out of room for survivors");
}

Judgement measure_pinned_regions(Trial& t) {
  const Occurrences<Cycle>& pinned = t.get<TriggerEvidence>().pinned_regions;
  if (!t.saw("pinned_failures", pinned.count)) return Cleared{};
  Finding finding = finding_on(
      pinned, Severity::kNote,
      fmt::format("Native code had pinned regions, which G1 left in place {}.", how_often(pinned)));
  finding.can_be_a_cause = false;
  return finding;
}

// Marking must start well above what is live, or it never stops. Where that leaves no earlier
// start, only room helps.
Advice earlier_cms_start(const Analyses& a) {
  constexpr std::string_view kLead = "The old generation filled before CMS could free it.";
  // In percent of the old generation.
  constexpr Count kAboveLive = 15;
  constexpr Count kEarliest = 30;
  constexpr Count kLatestWorthTrying = 60;
  constexpr Count kClearlyLater = 20;
  const Fullest& old = a.get<HeapEvidence>().fullest_old;
  const Count start_pct = std::max<Count>(std::lround(old.percent()) + kAboveLive, kEarliest);
  const std::optional<Count> present = settings_of(a).number("CMSInitiatingOccupancyFraction");
  const Flag flag = number_option("CMSInitiatingOccupancyFraction", start_pct);
  if (old.used == 0 || start_pct > kLatestWorthTrying) return larger_heap(a, kLead);
  if (present >= start_pct + kClearlyLater && present <= 100) {
    return {
        fmt::format("{} Start it earlier with {}, as {:.0f}% of it is live and it starts at {}%.",
                    kLead, flag.text(), old.percent(), *present),
        {flag}};
  }
  Advice advice = larger_heap(a, kLead);
  if (!(present > 0)) {
    advice.text += fmt::format(
        " Only {:.0f}% of it is live, so if memory is short, try an earlier start instead: {}.",
        old.percent(), flag.text());
  }
  return advice;
}

Advise more_room_or_earlier_cms_start(std::string_view lead) {
  return [lead](const Analyses& a, const Finding& /*found*/) {
    return summary_of(a).run.collector == kCms ? earlier_cms_start(a) : larger_heap(a, lead);
  };
}

// Where little is live, it is eden that left no room, and it would in a heap of any size.
Advice advice_on_evacuation(const Analyses& a, const Finding& /*found*/) {
  constexpr double kLittleLivePct = 60;
  Advice advice = larger_heap(a, "The heap filled before marking could free the old generation.");
  const Flags reserve = room_for_survivors(a);
  if (advice.flags.empty() || reserve.empty() ||
      most_live(a).value_or(Fullest()).percent() >= kLittleLivePct)
    return advice;
  advice.text +=
      fmt::format(" Add {}, so that eden leaves room for its survivors.", flags_text(reserve));
  advice.flags = joined({advice.flags, reserve});
  return advice;
}

Judgement measure_promotion_failures(Trial& t) {
  return measure_failures(
      t, t.get<TriggerEvidence>().promotion_failures,
      t.run.collector == kCms
          ? "The old generation was too full or too fragmented to take survivors"
          : "The old generation had no room for survivors");
}

// Serial and Parallel skip the young collection when what it usually promotes would not fit.
Judgement measure_full_in_a_row(Trial& t) {
  const auto& e = t.get<TriggerEvidence>();

  // The program may have asked for them.
  if ((is_without(Lack::kCauses, t.summary) && !e.has_permgen) || t.run.format->is_fragment())
    return Undecided{Lack::kCauses};
  const Occurrences<Cycle>& row = e.full_in_a_row;
  if (!t.passes(kManyFullInARow, row.count)) return Cleared{};
  return finding_on(
      row, std::max(grade_collections(t, row), Severity::kWarning),
      fmt::format("{} ran in a row with no young one between, pausing for {}.",
                  count_text(row.count, "full collection"), span_text(total_of(row))));
}

Judgement measure_fallback(Trial& t) {
  const Occurrences<Cycle>& full = t.get<TriggerEvidence>().unexplained_full;
  if (!t.run.collector.known() || !t.saw("full_collections", full.count)) return Cleared{};
  if (t.run.format->is_fragment()) return Undecided{Lack::kCauses};
  const Name cause = full.worst.cause;
  const bool has_others = t.get<TriggerEvidence>().full_after_failure.count > 0;
  return finding_on(
      full, std::max(grade_collections(t, full), Severity::kWarning),
      fmt::format("{}{} fell back on a full collection {}{}.",
                  has_others ? "Apart from those after a failure, " : "", t.run.collector->name,
                  how_often(full), cause.empty() ? "" : fmt::format(" ({})", cause.view())));
}

Judgement measure_periodic(Trial& t) {
  const Occurrences<Cycle>& full = t.get<TriggerEvidence>().periodic_full;
  if (!t.saw("periodic_full_collections", full.count)) return Cleared{};
  return finding_on(full, Severity::kNote,
                    fmt::format("G1 ran a periodic full collection {}.", how_often(full)));
}

Advice concurrent_periodic_gc(const Analyses& a, const Finding& /*found*/) {
  const Flag flag = turned_on("G1PeriodicGCInvokesConcurrent");
  return {fmt::format("With {} it runs beside the program.", flag.text()),
          is_at_least(Jdk::kPeriodicGc, summary_of(a).run) ? Flags{flag} : Flags()};
}

}  // namespace

std::vector<RuleSpec> trigger_rules() {
  return {
      {.id = RuleId::kEvacuationFailure,
       .finds = "G1 found no room to copy survivors to. At least a warning if a "
                "full collection followed",
       .collectors = {kG1},
       .reads = room_analyses(),
       .thresholds = thresholds_of_collections(),
       .measure = measure_evacuation,
       .advise = advice_on_evacuation,
       .causes = causes_of_no_room({{RuleId::kHumongousAllocation}, {RuleId::kFixedYoungSize}})},
      {.id = RuleId::kEvacuationFailure,
       .finds = "It left regions in place that native code had pinned. A note",
       .collectors = {kG1},
       .reads = analyses<TriggerEvidence>(),
       .measure = measure_pinned_regions,
       .advise = saying("This is no lack of room. If the old generation grows from it, shorten JNI "
                        "critical sections.")},
      {.id = RuleId::kPromotionFailure,
       .finds = "The old generation had no room for survivors. At least a warning under CMS",
       .collectors = {kSerial, kParallel, kCms},
       .reads = room_analyses(),
       .thresholds = thresholds_of_collections(),
       .measure = measure_promotion_failures,
       .advise = more_room_or_earlier_cms_start({}),
       .causes =
           causes_of_no_room({{RuleId::kConcurrentModeFailure}, {RuleId::kPrematurePromotion}})},
      {.id = RuleId::kConcurrentModeFailure,
       .finds = "The old generation filled before CMS had freed it. At least a warning",
       .collectors = {kCms},
       .reads = room_analyses(),
       .thresholds = thresholds_of_collections(),
       .measure =
           [](Trial& t) {
             return measure_failures(t, t.get<TriggerEvidence>().concurrent_mode_failures,
                                     "CMS lost the race against a filling old generation");
           },
       .advise = [](const Analyses& a, const Finding& /*found*/) { return earlier_cms_start(a); },
       .causes = causes_of_no_room({{RuleId::kPrematurePromotion}})},
      {.id = RuleId::kDegeneratedCycle,
       .finds = "Shenandoah finished a cycle in a pause. At least a warning if that went on to a "
                "full collection",
       .collectors = {kShenandoah},
       .reads = room_analyses(),
       .thresholds = thresholds_of_collections(),
       .measure =
           [](Trial& t) {
             return measure_failures(
                 t, t.get<TriggerEvidence>().degenerated,
                 "Shenandoah ran out of memory and finished its cycle in a pause");
           },
       .advise = advising_larger_heap("The heap must hold all that is allocated during a cycle."),
       .causes = causes_of_no_room()},
      {.id = RuleId::kFullGc,
       .finds = "Full collections ran one after another. At least a warning",
       .collectors = {kSerial, kParallel},
       .reads = room_analyses(),
       .thresholds = joined<Threshold>({{kManyFullInARow}, thresholds_of_collections()}),
       .measure = measure_full_in_a_row,
       .advise = advising_larger_heap(
           "The old generation has less room than a young collection would promote."),
       .causes = causes_of_no_room()},
      {.id = RuleId::kFullGc,
       .finds = "A concurrent collector ran one for lack of room, with no failure before it. At "
                "least a warning",
       .collectors = {kCms, kG1, kShenandoah},
       .reads = room_analyses(),
       .thresholds = thresholds_of_collections(),
       .measure = measure_fallback,
       .advise =
           more_room_or_earlier_cms_start("The heap filled before concurrent work could free it."),
       .causes = causes_of_no_room({{RuleId::kHumongousAllocation}})},
      {.id = RuleId::kFullGc,
       .finds = "G1 ran a periodic one. A note",
       .collectors = {kG1},
       .reads = analyses<TriggerEvidence>(),
       .measure = measure_periodic,
       .advise = concurrent_periodic_gc},
  };
}

}  // namespace gcconv::hotspot
