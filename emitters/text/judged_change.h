// What `compare` and the report say of a change, from the runs of its two sides.
#pragma once

#include <string>
#include <vector>

#include "model/allocations/site_growth.h"
#include "model/analysis/compare/gate.h"
#include "model/analysis/metrics/process_views.h"

namespace gcconv {

// The runs before a change, or those after it. Each list has an entry for each, whether it counts
// or not.
struct ComparedSide {
  // `pauses` is the run's own log, or a copy.
  void add(const MetricRow& run, const Summary& summary, PauseLog pauses, SiteWeights weights);
  void add_saved(const MetricRow& run);

  std::vector<MetricRow> runs;
  std::vector<SiteWeights> sites;
  std::vector<std::string> doubts;  // from doubts_text()
  ProcessViews views;
};

struct JudgedChange {
  // Why a condition cannot be checked.
  struct Doubt {
    std::string text;
    bool is_required = true;
    bool is_unknown = false;  // its metric, in a run that lacks nothing
  };

  std::vector<MetricRow> base;  // the runs that count
  std::vector<MetricRow> candidate;
  Gate gate;
  std::vector<Doubt> doubts;
  std::vector<std::string> warnings;  // on how the runs were made
  bool differs_in_length = false;     // as one of those says
  std::vector<SiteGrowth> sites;
};

// Each side must have a run.
JudgedChange judge_change(const ChangeConditions& conditions, const ComparedSide& base,
                          const ComparedSide& candidate);

}  // namespace gcconv
