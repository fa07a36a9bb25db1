// What a gate asks of a figure, and what a figure that is not exact can answer.
#pragma once

#include <optional>
#include <string>

#include "model/analysis/metrics/metric_row.h"

namespace gcconv {

// Where a true value lies. Either end may be infinite.
struct Range {
  double low = 0;
  double high = 0;
};

// An estimate counts as exact. Empty for a figure that is unknown, or no number.
std::optional<Range> range_of(const Figure& figure);

struct Condition {
  enum class Test : std::uint8_t { kAtLeast, kAtMost, kEqual, kNotEqual, kOver, kUnder };
  // What `limit` is compared with.
  enum class Subject : std::uint8_t { kValue, kChange, kChangeInPercent };

  std::string text;
  const Metric* metric = nullptr;
  Test test = Test::kOver;
  Subject subject = Subject::kValue;
  double limit = 0;  // in the metric's unit
  std::string word;  // in place of `limit`, for a metric that is text

  bool holds_for(double number) const;
  // These are empty when that cannot be told: it holds for some values of the range only, or the
  // figure is unknown. An estimate that rests on a part of the run can show that a condition holds,
  // but not that it does not.
  std::optional<bool> holds_within(Range range) const;
  std::optional<bool> holds_in(const MetricRow& run) const;
};
template <>
inline constexpr auto kWords<Condition::Test> = words(">=", "<=", "==", "!=", ">", "<");

inline bool is_estimate_from_a_part(const MetricRow& run, std::string_view metric) {
  return run.rests_on_a_part() && run.figure(metric).bound == Bound::kEstimate;
}

}  // namespace gcconv
