// The two sides of a report on before and after.
#pragma once

#include <optional>
#include <vector>

#include "emitters/html/reported_run.h"
#include "emitters/json_writer.h"
#include "model/allocations/site_growth.h"

namespace gcconv {

class ComparedRuns {
 public:
  void add(const ReportedRun& reported);
  // A run of a saved summary, which has no findings.
  void add(const MetricRow& metrics, ReportSide side);

  // Writes the member "comparison", if both sides have a run.
  void write(JsonWriter& json) const;

 private:
  // The rules that found something in a run. Nothing for one of a saved summary.
  using RulesFound = std::optional<std::vector<RuleId>>;
  struct Runs {
    std::vector<MetricRow> metrics;
    std::vector<SiteWeights> sites;  // of each
    std::vector<RulesFound> rules;   // of each
    ProcessViews views;
  };

  Runs& runs_of(ReportSide side) { return side == ReportSide::kBase ? base_ : new_; }
  void write_findings(JsonWriter& json) const;

  Runs base_;
  Runs new_;
};

}  // namespace gcconv
