// `summary --format prometheus` and `convert --to openmetrics`.
#pragma once

#include "cmd/batch/batch.h"
#include "emitters/prometheus/labels.h"

namespace gcconv {

struct LabelSettings {
  void add_options(Options& options);

  prometheus::Labels labels;
  bool any_given = false;
};

// With --follow, rewrites the output file as the log grows.
Outcome write_current_values(const Context& context, Inputs inputs, const LabelSettings& settings);

Outcome write_backfill(const Context& context, Inputs inputs, const LabelSettings& settings);

}  // namespace gcconv
