// The two sides of a report on before and after.
#pragma once

#include <array>
#include <map>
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
  struct Runs {
    std::vector<MetricRow> metrics;
    std::vector<SiteWeights> sites;  // of each
    Count diagnosed = 0;
  };

  Runs& runs_of(ReportSide side) { return side == ReportSide::kBase ? base_ : new_; }
  void write_changes(JsonWriter& json) const;

  Runs base_;
  Runs new_;
  std::map<std::string_view, std::array<Count, 2>> findings_;  // by rule, the runs that have one
};

}  // namespace gcconv
