// The cycles and pauses to expect of a run's work in another heap.
#pragma once

#include <optional>

#include "model/runtimes/hotspot/sizing/workload.h"

namespace gcconv::hotspot {

struct Forecast {
  double cycles = 0;
  double spread = 1;                   // the real count is within this factor, nine times in ten
  std::optional<double> times_paused;  // as much as in the run itself; empty for ZGC
};

// Empty for a heap that the work may not finish in at all.
std::optional<Forecast> forecast(const Workload& work, double heap);

}  // namespace gcconv::hotspot
