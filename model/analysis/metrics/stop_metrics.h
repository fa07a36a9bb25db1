// The metrics of pauses, safepoints and stalls.
#pragma once

#include <vector>

#include "model/analysis/metrics/metric.h"

namespace gcconv {

void add_stop_metrics(std::vector<Metric>& metrics);

}  // namespace gcconv
