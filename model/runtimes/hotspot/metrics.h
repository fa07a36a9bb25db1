// The metrics of HotSpot's collectors.
#pragma once

#include <optional>
#include <vector>

#include "model/analysis/core/by_name.h"
#include "model/analysis/metrics/metric.h"

namespace gcconv::hotspot {

// What those metrics are read off, besides the folds of samples.
struct CollectorCounts final : RunSink {
  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;

  std::optional<GcId> first_gc_id;
  Count evacuation_failures = 0;
  ByName<Count> g1_young_types;
  Count g1_mmu_violations = 0;
  Count zgc_warmup_cycles = 0;
  ByName<Count> shenandoah_triggers;
  ByName<Count> shenandoah_degenerated;  // by the point of failure
  ByName<Count> shenandoah_full;
  // Of the last completed concurrent cycle over the old generation or the whole heap.
  std::optional<Nanos> longest_cycle;
  std::optional<Nanos> last_old_start;
  std::optional<Nanos> last_old_end;
};

std::vector<Metric> list_metrics();

}  // namespace gcconv::hotspot
