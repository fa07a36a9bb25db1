// Why a figure is not exact, or a rule not decided, and what would change that.
#pragma once

#include <string>

#include "model/analysis/metrics/metric_row.h"
#include "model/rules/finding.h"

namespace gcconv {

// "16 collections are missing at gc.log:12, and there are 2 more losses". Empty for a whole run.
std::string losses_text(const Losses& losses);

// What a run lacks, for a gate that cannot pass it. It ends with the time window that would. Empty
// for a run that lacks nothing.
std::string doubts_text(const Summary& summary);
// The same for a saved summary, which does not say where its losses are.
std::string doubts_text(const MetricRow& saved);

// Why `metric` cannot answer a condition. `doubts` is from doubts_text().
std::string why_inexact(const MetricRow& run, std::string_view metric, const std::string& doubts);

// "no CPU times; add -Xlog:gc+cpu"
std::string reason_text(const Undecided& rule, const Run& run);

}  // namespace gcconv
