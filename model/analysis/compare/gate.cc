#include "model/analysis/compare/gate.h"

#include <algorithm>

namespace gcconv {

bool Gate::has_failed() const {
  return std::ranges::any_of(rows, [](const ComparedMetric& row) { return row.failed == true; });
}

Gate check_change(const ChangeConditions& conditions, std::span<const MetricRow> base,
                  std::span<const MetricRow> candidate) {
  Gate gate;
  for (const Metric& metric : base.front().catalog()) {
    if (!metric.is_number()) continue;
    ComparedMetric row{compare_metric(metric, base, candidate)};
    const auto apply = [&](const Condition& condition, bool is_required) {
      row.conditions += (row.conditions.empty() ? "" : " ") + condition.text;
      const std::optional<bool> held = row.change.meets(condition);
      if (held != false && row.failed != true) row.failed = held;
      if (!held) gate.unchecked.push_back({condition, is_required});
    };
    for (const Condition& condition : conditions.given) {
      if (condition.metric == &metric) apply(condition, true);
    }
    if (&metric == conditions.by_default.metric && row.conditions.empty())
      apply(conditions.by_default, conditions.given.empty());
    const bool is_a_name = row.name() == "run" || row.name() == "pid";
    if (!is_a_name || !row.conditions.empty()) gate.rows.push_back(std::move(row));
  }
  return gate;
}

}  // namespace gcconv
