// Real recordings. testdata/dotnet/README.md says where the expected values come from.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "model/analysis/core/iterations.h"
#include "model/runtimes/dotnet/profile.h"
#include "parsers/dotnet/etl_reader.h"
#include "parsers/dotnet/nettrace_reader.h"
#include "parsers/dotnet/xml_reader.h"
#include "tests/support/recorded.h"

namespace gcconv::dotnet {
namespace {

using test::Recorded;
using test::RecordedRun;

Recorded read_recording(const std::string& name) {
  const std::string bytes = test::testdata("dotnet/" + name);
  if (sniff_etl(bytes)) return test::record(read_etl, bytes);
  return test::record(sniff_xml(bytes) ? read_xml : read_nettrace, bytes);
}

IterationMetrics cost_per_operation(const std::string& name) {
  const RecordedRun only = read_recording(name).runs.at(0);
  IterationCollector collector;
  for (const Iteration& iteration : only.iterations) collector.on_iteration(iteration);
  collector.finish(only.run);
  return collector.result().value();
}

struct Expected {
  const char* file;
  Collector collector;
  std::array<int, 4> cycles;  // gen0, gen1, background gen2 and blocking gen2
  std::size_t pauses;
  double pause_total_ms;
  double gen0_pause_mean_ms;
  Bytes heap_after_max;
};

constexpr Collector kWorkstation = kWorkstationGc;
constexpr Collector kServer = kServerGc;
constexpr Expected kExpected[] = {
    {"net6-ws-background.nettrace", kWorkstation, {47, 13, 3, 1}, 64, 643.6099, 8.101125, 63056912},
    {"net8-ws-provisional.nettrace",
     kWorkstation,
     {48, 11, 0, 8},
     62,
     628.584741,
     5.309851,
     56942136},
    {"net8-ws-sampler.nettrace", kWorkstation, {16, 3, 1, 1}, 21, 150.575357, 4.10619, 13530528},
    {"net8-server-background.v6.nettrace",
     kServer,
     {34, 17, 4, 0},
     56,
     738.370227,
     12.285802,
     100158808},
    {"net10-server-datas.nettrace", kServer, {13, 2, 4, 1}, 24, 1172.003733, 64.385466, 111514560},
    {"net10-ws-loh-poh-verbose.nettrace",
     kWorkstation,
     {8, 1, 11, 1},
     32,
     91.753768,
     2.464763,
     42301560},
};

TEST(DotnetRecordings, AgreeWithTraceEvent) {
  for (const Expected& expected : kExpected) {
    SCOPED_TRACE(expected.file);
    const Recorded got = read_recording(expected.file);
    EXPECT_TRUE(got.diagnostics.empty());
    ASSERT_EQ(got.runs.size(), 1U);
    const RecordedRun& only = got.runs[0];

    std::array<int, 4> cycles{};
    Nanos gen0_paused{};
    std::optional<Bytes> heap_after_max;
    for (const Cycle& cycle : only.cycles) {
      EXPECT_TRUE(cycle.complete && cycle.heap.before);
      const Count generation = cycle.figures[kGeneration].value();
      ++cycles.at(generation == 2 && cycle.figures[kBackground] == 0 ? 3 : generation);
      if (generation == 0) gen0_paused += cycle.pause_time.value();
      keep_max(heap_after_max, cycle.heap.after);
    }
    Nanos paused{};
    for (const Pause& pause : only.pauses) paused += pause.duration;

    EXPECT_EQ(only.run.collector, expected.collector);
    EXPECT_EQ(cycles, expected.cycles);
    EXPECT_EQ(only.pauses.size(), expected.pauses);
    EXPECT_NEAR(to_millis(paused), expected.pause_total_ms, 1e-6);
    EXPECT_NEAR(to_millis(gen0_paused) / cycles[0], expected.gen0_pause_mean_ms, 1e-6);
    EXPECT_EQ(heap_after_max, expected.heap_after_max);
  }
}

TEST(DotnetRecordings, BackgroundPausesAndAllocationAgreeWithTraceEventAndTheRuntime) {
  const RecordedRun only = read_recording("net10-ws-loh-poh-verbose.nettrace").runs.at(0);
  Nanos gen2_paused{};
  Bytes allocated = only.run.allocated_after_last_cycle.value();
  for (const Cycle& cycle : only.cycles) {
    if (cycle.figures[kGeneration] == 2) gen2_paused += cycle.pause_time.value();
    allocated += cycle.allocated.value();
  }
  EXPECT_NEAR(to_millis(gen2_paused) / 12, 4.737492, 1e-6);
  EXPECT_GE(allocated, 209'921'793);
  EXPECT_LE(allocated, 214'162'638);
  EXPECT_EQ(only.run.runtime_version, "10.0.12");
  EXPECT_EQ(only.run.process, "dotnet");
}

TEST(DotnetRecordings, TheSamplersSuspensionsAreSafepointsOnly) {
  const RecordedRun only = read_recording("net8-ws-sampler.nettrace").runs.at(0);
  EXPECT_EQ(only.safepoints.size() - only.pauses.size(), 727U);
}

TEST(DotnetRecordings, AProcessThatNeverCollectedIsARunWithoutCycles) {
  const Recorded got = read_recording("net10-no-gc.nettrace");
  EXPECT_EQ(got.error, "");
  EXPECT_TRUE(got.runs.at(0).cycles.empty());
  EXPECT_TRUE(got.runs[0].run.covers.pauses);
}

TEST(DotnetRecordings, ADumpAgreesWithTheTraceItWasMadeFrom) {
  const RecordedRun trace = read_recording("net10-bench-no-overhead.nettrace").runs.at(0);
  const RecordedRun dump = read_recording("net10-bench-no-overhead.etl.xml").runs.at(0);
  ASSERT_EQ(trace.cycles.size(), 33U);
  ASSERT_EQ(dump.cycles.size(), 33U);
  for (std::size_t i = 0; i < 33; ++i) {
    const Cycle& a = trace.cycles[i];
    const Cycle& b = dump.cycles[i];
    EXPECT_NEAR(to_millis(a.pause_time.value()), to_millis(b.pause_time.value()), 0.0001);
    EXPECT_EQ(a.cause, b.cause);
    EXPECT_EQ(a.heap.before, b.heap.before.value());
    EXPECT_EQ(a.heap.after, b.heap.after.value());
    EXPECT_EQ(a.heap.committed, b.heap.committed.value());
    EXPECT_EQ(a.allocated, b.allocated.value());
    EXPECT_EQ(a.promoted, b.promoted.value());
    EXPECT_EQ(a.figures[kPinnedObjects], b.figures[kPinnedObjects].value());
    EXPECT_EQ(a.figures[kGen0FreeAfter], b.figures[kGen0FreeAfter].value());
    EXPECT_EQ(a.figures[kGen2FreeBefore], b.figures[kGen2FreeBefore].value());
  }
  EXPECT_EQ(dump.iterations.size(), 8U);
}

TEST(DotnetRecordings, ABenchmarksAllocationComesOutAsItWasWritten) {
  const IterationMetrics metrics = cost_per_operation("net10-bench-no-overhead.nettrace");
  EXPECT_EQ(metrics.operations, 9637);
  EXPECT_NEAR(metrics.allocated_bytes_per_op.value(), 1088, 1);
  EXPECT_NEAR(metrics.time_ns_per_op, 73.404379, 1e-6);
}

TEST(DotnetRecordings, OnlyTheBenchmarksOwnCounterSamplesCount) {
  const IterationMetrics metrics = cost_per_operation("synthetic-pmc.etl");
  EXPECT_EQ(metrics.overhead_iterations, 20);
  EXPECT_EQ(metrics.counters_per_op.at(123), 3);
}

TEST(DotnetRecordings, ABenchmarkThatDiedInsideAWindowIsAnError) {
  EXPECT_THAT([] { cost_per_operation("net8-bench-unpaired.nettrace"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("workload iteration 4")));
}

}  // namespace
}  // namespace gcconv::dotnet
