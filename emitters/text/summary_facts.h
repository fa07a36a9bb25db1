// A run's summary as labelled phrases and small tables, for the terminal and the report alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/analysis/core/summary.h"
#include "model/analysis/metrics/facts.h"

namespace gcconv {

// "G1, JDK 21.0.10, pid 4121, 30.0 s from 2026-03-14 03:11:58.120 UTC"
std::string describe_run(const MetricRow& metrics, Zone zone = {});

// The most important first. What is unknown is left out.
// `doubts` says what is missing from the run, if anything.
std::vector<Fact> main_facts(const MetricRow& metrics, const std::string& doubts);

// The figures that the run's own collector steers by.
std::vector<Fact> collector_facts(const Analyses& analyses, const MetricRow& metrics);

// What the input cannot tell, each with the flag that would have told.
std::vector<Fact> missing_facts(const Analyses& analyses);

struct BreakdownRow {
  std::string_view name;
  CycleGroup figures;
};
std::vector<BreakdownRow> breakdown_by_kind(const Summary& summary);
// The most pause time first.
std::vector<BreakdownRow> breakdown_by_cause(const Summary& summary);

}  // namespace gcconv
