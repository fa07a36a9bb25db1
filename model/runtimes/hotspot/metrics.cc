#include "model/runtimes/hotspot/metrics.h"

#include <algorithm>

#include "model/analysis/core/latest_statistics.h"
#include "model/analysis/core/summary.h"
#include "model/runtimes/hotspot/profile.h"

namespace gcconv::hotspot {
namespace {

const CollectorCounts& counts_of(const Analyses& a) { return a.get<CollectorCounts>(); }

// A count of what only `collector` does, which is 0 under any other. `covered` tells whether the
// input would show such an event.
Value count_under(Collector collector, const Analyses& a, Count count, bool covered = true) {
  const Run& run = summary_of(a).run;
  if (count > 0) return count;
  if (run.collector == collector) {
    return known_if(covered && run.covers.cycles && !run.format->is_fragment(), count);
  }
  return known_if(run.collector.known(), 0);
}

Count sum_of(const ByName<Count>& counts) {
  Count sum = 0;
  for (const auto& entry : counts.entries()) sum += entry.figures;
  return sum;
}

// From `then` to the end of the run.
Value time_since(std::optional<Nanos> then, const Analyses& a) {
  const std::optional<Nanos> end = summary_of(a).run.last.elapsed;
  if (!then || !end) return {};
  return Seconds{std::max(*end - *then, Nanos{})};
}

// The warm-up cycles are a JVM's first, so a log that starts later cannot count them.
Value zgc_warmed_by(Count needed, const Analyses& a) {
  const Run& run = summary_of(a).run;
  if (run.collector != kZgc || run.format->is_fragment()) return {};
  const CollectorCounts& counts = counts_of(a);
  const bool from_start =
      counts.first_gc_id ? counts.first_gc_id == 0
                         : run.elapsed_is_uptime && run.first.elapsed < std::chrono::seconds(1);
  const bool warmed = counts.zgc_warmup_cycles >= needed;
  return known_if(warmed || from_start, warmed ? 1 : 0);
}

Figure zgc_time_since_last(const Analyses& a) {
  const Run& run = summary_of(a).run;
  if (run.collector != kZgc || run.format->is_fragment()) return {};
  if (counts_of(a).last_old_end) return time_since(counts_of(a).last_old_end, a);
  return is_known(zgc_warmed_by(1, a)) ? seconds_of(run.last.elapsed) : Value();
}

constexpr Metric kFailureMetrics[] = {
    {.name = "evacuation_failures",
     .meaning = "G1 pauses that found no room to copy to",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kG1, a, counts_of(a).evacuation_failures,
                          summary_of(a).run.covers.failures);
     },
     .worse = Worse::kHigher},
};

constexpr Metric kG1Metrics[] = {
    {.name = "g1_normal_cycles",
     .meaning = "Young collections of the type Normal",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kG1, a, counts_of(a).g1_young_types.of("Normal"));
     },
     .is_zero_elsewhere = true},
    {.name = "g1_concurrent_start_cycles",
     .meaning = "Young collections that started marking",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kG1, a, counts_of(a).g1_young_types.of("Concurrent Start"));
     },
     .is_zero_elsewhere = true},
    {.name = "g1_prepare_mixed_cycles",
     .meaning = "Young collections just before mixed ones; before JDK 11 they count as Normal",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kG1, a, counts_of(a).g1_young_types.of("Prepare Mixed"));
     },
     .is_zero_elsewhere = true},
    {.name = "g1_mmu_violations",
     .meaning = "Pauses that took their time slice past the pause goal",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kG1, a, counts_of(a).g1_mmu_violations,
                          summary_of(a).run.covers.mmu_violations);
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
};

constexpr Metric kZgcMetrics[] = {
    {.name = "zgc_warmup_cycles",
     .meaning = "Completed cycles with the cause Warmup",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kZgc, a, counts_of(a).zgc_warmup_cycles);
     },
     .is_zero_elsewhere = true},
    {.name = "zgc_is_warm",
     .meaning = "1 after three warm-up cycles, else 0",
     .read = [](const Analyses& a) -> Figure { return zgc_warmed_by(3, a); },
     .basis = Basis::kTypical},
    {.name = "zgc_duration_trustable",
     .meaning = "1 after one warm-up cycle, when ZGC trusts its estimate of cycle duration, else 0",
     .read = [](const Analyses& a) -> Figure { return zgc_warmed_by(1, a); },
     .basis = Basis::kTypical},
    {.name = "zgc_time_since_last_cycle_s",
     .meaning = "From the end of the last whole-heap cycle, or JVM start, to the end of the run",
     .read = zgc_time_since_last,
     .basis = Basis::kTypical},
    {.name = "zgc_statistics_tables",
     .meaning = "Statistics tables in the log",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kZgc, a, a.get<LatestStatistics>().tables);
     },
     .is_zero_elsewhere = true},
};

