#include "model/analysis/core/iterations.h"

#include <gmock/gmock.h>

namespace gcconv {
namespace {

using namespace std::chrono_literals;
using enum IterationMode;
using testing::HasSubstr;

Iteration window(IterationMode mode, Nanos start, Nanos duration, Count operations = 100) {
  return {
      .start = {.elapsed = start}, .duration = duration, .mode = mode, .operations = operations};
}

std::optional<IterationMetrics> metrics_of(const std::vector<Iteration>& windows,
                                           IterationCollector collector = {},
                                           bool covers_pauses = true) {
  for (const Iteration& iteration : windows) collector.on_iteration(iteration);
  collector.finish({.covers = {.pauses = covers_pauses}});
  return collector.result();
}

std::string error_of(const std::vector<Iteration>& windows) {
  try {
    metrics_of(windows);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(Iterations, SubtractsTheMeanOverheadFromTheMeanWorkload) {
  std::vector<Iteration> windows{window(kOverhead, 0us, 10us, 7), window(kWorkload, 100us, 50us),
                                 window(kWorkload, 200us, 70us)};
  for (Iteration& iteration : windows) {
    const bool workload = iteration.mode == kWorkload;
    iteration.allocated = workload ? 6400 : 8000;
    iteration.counters = {{.source = 123, .value = workload ? 400 : 100}};
  }
  const IterationMetrics metrics = metrics_of(windows).value();
  EXPECT_EQ(metrics.workload_iterations, 2);
  EXPECT_EQ(metrics.overhead_iterations, 1);
  EXPECT_EQ(metrics.operations, 100);
  EXPECT_EQ(metrics.time_ns_per_op, 500);
  EXPECT_EQ(metrics.allocated_bytes_per_op, -16);
  EXPECT_EQ(metrics.counters_per_op.at(123), 3);
}

TEST(Iterations, CountsThePartOfEachPauseThatIsInsideAWindow) {
  IterationCollector collector;
  for (const Nanos start : {10us, 95us, 120us, 198us, 300us}) {
    collector.on_pause({.start = {.elapsed = start}, .duration = 10us});
    collector.on_cycle({.start = {.elapsed = start}, .complete = true});
  }
  collector.on_cycle({.start = {.elapsed = 150us}, .complete = false});
  const IterationMetrics metrics = metrics_of({window(kWorkload, 100us, 100us)}, collector).value();
  EXPECT_EQ(metrics.time_ns_per_op, 1000);
  EXPECT_EQ(metrics.pause_ns_per_op, (5000 + 10'000 + 2000) / 100);
  EXPECT_EQ(metrics.collections_per_op, 0.02);
}

TEST(Iterations, WhatOneWindowCannotTellIsUnknown) {
  std::vector<Iteration> windows{window(kWorkload, 0us, 10us), window(kWorkload, 20us, 10us)};
  windows[0].allocated = 100;
  windows[0].counters = {{.source = 1, .value = 5}};
  const IterationMetrics metrics = metrics_of(windows, {}, false).value();
  EXPECT_EQ(metrics.allocated_bytes_per_op, std::nullopt);
  EXPECT_EQ(metrics.collections_per_op, std::nullopt);
  EXPECT_EQ(metrics.pause_ns_per_op, std::nullopt);
  EXPECT_TRUE(metrics.counters_per_op.empty());
  EXPECT_EQ(metrics_of(windows)->collections_per_op, 0);
}

TEST(Iterations, ARunWithoutWindowsHasNoResult) { EXPECT_FALSE(metrics_of({})); }

TEST(Iterations, SaysWhichWindowIsAtFault) {
  const Iteration good = window(kWorkload, 0s, 1s);
  Iteration open = window(kWorkload, 2s, 1s);
  open.duration.reset();
  EXPECT_THAT(error_of({good, open}),
              HasSubstr("workload iteration 2, at 2.000000 s, has a start event but no stop"));
  open.started = false;
  open.mode = kOverhead;
  EXPECT_THAT(error_of({good, open}),
              HasSubstr("overhead iteration 1, at 2.000000 s, has a stop event but no start"));
  EXPECT_THAT(error_of({good, window(kWorkload, 2s, 1s, 200)}),
              HasSubstr("iteration 2, at 2.000000 s, has 200 where those before it have 100"));
  EXPECT_THAT(error_of({window(kWorkload, 0s, 1s, 0)}), HasSubstr("has no operations"));
  EXPECT_THAT(error_of({window(kOverhead, 0s, 1s)}), HasSubstr("no workload iteration"));
}

}  // namespace
}  // namespace gcconv
