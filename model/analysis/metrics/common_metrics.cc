#include "model/analysis/metrics/common_metrics.h"

#include <string>

#include "model/analysis/core/latest_statistics.h"
#include "model/analysis/core/sample_folds.h"
#include "model/analysis/core/summary.h"
#include "model/analysis/liveset/live_set.h"
#include "model/analysis/metrics/memory_metrics.h"
#include "model/analysis/metrics/metric_row.h"
#include "model/analysis/metrics/process_metrics.h"
#include "model/analysis/metrics/stop_metrics.h"
#include "model/analysis/process/process_use.h"
#include "model/records/profile.h"

namespace gcconv {
namespace {

template <CycleKind Kind>
Figure cycles_of(const Analyses& a) {
  return value_of(summary_of(a).cycle_count(Kind));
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
     .meaning = "The first timestamp: in UTC, or without Z if its zone is unknown",
     .read = [](const Analyses& a) -> Figure {
       const Stamp& first = summary_of(a).run.first;
       return date_of(first.wall, first.zone);
     },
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
     .read = [](const Analyses& a) -> Figure {
       return loosened(cycles_of<CycleKind::kFull>(a), summary_of(a).full_cycles_bound);
     },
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
  analyses.add<Summarizer>(*run.runtime);
  analyses.add<LiveSet>(*run.runtime);
  analyses.add<SampleFolds>(run.runtime->samples);
  analyses.add<LatestStatistics>();
  analyses.add<ProcessUse>();
  if (run.runtime->add_metric_analyses != nullptr) run.runtime->add_metric_analyses(analyses);
}

std::vector<Metric> common_metrics() {
  std::vector<Metric> metrics;
  add_group(metrics, "Identity", kIdentityMetrics);
  add_group(metrics, "Cycles", kCycleMetrics);
  add_stop_metrics(metrics);
  add_memory_metrics(metrics);
  add_process_metrics(metrics);
  add_group(metrics, "Coverage", kCoverageMetrics);
  return metrics;
}

}  // namespace gcconv