constexpr Metric kCmsMetrics[] = {
    {.name = "cms_time_since_cycle_start_s",
     .meaning = "From the start of the last background cycle to the end of the run",
     .read = [](const Analyses& a) -> Figure {
       return summary_of(a).run.collector == kCms ? time_since(counts_of(a).last_old_start, a)
                                                  : Value();
     },
     .basis = Basis::kTypical},
    {.name = "cms_time_since_cycle_end_s",
     .meaning = "From the end of the last background cycle to the end of the run",
     .read = [](const Analyses& a) -> Figure {
       return summary_of(a).run.collector == kCms && counts_of(a).last_old_start
                  ? time_since(counts_of(a).last_old_end, a)
                  : Value();
     },
     .basis = Basis::kTypical},
};

constexpr Metric kShenandoahMetrics[] = {
    {.name = "shenandoah_degenerated_cycles",
     .meaning = "Cycles that were finished in a pause",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kShenandoah, a, sum_of(counts_of(a).shenandoah_degenerated));
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "shenandoah_degenerated_outside_cycles",
     .meaning = "Of those, the ones that failed outside a cycle",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kShenandoah, a,
                          counts_of(a).shenandoah_degenerated.of("Outside of Cycle"));
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "shenandoah_degenerated_roots_cycles",
     .meaning = "The ones that failed while scanning roots",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kShenandoah, a, counts_of(a).shenandoah_degenerated.of("Roots"));
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "shenandoah_degenerated_mark_cycles",
     .meaning = "The ones that failed while marking",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kShenandoah, a, counts_of(a).shenandoah_degenerated.of("Mark"));
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "shenandoah_degenerated_evacuation_cycles",
     .meaning = "The ones that failed while evacuating",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kShenandoah, a, counts_of(a).shenandoah_degenerated.of("Evacuation"));
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "shenandoah_degenerated_update_refs_cycles",
     .meaning = "The ones that failed while updating references",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kShenandoah, a,
                          counts_of(a).shenandoah_degenerated.of("Update Refs") +
                              counts_of(a).shenandoah_degenerated.of("Update References"));
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "shenandoah_full_cycles",
     .meaning = "Full compactions, also those that a degenerated cycle went on to",
     .read = [](const Analyses& a) -> Figure {
       return count_under(kShenandoah, a, sum_of(counts_of(a).shenandoah_full));
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
};

std::string_view group_of_sample(std::string_view name) {
  if (name.starts_with("g1_")) return "G1";
  if (name.starts_with("zgc_")) return "ZGC";
  if (name.starts_with("lifetime_")) return "A JVM's counters";
  return name.starts_with("cms_") ? "CMS" : "Outside a JVM's heap";
}

}  // namespace

void CollectorCounts::on_pause(const Pause& pause) {
  if (pause.failure == Failure::kEvacuation || pause.failure == Failure::kPinned)
    ++evacuation_failures;
}

void CollectorCounts::on_cycle(const Cycle& cycle) {
  if (cycle.gc_id && (!first_gc_id || cycle.gc_id < first_gc_id)) first_gc_id = cycle.gc_id;
  keep_max(longest_cycle, cycle.duration);
  if (!cycle.complete || cycle.kind != CycleKind::kOld) return;
  last_old_start = cycle.duration ? cycle.start.elapsed : std::nullopt;
  last_old_end = cycle.start.shifted(cycle.duration.value_or(Nanos{})).elapsed;
}

void CollectorCounts::on_sample(const Sample& sample) {
  if (sample.kind->fold != Fold::kNone) return;
  const auto is = [&](SampleName kind) { return sample.kind == kind; };
  if (is("g1_young_type")) ++g1_young_types[sample.detail];
  if (is("g1_mmu_violation")) ++g1_mmu_violations;
  if (is("zgc_warmup_cycle")) ++zgc_warmup_cycles;
  if (is("shenandoah_trigger")) ++shenandoah_triggers[sample.detail];
  if (is("shenandoah_degenerated")) ++shenandoah_degenerated[sample.detail];
  if (is("shenandoah_full")) ++shenandoah_full[sample.detail];
}

std::vector<Metric> list_metrics() {
  std::vector<Metric> metrics;
  add_group(metrics, "Cycles", kFailureMetrics, &kProfile);
  add_group(metrics, "G1", kG1Metrics, &kProfile);
  add_group(metrics, "ZGC", kZgcMetrics, &kProfile);
  add_group(metrics, "CMS", kCmsMetrics, &kProfile);
  add_group(metrics, "Shenandoah", kShenandoahMetrics, &kProfile);
  for (const SampleInfo& sample : kSamples) {
    if (sample.fold != Fold::kNone)
      metrics.push_back(metric_of(sample, group_of_sample(sample.name)));
  }
  return metrics;
}

}  // namespace gcconv::hotspot
