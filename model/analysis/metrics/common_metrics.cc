#include "model/analysis/metrics/common_metrics.h"

#include <algorithm>
#include <string>

#include "model/analysis/core/latest_statistics.h"
#include "model/analysis/core/sample_folds.h"
#include "model/analysis/core/summary.h"
#include "model/analysis/liveset/live_set.h"
#include "model/analysis/metrics/metric_row.h"
#include "model/records/profile.h"

namespace gcconv {
namespace {

Figure per_second(const Figure& bytes, const Summary& s) {
  const std::optional<double> amount = number_in(bytes.value);
  if (!amount || !(s.duration > Nanos{})) return {};
  return {*amount / to_seconds(*s.duration), bytes.bound};
}

Figure allocated(const Analyses& a) {
  const Summary& s = summary_of(a);
  return loosened({value_of(s.allocated.value()), s.run.allocation_bound},
                  s.run.covers.allocation_to_end ? Bound::kExact : Bound::kEstimate);
}

// The next collection comes when eden is full again, so one eden is the most that can go unseen.
Figure allocated_unseen(const Analyses& a) {
  const Summary& s = summary_of(a);
  if (!s.allocated.value()) return {};
  if (!s.run.covers.allocation_to_end) return value_of(s.largest_allocation);
  const Bytes after_last_sample = s.run.allocation_resolution.value_or(0);
  const bool has_eden = s.largest_allocation && !s.run.collector->young_is_concurrent;
  return value_of(has_eden ? std::min(after_last_sample, *s.largest_allocation)
                           : after_last_sample);
}

Figure promoted(const Analyses& a) {
  const Summary& s = summary_of(a);
  return {value_of(s.promoted.value()),
          s.promotion_is_estimated ? Bound::kEstimate : Bound::kExact};
}

Figure live_bytes(const Analyses& a) {
  const auto& live = a.get<LiveSet>().trend();
  if (!live) return {};
  return {live->last.bytes, live->is_upper_bound ? Bound::kAtMost : Bound::kEstimate};
}

template <CycleKind Kind>
Figure cycles_of(const Analyses& a) {
  return value_of(summary_of(a).cycle_count(Kind));
}

template <Figure Percentiles::* Rank>
Figure percentile(const Analyses& a) {
  const Summary& s = summary_of(a);
  return s.run.covers.pauses ? s.percentiles.*Rank : Figure();
}

template <std::size_t Window>
Figure mmu(const Analyses& a) {
  const std::optional<PauseLog::Window>& worst = summary_of(a).busiest[Window];
  return worst ? value_of(running_pct(worst->paused, kMmuWindows[Window])) : Value();
}

Figure share_of_heap_limit(const Figure& bytes, const Run& run) {
  const std::optional<Bytes> limit = run.heap_max ? run.heap_max : run.heap_max_estimate;
  if (!is_known(bytes.value) || !(limit > 0)) return {};
  return loosened({100 * *number_in(bytes.value) / static_cast<double>(*limit), bytes.bound},
                  run.heap_max ? Bound::kExact : Bound::kEstimate);
}

Figure stopped_share(const Analyses& a) {
  const Summary& s = summary_of(a);
  const Run& run = s.run;
  if (!run.covers.safepoints && (run.runtime->stops_for_more_than_gc || !s.paused_within()))
    return {};
  // Safepoints enclose the pauses, where the input has them.
  std::optional<Nanos> stopped = s.paused_within();
  if (const std::optional<Nanos> total = s.safepoints.total.value_or_zero())
    keep_max(stopped, run.safepoint_overhang.within(*total));
  const std::optional<double> running = running_pct(stopped, s.duration);
  return running ? Value(100 - *running) : Value();
}

// Some collectors hold up threads and leave no record of it.
bool stalls_known(const Summary& s) { return s.run.covers.stalls || s.allocation_stalls.count > 0; }

bool cycle_pauses_known(const Summary& s) {
  return s.run.covers.cycles && (s.run.covers.pauses || s.cycle_pauses.longest > Nanos{});
}

constexpr Metric kIdentityMetrics[] = {
    {.name = "source",
     .meaning = "The file, member of an archive or rotated set",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.id.source); },
     .basis = Basis::kStated,
     .type = ColumnType::kText},
    {.name = "run",
     .meaning = "The number of the run within its source, from 1",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.id.number); },
     .basis = Basis::kStated},
    {.name = "format",
     .meaning = "The format that the runtime wrote",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.format); },
     .basis = Basis::kStated,
     .type = ColumnType::kText},
    {.name = "runtime",
     .meaning = "The runtime that wrote the input, such as hotspot, dotnet or go",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.runtime->name); },
     .basis = Basis::kStated,
     .type = ColumnType::kText},
    {.name = "runtime_version",
     .meaning = "The runtime's version",
     .read = [](const Analyses& a) -> Figure {
       return value_of(summary_of(a).run.runtime_version);
     },
     .basis = Basis::kStated,
     .type = ColumnType::kText},
    {.name = "collector",
     .meaning = "The garbage collector",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.collector); },
     .basis = Basis::kStated,
     .type = ColumnType::kText},
    {.name = "pid",
     .meaning = "The process id",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.pid); },
     .basis = Basis::kStated},
    {.name = "process",
     .meaning = "The name of the process",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.process); },
     .basis = Basis::kStated,
     .type = ColumnType::kText},
    {.name = "entry_assembly",
     .meaning = "The .NET program that the process runs",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.entry_assembly); },
     .basis = Basis::kStated,
     .type = ColumnType::kText},
    {.name = "label",
     .meaning = "The pod, container or host",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.label); },
     .basis = Basis::kStated,
     .type = ColumnType::kText},
    {.name = "start_time",
     .meaning = "The first timestamp, in UTC",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.first.wall); },
     .basis = Basis::kStated,
     .type = ColumnType::kTime},
    {.name = "start_s",
     .meaning = "The same as uptime, or where that is unknown from the run's first record",
     .read = [](const Analyses& a) -> Figure {
       return seconds_of(summary_of(a).run.first.elapsed);
     },
     .basis = Basis::kStated},
    {.name = "duration_s",
     .meaning = "First to last timestamp, less gaps in a rotated set",
     .read = [](const Analyses& a) -> Figure { return seconds_of(summary_of(a).duration); },
     .basis = Basis::kStated},
};

