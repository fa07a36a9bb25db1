// What a metric is, and helpers for the tables that define them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/summary.h"
#include "model/records/column.h"

namespace gcconv {

// Which way a change is for the worse.
enum class Worse : std::uint8_t { kNeither, kHigher, kLower };

struct Metric {
  std::string_view name;  // ends in its unit
  std::string_view meaning;
  // Null for a metric that is a fold of samples.
  Figure (*read)(const Analyses&) = nullptr;
  Worse worse = Worse::kNeither;
  Basis basis = Basis::kTotal;
  // Only its runtime's runs have the analyses that it reads. In other runs it is unknown, or zero
  // if it counts what only that runtime can do.
  const RuntimeProfile* runtime = nullptr;
  bool is_zero_elsewhere = false;
  ColumnType type = ColumnType::kNumber;
  SampleKind folded;
  std::string_view group;  // the heading that `gcconv metrics` lists it under

  bool is_number() const { return type == ColumnType::kNumber; }
};

// Adds `rows` to `metrics`, under the heading `group`. They are every runtime's, or else
// `runtime`'s.
inline void add_group(std::vector<Metric>& metrics, std::string_view group,
                      std::span<const Metric> rows, const RuntimeProfile* runtime = nullptr) {
  for (const Metric& row : rows) {
    Metric& added = metrics.emplace_back(row);
    added.group = group;
    added.runtime = runtime;
  }
}

inline Metric metric_of(const SampleInfo& sample, std::string_view group) {
  return {.name = sample.metric.empty() ? sample.name : sample.metric,
          .meaning = sample.meaning,
          .basis = sample.fold == Fold::kLast  ? Basis::kTypical
                   : sample.fold == Fold::kMin ? Basis::kLeast
                                               : Basis::kTotal,
          .folded = sample,
          .group = group};
}

// One for each of `samples`, which all have a fold.
inline std::vector<Metric> metrics_of(std::span<const SampleInfo> samples, std::string_view group) {
  std::vector<Metric> metrics;
  for (const SampleInfo& sample : samples) metrics.push_back(metric_of(sample, group));
  return metrics;
}

template <typename T>
Value known_if(bool known, const T& value) {
  return known ? value_of(value) : Value();
}

// The mean of pause times. Where some are missing it is least if all of those were very short.
inline Figure mean_of(Tally pauses, const Summary& summary) {
  if (summary.run.format->is_partial()) return {};
  const Count missing = summary.pauses_missing();
  pauses.count += missing;
  return {value_of(pauses.mean()), missing > 0 ? Bound::kAtLeast : Bound::kExact};
}

}  // namespace gcconv
