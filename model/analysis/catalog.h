// The one list of metrics. JSON keys, CSV columns, --sort, --fail-if and the docs follow from it.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/analysis/summary.h"
#include "model/records/value.h"

namespace gcconv {

// Which way a change is for the worse.
enum class Worse : std::uint8_t { kNeither, kHigher, kLower };

struct Metric {
  std::string_view group;
  std::string_view name;
  std::string_view meaning;
  Value (*read)(const Summary&) = nullptr;  // null for a fold of samples
  Worse worse = Worse::kNeither;
  bool is_text = false;
  std::size_t sample = 0;  // the folded kind's index
};

const std::vector<Metric>& all_metrics();
std::vector<std::string_view> metric_names();
std::optional<std::size_t> find_metric(std::string_view name);

// One run's value for each of all_metrics(). Its text lives as long as the program.
class MetricRow {
 public:
  explicit MetricRow(const Summary& summary);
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

// For those who need only the metrics, so that the run's pauses can be freed when it ends.
class MetricCollector : public Summarizer {
 public:
  static constexpr Wants kWants{
      .phases = false, .spaces = false, .all_samples = false, .exact_dates = false};

  MetricRow result() { return MetricRow(Summarizer::result()); }
};

}  // namespace gcconv
