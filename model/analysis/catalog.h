// The one list of metrics. JSON keys, CSV columns, --sort, --fail-if and the docs follow from it.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/analysis/metric.h"

namespace gcconv {

const std::vector<Metric>& all_metrics();
std::vector<std::string_view> metric_names();
std::vector<Column> metric_columns();
std::optional<std::size_t> find_metric(std::string_view name);

// One run's value for each of all_metrics(). Its text lives as long as the program.
class MetricRow {
 public:
  explicit MetricRow(const Analyses& analyses);
  // From a saved summary. Metrics that it lacks are unknown, and names from later releases ignored.
  explicit MetricRow(std::span<const NamedValue> saved);

  const Value& operator[](std::size_t index) const { return values_[index]; }
  // `name` must be a metric's.
  const Value& operator[](std::string_view name) const {
    return values_[find_metric(name).value()];
  }
  std::span<const Value> values() const { return values_; }

 private:
  std::vector<Value> values_;
};

// Adds the analyses that the metrics of `run` are read off.
void add_metric_analyses(Analyses& analyses, const Run& run);
inline constexpr Wants kWantsForMetrics{.phases = false,
                                        .spaces = false,
                                        .all_samples = false,
                                        .exact_dates = false,
                                        .every_sample = false};

}  // namespace gcconv