constexpr Metric kCycleMetrics[] = {
    {.name = "cycles",
     .meaning = "Completed collections",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).cycle_count()); },
     .worse = Worse::kHigher},
    {.name = "cycles_young",
     .meaning = "Those of the young generation",
     .read = cycles_of<CycleKind::kYoung>,
     .worse = Worse::kHigher},
    {.name = "cycles_mixed",
     .meaning = "Those of the young generation and part of the old (G1)",
     .read = cycles_of<CycleKind::kMixed>,
     .worse = Worse::kHigher},
    {.name = "cycles_old",
     .meaning = "Concurrent ones, over the old generation or the whole heap",
     .read = cycles_of<CycleKind::kOld>,
     .worse = Worse::kHigher},
    {.name = "cycles_full",
     .meaning = "Stop-the-world ones, over the whole heap",
     .read = cycles_of<CycleKind::kFull>,
     .worse = Worse::kHigher},
    {.name = "cycles_unfinished",
     .meaning = "Collections that were undone, aborted, cancelled or cut off",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       const bool shows_all = !s.run.format->is_fragment() || s.cycles_unfinished > 0;
       return known_if(s.run.covers.cycles && shows_all, s.cycles_unfinished);
     },
     .basis = Basis::kTypical},
};

constexpr Metric kPauseMetrics[] = {
    {.name = "pauses",
     .meaning = "Stop-the-world intervals for GC; a nested one counts once",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return known_if(s.run.covers.pauses, s.pauses.count);
     },
     .worse = Worse::kHigher},
    {.name = "pause_total_ms",
     .meaning = "Their sum",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).pause_total()); },
     .worse = Worse::kHigher},
    {.name = "pause_mean_ms",
     .meaning = "Their mean",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return s.run.covers.pauses ? mean_of(s.pauses, s) : Figure();
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "pause_max_ms",
     .meaning = "The longest",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).pause_max()); },
     .worse = Worse::kHigher},
    {.name = "pause_p50_ms",
     .meaning = "Their median, by nearest rank",
     .read = percentile<&Percentiles::p50>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "pause_p90_ms",
     .meaning = "Their 90th percentile, by nearest rank",
     .read = percentile<&Percentiles::p90>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "pause_p99_ms",
     .meaning = "Their 99th percentile, by nearest rank",
     .read = percentile<&Percentiles::p99>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "pause_p999_ms",
     .meaning = "Their 99.9th percentile, by nearest rank",
     .read = percentile<&Percentiles::p999>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "throughput_pct",
     .meaning = "The share of duration_s that was not paused",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return value_of(running_pct(s.paused_within(), s.duration));
     },
     .worse = Worse::kLower,
     .basis = Basis::kShareLeft},
};

