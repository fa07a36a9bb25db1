// A list of metrics, and one run's figure for each.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/analysis/metrics/metric.h"

namespace gcconv {

class Catalog {
 public:
  explicit Catalog(std::vector<Metric> metrics);

  const Metric& operator[](std::size_t index) const { return metrics_[index]; }
  std::size_t size() const { return metrics_.size(); }
  auto begin() const { return metrics_.begin(); }
  auto end() const { return metrics_.end(); }

  std::optional<std::size_t> find(std::string_view name) const;
  std::vector<std::string_view> names() const;
  std::vector<Column> columns() const;

 private:
  std::vector<Metric> metrics_;
  std::unordered_map<std::string_view, std::size_t> indexes_;
};

// The metric that holds the bounds of the others, as "pauses=at_least throughput_pct=at_most".
inline constexpr std::string_view kBoundsMetric = "bounds";
void add_to_bounds(std::string& bounds, std::string_view metric, Bound bound);
Bound bound_in(const Value& bounds, std::string_view metric);
// Calls `take` with each name and word.
void for_each_bound(const Value& bounds, const auto& take) {
  const auto* text = std::get_if<std::string_view>(&bounds);
  for (std::string_view rest = text != nullptr ? *text : ""; !rest.empty();) {
    const std::string_view pair = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
    take(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
  }
}

// Its text lives as long as the program. A `name` must be a metric's.
class MetricRow {
 public:
  MetricRow(const Catalog& catalog, const Analyses& analyses);
  // From a saved summary. Metrics that it lacks are unknown, and names from later releases ignored.
  MetricRow(const Catalog& catalog, std::span<const NamedValue> saved);

  const Catalog& catalog() const { return *catalog_; }
  const Value& operator[](std::size_t index) const { return values_[index]; }
  const Value& operator[](std::string_view name) const {
    return values_[catalog_->find(name).value()];
  }
  Figure figure(std::string_view name) const {
    return {(*this)[name], bound_in((*this)[kBoundsMetric], name)};
  }
  std::span<const Value> values() const { return values_; }

  // Whether its estimates rest on a part of the run that may be nothing like the rest.
  bool rests_on_a_part() const { return number_in((*this)["unsized_losses"]) > 0; }

 private:
  const Catalog* catalog_;
  std::vector<Value> values_;
};

}  // namespace gcconv
