// The one list of every runtime's metrics. JSON keys, CSV columns, --sort, --fail-if and the docs
// follow from it.
#pragma once

#include "model/analysis/metrics/common_metrics.h"
#include "model/analysis/metrics/metric_row.h"

namespace gcconv {

const Catalog& all_metrics();

}  // namespace gcconv
