// The two sides of a report on before and after.
#pragma once

#include <optional>
#include <vector>

#include "emitters/html/reported_run.h"
#include "emitters/json_writer.h"
#include "emitters/text/judged_change.h"

namespace gcconv {

class ComparedRuns {
 public:
  void add(const ReportedRun& reported);
  // A run of a saved summary, which has no findings.
  void add(const MetricRow& metrics, ReportSide side);
  // After the last run. Each side must have one.
  const JudgedChange& judge(const ChangeConditions& conditions);

  // Writes the member "comparison", once they were judged.
  void write(JsonWriter& json) const;

 private:
  // The rules that found something in a run. Nothing for one of a saved summary.
  using RulesFound = std::optional<std::vector<RuleId>>;
  struct Runs : ComparedSide {
    std::vector<RulesFound> rules;
  };

  Runs& runs_of(ReportSide side) { return side == ReportSide::kBase ? base_ : new_; }
  static void write_side(JsonWriter& json, const Runs& side, const std::vector<MetricRow>& counted);
  void write_findings(JsonWriter& json) const;

  Runs base_;
  Runs new_;
  std::optional<JudgedChange> judged_;
};

}  // namespace gcconv
