// .NET's own metrics.
#pragma once

#include <array>
#include <vector>

#include "model/analysis/core/by_name.h"
#include "model/analysis/core/pause_log.h"
#include "model/analysis/metrics/metric.h"

namespace gcconv::dotnet {

// The completed collections of gen0, gen1 and gen2, and the heap that they left.
struct GenerationCounts final : RunSink {
  struct Collections {
    Count blocking = 0;
    Count background = 0;
    Tally pause_time;
    ByName<Count> reasons;

    Count all() const { return blocking + background; }
  };

  void on_cycle(const Cycle& cycle) override;

  std::array<Collections, 3> generations;
  Total<Count> compacting;
  std::optional<Count> fewest_heaps;
  std::optional<Count> most_heaps;
  // Each cycle's imbalance counts by its pause time.
  double weighted_imbalance = 0;
  double imbalance_weight = 0;

  struct Size {
    std::optional<Bytes> whole;
    std::optional<Bytes> free;
  };
  std::array<Size, 5> last_sizes;  // by the runtime's number for a generation
};

std::vector<Metric> list_metrics();

}  // namespace gcconv::dotnet
