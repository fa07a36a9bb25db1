#include "model/analysis/compare/gate.h"

#include <algorithm>

namespace gcconv {
namespace {

// A run that died did less work, and so looks better by every total. So a death that only the new
// side has is a regression, whatever the conditions, and even if most of its runs lived.
bool is_new_death(const Metric& metric, std::span<const MetricRow> base,
                  std::span<const MetricRow> candidate) {
  const auto is_positive = [&](const MetricRow& run) { return number_in(run[metric.name]) > 0; };
  if (metric.name == "out_of_memory_logged" || metric.name == "oom_kills")
    return std::ranges::any_of(candidate, is_positive) && std::ranges::none_of(base, is_positive);
  if (metric.name != "exit_status") return false;

  // A higher status tells of a signal, as when a service is asked to stop.
  constexpr int kHighestOwnStatus = 127;
  const auto has_failed = [&](const MetricRow& run) {
    return is_positive(run) && number_in(run[metric.name]) <= kHighestOwnStatus;
  };
  const auto ended_well = [&](const MetricRow& run) { return number_in(run[metric.name]) == 0; };
  return std::ranges::any_of(candidate, has_failed) && std::ranges::all_of(base, ended_well);
}

}  // namespace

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
    if (row.conditions.empty() && is_new_death(metric, base, candidate)) {
      row.conditions = std::string(metric.name) + ">0";
      row.failed = true;
    }
    const bool is_a_name = row.name() == "run" || row.name() == "pid";
    if (!is_a_name || !row.conditions.empty()) gate.rows.push_back(std::move(row));
  }
  return gate;
}

}  // namespace gcconv