constexpr Metric kPauseTimePerCycleMetrics[] = {
    {.name = "cycle_pause_total_ms",
     .meaning = "Pause time of all completed cycles",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return known_if(cycle_pauses_known(s), s.cycle_pauses.total.value_or_zero());
     },
     .worse = Worse::kHigher},
    {.name = "cycle_pause_mean_ms",
     .meaning = "Mean pause time of a completed cycle, its pauses added up",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return cycle_pauses_known(s) ? mean_of(s.cycle_pauses, s) : Figure();
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "cycle_pause_max_ms",
     .meaning = "The most pause time in one completed cycle",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return known_if(cycle_pauses_known(s), s.cycle_pauses.longest);
     },
     .worse = Worse::kHigher},
};

constexpr Metric kMmuMetrics[] = {
    {.name = "mmu_10ms_pct",
     .meaning = "The share not paused of the worst 10 ms",
     .read = mmu<0>,
     .worse = Worse::kLower,
     .basis = Basis::kLeast},
    {.name = "mmu_100ms_pct",
     .meaning = "The share not paused of the worst 100 ms",
     .read = mmu<1>,
     .worse = Worse::kLower,
     .basis = Basis::kLeast},
    {.name = "mmu_1s_pct",
     .meaning = "The share not paused of the worst second",
     .read = mmu<2>,
     .worse = Worse::kLower,
     .basis = Basis::kLeast},
    {.name = "mmu_10s_pct",
     .meaning = "The share not paused of the worst 10 s",
     .read = mmu<3>,
     .worse = Worse::kLower,
     .basis = Basis::kLeast},
    {.name = "mmu_60s_pct",
     .meaning = "The share not paused of the worst minute",
     .read = mmu<4>,
     .worse = Worse::kLower,
     .basis = Basis::kLeast},
};

constexpr Metric kOtherStopMetrics[] = {
    {.name = "allocation_stalls",
     .meaning = "Times that a thread waited for the collector to free memory",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return known_if(stalls_known(s), s.allocation_stalls.count);
     },
     .worse = Worse::kHigher},
    {.name = "allocation_stall_total_ms",
     .meaning = "Their sum, over all threads",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return known_if(stalls_known(s), s.allocation_stalls.total.value_or_zero());
     },
     .worse = Worse::kHigher},
    {.name = "allocation_stall_max_ms",
     .meaning = "The longest",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return known_if(stalls_known(s), s.allocation_stalls.longest);
     },
     .worse = Worse::kHigher},
    {.name = "safepoints",
     .meaning = "Stops of all threads, for GC or not",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return known_if(s.run.covers.safepoints, s.safepoints.count);
     },
     .worse = Worse::kHigher},
    {.name = "safepoint_total_ms",
     .meaning = "Their sum, time to safepoint included",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return known_if(s.run.covers.safepoints, s.safepoints.total.value_or_zero());
     },
     .worse = Worse::kHigher},
    {.name = "time_to_safepoint_max_ms",
     .meaning = "The longest wait for all threads to stop",
     .read = [](const Analyses& a) -> Figure {
       return value_of(summary_of(a).time_to_safepoint_max);
     },
     .worse = Worse::kHigher},
    {.name = "stopped_pct",
     .meaning = "The share of duration_s in pauses and safepoints, time to safepoint included",
     .read = stopped_share,
     .worse = Worse::kHigher,
     .basis = Basis::kRate},
};

constexpr Metric kHeapMetrics[] = {
    {.name = "heap_before_max_bytes",
     .meaning = "The most heap in use before a pause or cycle",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).heap_before_max); },
     .worse = Worse::kHigher},
    {.name = "heap_after_max_bytes",
     .meaning = "The most heap in use after a completed cycle",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).heap_after_max); },
     .worse = Worse::kHigher},
    {.name = "heap_after_last_bytes",
     .meaning = "Heap in use after the last completed cycle that tells it",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).heap_after_last); },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "heap_committed_max_bytes",
     .meaning = "The most heap committed",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).heap_committed_max); },
     .worse = Worse::kHigher},
    {.name = "heap_max_bytes",
     .meaning = "The configured limit of the heap",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.heap_max); },
     .basis = Basis::kStated},
    {.name = "live_bytes",
     .meaning = "The live set: the end of a line fitted to the heap's floor after old collections",
     .read = live_bytes,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "live_is_upper_bound",
     .meaning = "1 when those floors still hold some garbage, as after concurrent cycles, else 0",
     .read = [](const Analyses& a) -> Figure {
       const auto& live = a.get<LiveSet>().trend();
       return live ? value_of(live->is_upper_bound ? 1 : 0) : Value();
     },
     .basis = Basis::kStated},
    {.name = "live_growth_bytes_per_s",
     .meaning = "The slope of that line",
     .read = [](const Analyses& a) -> Figure {
       const auto& live = a.get<LiveSet>().trend();
       return {live ? value_of(live->bytes_per_second) : Value(), Bound::kEstimate};
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "live_pct",
     .meaning = "live_bytes, as a share of the heap's limit",
     .read = [](const Analyses& a) -> Figure {
       return share_of_heap_limit(live_bytes(a), summary_of(a).run);
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "heap_after_last_pct",
     .meaning = "heap_after_last_bytes, as a share of the heap's limit",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return share_of_heap_limit(value_of(s.heap_after_last), s.run);
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "metaspace_max_bytes",
     .meaning = "The most in use for classes at a collection: metaspace, or PermGen before JDK 8",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).metadata_max); },
     .worse = Worse::kHigher},
};

