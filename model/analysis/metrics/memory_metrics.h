// The metrics of the heap, and of what is allocated and promoted.
#pragma once

#include <vector>

#include "model/analysis/metrics/metric.h"

namespace gcconv {

void add_memory_metrics(std::vector<Metric>& metrics);

}  // namespace gcconv
