// The metrics that every runtime has.
#pragma once

#include <vector>

#include "model/analysis/metric.h"

namespace gcconv {

std::vector<Metric> common_metrics();

}  // namespace gcconv
