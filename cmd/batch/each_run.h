// For commands that work from the analyses of each run.
#pragma once

#include <functional>

#include "cmd/batch/batch.h"
#include "model/registry/catalog.h"

namespace gcconv {

struct EachRun {
  // What is left to do with one run. These are called in the order of the runs, one at a time.
  using InOrder = std::function<void()>;

  Wants wants;
  std::function<void(Analyses&, const Run&)> add_analyses;
  // Called on any thread as soon as a run ends. Whatever its result does not hold on to is freed.
  std::function<InOrder(Analyses&, const Run&)> digest;
  // Where there is none, a saved summary is refused.
  std::function<void(const MetricRow&)> take_saved;

  Outcome read(const Context& context, Inputs inputs) const;
};

// Hands `take` the metrics of each run, and those in saved summaries.
EachRun each_runs_metrics(const std::function<void(const MetricRow&)>& take);

}  // namespace gcconv
