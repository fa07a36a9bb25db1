// Whether a change passes the conditions that were set for it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/analysis/compare/comparison.h"

namespace gcconv {

struct ComparedMetric {
  Change change;
  std::string conditions;              // on this metric
  std::optional<bool> failed = false;  // empty if one of them cannot be told, and none holds

  std::string_view name() const { return change.metric->name; }
};

struct ChangeConditions {
  std::vector<Condition> given;
  Condition by_default;  // unless one of those is on its metric
};

struct UncheckedCondition {
  Condition condition;
  // With conditions of the user's to go by, the default one is not.
  bool is_required = true;
};

struct Gate {
  std::vector<ComparedMetric> rows;  // of each metric that is a number
  std::vector<UncheckedCondition> unchecked;

  bool has_failed() const;
};

// Each side must have a run.
Gate check_change(const ChangeConditions& conditions, std::span<const MetricRow> base,
                  std::span<const MetricRow> candidate);

}  // namespace gcconv
