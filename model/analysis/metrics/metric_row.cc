#include "model/analysis/metrics/metric_row.h"

#include <cmath>

#include "model/analysis/core/sample_folds.h"

namespace gcconv {
namespace {

Value read_fold(const Metric& metric, const SampleFolds& folds) {
  constexpr double kLargestWhole = 1e18;
  const std::optional<double> value = folds.value_of(metric.folded);
  if (!value || !std::isfinite(*value)) return {};
  const Unit unit = unit_of(metric.name);
  const bool whole = unit == Unit::kBytes || (unit == Unit::kNone && *value == std::floor(*value));
  if (!whole) return *value;
  return known_if(std::abs(*value) < kLargestWhole, std::llround(*value));
}

}  // namespace

Catalog::Catalog(std::vector<Metric> metrics) : metrics_(std::move(metrics)) {
  for (const Metric& metric : metrics_) indexes_.emplace(metric.name, indexes_.size());
}

std::optional<std::size_t> Catalog::find(std::string_view name) const {
  const auto found = indexes_.find(name);
  return found == indexes_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string_view> Catalog::names() const {
  std::vector<std::string_view> names;
  names.reserve(size());
  for (const Metric& metric : metrics_) names.push_back(metric.name);
  return names;
}

std::vector<Column> Catalog::columns() const {
  std::vector<Column> columns;
  columns.reserve(size());
  for (const Metric& metric : metrics_) columns.push_back({metric.name, metric.type});
  return columns;
}

void add_to_bounds(std::string& bounds, std::string_view metric, Bound bound) {
  if (bound == Bound::kExact) return;
  bounds.append(bounds.empty() ? "" : " ").append(metric).append("=").append(word_for(bound));
}

Bound bound_in(const Value& bounds, std::string_view metric) {
  Bound found = Bound::kExact;
  for_each_bound(bounds, [&](std::string_view name, std::string_view word) {
    if (name == metric) found = enum_for<Bound>(word).value_or(Bound::kEstimate);
  });
  return found;
}

MetricRow::MetricRow(const Catalog& catalog, const Analyses& analyses) : catalog_(&catalog) {
  const Summary& summary = summary_of(analyses);
  const Doubts doubts = summary.doubts();
  const auto& folds = analyses.get<SampleFolds>();
  const auto figure_of = [&](const Metric& metric) -> Figure {
    const RuntimeProfile* runtime = summary.run.runtime;
    if (metric.runtime != nullptr && metric.runtime != runtime)
      return known_if(metric.is_zero_elsewhere && runtime != &kUnknownRuntime, 0);
    return loosened(metric.read != nullptr ? metric.read(analyses) : read_fold(metric, folds),
                    doubts.bound_on(metric.basis));
  };

  std::string bounds;
  values_.reserve(catalog.size());
  for (const Metric& metric : catalog) {
    const Figure figure = figure_of(metric);
    values_.push_back(figure.value);
    add_to_bounds(bounds, metric.name, figure.bound);
  }
  // Runs differ in few ways, so there are few such texts.
  values_[catalog.find(kBoundsMetric).value()] = value_of(Name::intern(bounds));
}

MetricRow::MetricRow(const Catalog& catalog, std::span<const NamedValue> saved)
    : catalog_(&catalog), values_(catalog.size()) {
  for (const NamedValue& metric : saved) {
    if (const std::optional<std::size_t> index = catalog.find(metric.name))
      values_[*index] = metric.value;
  }
}

}  // namespace gcconv
