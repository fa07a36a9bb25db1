// The page of `compare`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "emitters/text/text_table.h"
#include "model/allocations/site_growth.h"
#include "model/analysis/compare/comparison.h"

namespace gcconv {

struct ComparedMetric {
  Change change;
  std::string conditions;              // on this metric
  std::optional<bool> failed = false;  // empty if one of them cannot be told, and none holds

  std::string_view name() const { return change.metric->name; }
};

struct ComparisonPage {
  std::span<const ComparedMetric> rows;
  const std::vector<SiteGrowth>& sites;
  Count base_runs = 0;
  Count new_runs = 0;
  bool header = true;
};
void write_comparison(Buffer& out, const ComparisonPage& page, const TextStyle& style);

// A clause for each way in which the runs were not made alike.
std::vector<std::string> unlikeness_texts(const Unlikeness& found);

// For the runs of `side`, "base" or "new", that ProcessViews does not count.
std::string second_views_text(std::string_view side, Count runs);

}  // namespace gcconv
