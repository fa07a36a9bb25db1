// A run's figures as labelled phrases, for the terminal and the report alike.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "model/analysis/core/by_name.h"
#include "model/analysis/metrics/metric_row.h"
#include "model/records/profile.h"

namespace gcconv {

struct Fact {
  std::string label;
  std::string text;
};

class FactList {
 public:
  explicit FactList(const MetricRow& row) : metrics(row) {}

  // A phrase has metrics in braces, such as "max {pause_max_ms}", which get their bounds.
  // It is left out if one of them is unknown, or it is empty. A fact with no phrase left is left
  // out too.
  void add(std::string_view label, std::initializer_list<std::string_view> phrases);
  // "3 Normal, 1 Mixed". `unnamed` stands for an empty name.
  void add_counts(std::string_view label, const ByName<Count>& counts,
                  std::string_view unnamed = "");

  bool is_above_zero(std::string_view metric) const { return number_in(metrics[metric]) > 0; }

  const MetricRow& metrics;
  std::vector<Fact> facts;

 private:
  void add_parts(std::string_view label, const std::vector<std::string>& parts);
};

// What an input cannot tell, each with the way to get it next time.
class MissingFacts {
 public:
  explicit MissingFacts(const Run& run) : run_(run) {}

  // Things with the same remedy share one fact. Where there is no remedy, nothing is added.
  void add(std::string_view what, std::string_view option);
  void add(std::string_view what, Lack lack) { add(what, how_to_record(lack, run_)); }

  std::vector<Fact> facts;

 private:
  const Run& run_;
};

}  // namespace gcconv
