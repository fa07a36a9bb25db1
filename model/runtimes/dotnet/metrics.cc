#include "model/runtimes/dotnet/metrics.h"

#include <algorithm>

#include "model/analysis/core/summary.h"
#include "model/analysis/core/threshold.h"
#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {
namespace {

const GenerationCounts::Collections& collections_of(std::size_t generation, const Analyses& a) {
  return a.get<GenerationCounts>().generations[generation];
}

Name reason_name(Count reason) {
  static const auto kNames = [] {
    std::array<Name, kGenerationReasons.size()> names;
    std::ranges::transform(kGenerationReasons, names.begin(), Name::intern);
    return names;
  }();
  return kNames[static_cast<std::size_t>(reason)];
}

template <std::size_t Generation>
Figure last_size(const Analyses& a) {
  return value_of(a.get<GenerationCounts>().last_sizes[Generation].whole);
}

template <std::size_t Generation>
Figure fragmentation(const Analyses& a) {
  const auto& [whole, free] = a.get<GenerationCounts>().last_sizes[Generation];
  if (!free || !(whole > 0)) return {};
  return value_of(std::min(percent_of(*free, *whole), 100.0));
}

Figure heap_imbalance(const Analyses& a) {
  const auto& counts = a.get<GenerationCounts>();
  return counts.imbalance_weight > 0 ? Value(counts.weighted_imbalance / counts.imbalance_weight)
                                     : Value();
}

// A JVM's recording has the first too.
constexpr Metric kProcessMetrics[] = {
    {.name = "peak_working_set_bytes",
     .meaning = "The peak working set, from kernel events",
     .read = [](const Analyses& a) -> Figure {
       return value_of(summary_of(a).run.peak_working_set);
     },
     .worse = Worse::kHigher},
    {.name = "peak_virtual_bytes",
     .meaning = "The peak of virtual memory, from kernel events",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.peak_virtual); },
     .worse = Worse::kHigher},
};

constexpr Metric kDotnetMetrics[] = {
    {.name = "gen0_cycles",
     .meaning = "Collections of gen0",
     .read = [](const Analyses& a) -> Figure {
       return known_if(summary_of(a).run.covers.cycles, collections_of(0, a).all());
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "gen1_cycles",
     .meaning = "Collections of gen1",
     .read = [](const Analyses& a) -> Figure {
       return known_if(summary_of(a).run.covers.cycles, collections_of(1, a).all());
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "gen2_background_cycles",
     .meaning = "Collections of gen2 that were announced as background",
     .read = [](const Analyses& a) -> Figure {
       return known_if(summary_of(a).run.covers.cycles, collections_of(2, a).background);
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "gen2_blocking_cycles",
     .meaning = "The other collections of gen2",
     .read = [](const Analyses& a) -> Figure {
       return known_if(summary_of(a).run.covers.cycles, collections_of(2, a).blocking);
     },
     .worse = Worse::kHigher,
     .is_zero_elsewhere = true},
    {.name = "gen0_pause_mean_ms",
     .meaning = "Mean pause time of a gen0 collection",
     .read = [](const Analyses& a) -> Figure {
       return mean_of(collections_of(0, a).pause_time, summary_of(a));
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "gen1_pause_mean_ms",
     .meaning = "Mean pause time of a gen1 collection",
     .read = [](const Analyses& a) -> Figure {
       return mean_of(collections_of(1, a).pause_time, summary_of(a));
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "gen2_pause_mean_ms",
     .meaning = "Mean pause time of a gen2 collection of either kind",
     .read = [](const Analyses& a) -> Figure {
       return mean_of(collections_of(2, a).pause_time, summary_of(a));
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "compacting_cycles",
     .meaning = "Collections that compacted",
     .read = [](const Analyses& a) -> Figure {
       return value_of(a.get<GenerationCounts>().compacting.value());
     }},
    {.name = "heaps_min",
     .meaning = "The fewest heaps at a collection; DATAS changes their number",
     .read = [](const Analyses& a) -> Figure {
       return value_of(a.get<GenerationCounts>().fewest_heaps);
     },
     .basis = Basis::kLeast},
    {.name = "heaps_max",
     .meaning = "The most",
     .read = [](const Analyses& a) -> Figure {
       return value_of(a.get<GenerationCounts>().most_heaps);
     }},
    {.name = "heap_imbalance_pct",
     .meaning =
         "How much more survived in the busiest heap than in the mean, weighted by pause time",
     .read = heap_imbalance,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "gen0_last_bytes",
     .meaning = "The size of gen0 after the last collection",
     .read = last_size<0>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "gen0_fragmentation_pct",
     .meaning = "The share of that which is free",
     .read = fragmentation<0>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "gen1_last_bytes",
     .meaning = "The size of gen1 after the last collection",
     .read = last_size<1>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "gen1_fragmentation_pct",
     .meaning = "The share of that which is free",
     .read = fragmentation<1>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "gen2_last_bytes",
     .meaning = "The size of gen2 after the last collection",
     .read = last_size<2>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "gen2_fragmentation_pct",
     .meaning = "The share of that which is free",
     .read = fragmentation<2>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "loh_last_bytes",
     .meaning = "The size of the large object heap after the last collection",
     .read = last_size<3>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "loh_fragmentation_pct",
     .meaning = "The share of that which is free",
     .read = fragmentation<3>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "poh_last_bytes",
     .meaning = "The size of the pinned object heap after the last collection",
     .read = last_size<4>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "poh_fragmentation_pct",
     .meaning = "The share of that which is free",
     .read = fragmentation<4>,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
};

}  // namespace

void GenerationCounts::on_cycle(const Cycle& cycle) {
  const std::optional<Count> generation = cycle.figures[kGeneration];
  if (!cycle.complete || !generation) return;
  Collections& collections =
      generations[static_cast<std::size_t>(std::clamp<Count>(*generation, 0, 2))];
  ++(cycle.figures[kBackground] == 1 ? collections.background : collections.blocking);
  if (cycle.pause_time) collections.pause_time.add(*cycle.pause_time);
  if (const std::optional<Count> reason = cycle.figures[kGenerationReason])
    ++collections.reasons[reason_name(*reason)];

  compacting.add(cycle.figures[kCompacted]);
  if (const std::optional<Count> heaps = cycle.figures[kHeaps]) {
    fewest_heaps = std::min(fewest_heaps.value_or(*heaps), *heaps);
    keep_max(most_heaps, heaps);
  }
  if (const std::optional<Count> imbalance = cycle.figures[kHeapImbalance]) {
    const double weight = to_seconds(cycle.pause_time.value_or(Nanos{}));
    weighted_imbalance += weight * static_cast<double>(*imbalance);
    imbalance_weight += weight;
  }
  for (std::size_t i = 0; i < last_sizes.size(); ++i) {
    if (const std::optional<Bytes> size = cycle.spaces[kGenerationSpaces[i]].after)
      last_sizes[i] = {size, cycle.figures[kFreeAfter[i]]};
  }
}

std::vector<Metric> list_metrics() {
  std::vector<Metric> metrics;
  add_group(metrics, ".NET", kDotnetMetrics, &kProfile);
  add_group(metrics, ".NET", kProcessMetrics);
  return metrics;
}

}  // namespace gcconv::dotnet
