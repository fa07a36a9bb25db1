// The metrics that every runtime has.
#pragma once

#include <vector>

#include "model/analysis/metrics/metric.h"

namespace gcconv {

std::vector<Metric> common_metrics();

// Adds the analyses that the metrics of `run` are read off, its runtime's own too.
void add_metric_analyses(Analyses& analyses, const RunStart& run);
inline constexpr Wants kWantsForMetrics{
    .phases = false, .spaces = false, .all_samples = false, .every_sample = false};

}  // namespace gcconv