constexpr Metric kWorkMetrics[] = {
    {.name = "allocated_bytes",
     .meaning = "Bytes that the program allocated",
     .read = allocated,
     .worse = Worse::kHigher},
    {.name = "allocated_unseen_max_bytes",
     .meaning = "The most that it can lack of what was allocated last: one eden, one sample, or 0",
     .read = allocated_unseen,
     .basis = Basis::kStated},
    {.name = "allocation_rate_bytes_per_s",
     .meaning = "allocated_bytes over duration_s",
     .read = [](const Analyses& a) -> Figure { return per_second(allocated(a), summary_of(a)); },
     .worse = Worse::kHigher,
     .basis = Basis::kRate},
    {.name = "promoted_bytes",
     .meaning = "Bytes that young collections moved to the old generation",
     .read = promoted,
     .worse = Worse::kHigher},
    {.name = "promotion_rate_bytes_per_s",
     .meaning = "promoted_bytes over duration_s",
     .read = [](const Analyses& a) -> Figure { return per_second(promoted(a), summary_of(a)); },
     .worse = Worse::kHigher,
     .basis = Basis::kRate},
    {.name = "gc_cpu_ms",
     .meaning = "JVM: user and system time within pauses. .NET: CPU samples in GC. Go: all but "
                "idle marking",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).gc_cpu.value()); },
     .worse = Worse::kHigher},
};

constexpr Metric kCoverageMetrics[] = {
    {.name = "unrecognized_lines",
     .meaning = "Lines that looked like GC output, but were not understood",
     .read = [](const Analyses& a) -> Figure {
       return value_of(summary_of(a).run.unrecognized_lines);
     },
     .basis = Basis::kStated},
    {.name = "dropped_messages",
     .meaning = "Messages or events that the runtime said it lost",
     .read = [](const Analyses& a) -> Figure {
       return value_of(summary_of(a).run.dropped_messages);
     },
     .basis = Basis::kStated},
    {.name = "losses",
     .meaning = "Places where records are missing; `convert --table losses` lists them",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).losses.count()); },
     .basis = Basis::kStated},
    {.name = "unsized_losses",
     .meaning = "Those that may hide any number of pauses, such as a missing file",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).losses.unsized()); },
     .basis = Basis::kStated},
    {.name = kBoundsMetric,
     .meaning = "The metrics that are not exact, each as at_least, at_most or estimate",
     .read = [](const Analyses& /*a*/) { return Figure(); },  // MetricRow fills it in
     .basis = Basis::kStated,
     .type = ColumnType::kBounds},
};

}  // namespace

void add_metric_analyses(Analyses& analyses, const RunStart& run) {
  analyses.add<Summarizer>();
  analyses.add<LiveSet>(*run.runtime);
  analyses.add<SampleFolds>(run.runtime->samples);
  analyses.add<LatestStatistics>();
  if (run.runtime->add_metric_analyses != nullptr) run.runtime->add_metric_analyses(analyses);
}

std::vector<Metric> common_metrics() {
  std::vector<Metric> metrics;
  add_group(metrics, "Identity", kIdentityMetrics);
  add_group(metrics, "Cycles", kCycleMetrics);
  add_group(metrics, "Pauses", kPauseMetrics);
  add_group(metrics, "Pause time per cycle", kPauseTimePerCycleMetrics);
  add_group(metrics, "Minimum mutator utilisation", kMmuMetrics);
  add_group(metrics, "Other stops", kOtherStopMetrics);
  add_group(metrics, "Heap", kHeapMetrics);
  add_group(metrics, "Work", kWorkMetrics);
  add_group(metrics, "Coverage", kCoverageMetrics);
  return metrics;
}

}  // namespace gcconv
