#include "model/analysis/metrics/stop_metrics.h"

#include <algorithm>

#include "model/analysis/core/summary.h"
#include "model/records/profile.h"

namespace gcconv {
namespace {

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
  return {running ? Value(100 - *running) : Value(), s.stopped_time_bound};
}

// Some collectors hold up threads and leave no record of it.
bool stalls_known(const Summary& s) { return s.run.covers.stalls || s.allocation_stalls.count > 0; }

bool cycle_pauses_known(const Summary& s) {
  return s.run.covers.cycles && (s.run.covers.pauses || s.cycle_pauses.longest > Nanos{});
}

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
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return {value_of(s.pause_total()), s.stopped_time_bound};
     },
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
       return {value_of(running_pct(s.paused_within(), s.duration)),
               bound_on_running(s.stopped_time_bound)};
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
     .meaning = "Times that a thread waited for the collector to free memory; its pacing in one "
                "cycle counts once",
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
       return {known_if(stalls_known(s), s.allocation_stalls.longest),
               s.has_pacing ? Bound::kAtMost : Bound::kExact};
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
       return {known_if(s.run.covers.safepoints, s.safepoints.total.value_or_zero()),
               s.stopped_time_bound};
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

}  // namespace

void add_stop_metrics(std::vector<Metric>& metrics) {
  add_group(metrics, "Pauses", kPauseMetrics);
  add_group(metrics, "Pause time per cycle", kPauseTimePerCycleMetrics);
  add_group(metrics, "Minimum mutator utilisation", kMmuMetrics);
  add_group(metrics, "Other stops", kOtherStopMetrics);
}

}  // namespace gcconv
