// .NET's own metrics.
#pragma once

#include <array>
#include <vector>

#include "model/analysis/metric.h"
#include "model/analysis/pause_log.h"

namespace gcconv::dotnet {

// The completed collections of gen0, gen1 and gen2.
struct GenerationCounts final : RunSink {
  struct Collections {
    Count blocking = 0;
    Count background = 0;
    Tally pause_time;

    Count all() const { return blocking + background; }
  };

  void on_cycle(const Cycle& cycle) override;

  std::array<Collections, 3> generations;
};

std::vector<Metric> list_metrics();

}  // namespace gcconv::dotnet
