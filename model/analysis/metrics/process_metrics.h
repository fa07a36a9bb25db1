// The metrics of the process, as the kernel saw it.
#pragma once

#include <vector>

#include "model/analysis/metrics/metric.h"

namespace gcconv {

void add_process_metrics(std::vector<Metric>& metrics);

}  // namespace gcconv
