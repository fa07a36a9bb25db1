#include "model/runtimes/dotnet/metrics.h"

#include <algorithm>

#include "model/analysis/summary.h"
#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {
namespace {

const GenerationCounts::Collections& collections_of(std::size_t generation, const Analyses& a) {
  return a.get<GenerationCounts>().generations[generation];
}

constexpr Metric kDotnetMetrics[] = {
    {.name = "gen0_cycles",
     .meaning = "Collections of gen0",
     .read = [](const Analyses& a) { return value_of(collections_of(0, a).all()); },
     .worse = Worse::kHigher},
    {.name = "gen1_cycles",
     .meaning = "Collections of gen1",
     .read = [](const Analyses& a) { return value_of(collections_of(1, a).all()); },
     .worse = Worse::kHigher},
    {.name = "gen2_background_cycles",
     .meaning = "Collections of gen2 that were announced as background",
     .read = [](const Analyses& a) { return value_of(collections_of(2, a).background); },
     .worse = Worse::kHigher},
    {.name = "gen2_blocking_cycles",
     .meaning = "The other collections of gen2",
     .read = [](const Analyses& a) { return value_of(collections_of(2, a).blocking); },
     .worse = Worse::kHigher},
    {.name = "gen0_pause_mean_ms",
     .meaning = "Mean pause time of a gen0 collection",
     .read = [](const Analyses& a) { return value_of(collections_of(0, a).pause_time.mean()); },
     .worse = Worse::kHigher},
    {.name = "gen1_pause_mean_ms",
     .meaning = "Mean pause time of a gen1 collection",
     .read = [](const Analyses& a) { return value_of(collections_of(1, a).pause_time.mean()); },
     .worse = Worse::kHigher},
    {.name = "gen2_pause_mean_ms",
     .meaning = "Mean pause time of a gen2 collection of either kind",
     .read = [](const Analyses& a) { return value_of(collections_of(2, a).pause_time.mean()); },
     .worse = Worse::kHigher},
    {.name = "peak_working_set_bytes",
     .meaning = "The peak working set, from kernel events",
     .read = [](const Analyses& a) { return value_of(summary_of(a).run.peak_working_set); },
     .worse = Worse::kHigher},
    {.name = "peak_virtual_bytes",
     .meaning = "The peak of virtual memory, from kernel events",
     .read = [](const Analyses& a) { return value_of(summary_of(a).run.peak_virtual); },
     .worse = Worse::kHigher},
};

}  // namespace

void GenerationCounts::on_cycle(const Cycle& cycle) {
  const std::optional<Count> generation = cycle.figures[kGeneration];
  if (!cycle.complete || !generation) return;
  Collections& collections = generations[std::clamp<Count>(*generation, 0, 2)];
  ++(cycle.figures[kBackground] == 1 ? collections.background : collections.blocking);
  if (cycle.pause_time) collections.pause_time.add(*cycle.pause_time);
}

std::vector<Metric> list_metrics() {
  std::vector<Metric> metrics;
  add_group(metrics, ".NET", kDotnetMetrics);
  return metrics;
}

}  // namespace gcconv::dotnet
