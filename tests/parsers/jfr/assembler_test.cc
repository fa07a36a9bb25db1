// How events become records, in the cases that the real recordings do not show.
#include "parsers/jfr/assembler.h"
#include "model/runtimes/hotspot/profile.h"

#include <string>

#include "tests/parsers/jfr/chunk_writer.h"
#include "tests/parsers/jfr/support.h"

namespace gcconv::jfr::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

void young(ChunkWriter& chunk, GcId id, Nanos start, Bytes before = 2 * kMiB, Bytes after = kMiB) {
  chunk.heap(id, "Before GC", start, before);
  chunk.heap(id, "After GC", start + 1ms, after);
  chunk.stop(id, "G1New", start, 1ms);
}

void configure(ChunkWriter& chunk, const std::string& young_name, const std::string& old_name) {
  chunk.add("jdk.GCConfiguration", {}, {},
            {{"youngCollector", young_name}, {"oldCollector", old_name}});
}

void safepoint(ChunkWriter& chunk, std::int64_t id, Nanos start) {
  chunk.add("jdk.SafepointBegin", start, 3ms, {{"safepointId", id}});
  chunk.add("jdk.SafepointStateSynchronization", start, 2ms, {{"safepointId", id}});
  chunk.add("jdk.SafepointEnd", start + 9ms, 1ms, {{"safepointId", id}});
}

TEST(JfrAssembler, WithoutPauseEventsCyclesCarryTheStatedTimes) {
  ChunkWriter chunk;
  chunk.add("jdk.GarbageCollection", 1s, 2s,
            {{"gcId", 1}, {"name", "G1Old"s}, {"sumOfPauses", 7ms}, {"longestPause", 5ms}});
  const RecordedRun run = only_run(chunk.bytes());
  EXPECT_FALSE(run.run.covers.pauses);
  EXPECT_TRUE(run.pauses.empty());
  const Cycle& cycle = cycle_with_id(run, 1);
  EXPECT_EQ(cycle.pauses, std::nullopt);
  EXPECT_EQ(cycle.pause_time, 7ms);
  EXPECT_EQ(cycle.longest_pause, 5ms);
  EXPECT_EQ(cycle.heap.before, std::nullopt);
}

TEST(JfrAssembler, ASampleThatSpansTheLastCollectionCountsOnlyForTheRest) {
  ChunkWriter chunk;
  const auto sample = [&](Nanos time, Bytes weight) {
    chunk.add("jdk.ObjectAllocationSample", time, {}, {{"weight", weight}});
  };
  // The program allocates 100 MiB before each collection, and 30 MiB after the last.
  sample(100ms, 0);
  young(chunk, 0, 1s, 100 * kMiB, 0);
  young(chunk, 1, 2s, 100 * kMiB, 0);
  sample(2300ms, 230 * kMiB);
  const RecordedRun run = only_run(chunk.bytes());
  Bytes allocated = run.run.allocated_after_last_cycle.value();
  for (const Cycle& cycle : run.cycles) allocated += cycle.allocated.value_or(0);
  EXPECT_EQ(allocated, 230 * kMiB);
  EXPECT_EQ(run.run.allocation_resolution, 230 * kMiB);
}

TEST(JfrAssembler, PausesUnderAThresholdMakeTheCountUnknown) {
  ChunkWriter chunk;
  chunk.stop(1, "G1New", 1s, 30ms);
  chunk.collection(2, "G1New", 2s, 1ms, 1ms);
  const RecordedRun run = only_run(chunk.bytes());
  EXPECT_FALSE(run.run.covers.pauses);
  EXPECT_EQ(cycle_with_id(run, 1).pause_time, 30ms);
  EXPECT_EQ(cycle_with_id(run, 2).pause_time, 1ms);
}

TEST(JfrAssembler, PausesThatOverlapThroughSkewedClocksAllCount) {
  ChunkWriter chunk;
  chunk.stop(1, "G1New", 1s, 100ms);
  chunk.stop(2, "G1New", 1s + 10ms, 5ms);
  chunk.pause(3, "Pause Remark", 2s, 50ms);
  chunk.stop(4, "G1New", 2s + 10ms, 5ms);
  chunk.pause(3, "Pause Cleanup", 2s + 20ms, 1ms);
  chunk.collection(3, "G1Old", 1500ms, 1s, 51ms);
  EXPECT_THAT(ids_of(only_run(chunk.bytes()).pauses), ElementsAre(1, 2, 3, 4, 3));
}

TEST(JfrAssembler, AScavengeInsideARemarkIsNotCountedTwice) {
  for (const bool with_pause_events : {true, false}) {
    ChunkWriter chunk;
    if (with_pause_events) {
      chunk.pause(1, "Initial Mark", 1s, 1ms);
      chunk.pause(1, "Final Mark", 2s, 20ms);
      chunk.pause(2, "GC Pause", 2s + 1ms, 10ms);
    }
    chunk.collection(2, "ParNew", 2s + 1ms, 10ms, 10ms, "CMS Final Remark");
    chunk.collection(1, "ConcurrentMarkSweep", 1s, 3s, 21ms);
    const RecordedRun run = only_run(chunk.bytes());
    EXPECT_EQ(run.pauses.size(), with_pause_events ? 2U : 0U);
    EXPECT_EQ(cycle_with_id(run, 1).pause_time, 21ms);
    EXPECT_EQ(cycle_with_id(run, 2).pause_time, 0ms);
  }
}

TEST(JfrAssembler, ACycleOverManyCollectionsAndChunksKeepsItsPausesInOrder) {
  const auto count = static_cast<GcId>(5 * Assembler::kHeldWithSummaries);
  ChunkWriter first;
  first.heap(0, "Before GC", 1ms, kMiB);
  for (GcId id = 1; id <= count; ++id) young(first, id, 10ms * id);
  ChunkWriter second(10s, 20s);
  second.pause(0, "Pause Remark", 15ms, 1ms);
  second.pause(0, "Pause Cleanup", 11s, 1ms);
  second.collection(0, "G1Old", 1ms, 12s, 2ms);
  for (GcId id = count + 1; id <= 2 * count; ++id) young(second, id, 10s + 2ms * id);

  const Recorded recorded = record(read_binary, first.bytes() + second.bytes());
  const RecordedRun run = only_run(recorded);
  EXPECT_TRUE(recorded.diagnostics.empty());
  ASSERT_EQ(std::ssize(run.pauses), 2 * count + 2);
  EXPECT_EQ(run.pauses[1].name.view(), "Pause Remark");
  EXPECT_TRUE(cycle_with_id(run, 0).complete);
  EXPECT_EQ(cycle_with_id(run, 0).pauses, 2);
}

TEST(JfrAssembler, APauseThatComesTooLateToBeOrderedIsOwnedUpTo) {
  ChunkWriter first;
  for (GcId id = 1; id <= static_cast<GcId>(5 * Assembler::kHeldWithSummaries); ++id) {
    young(first, id, 10ms * id);
  }
  ChunkWriter second(10s, 20s);
  second.pause(0, "Pause Cleanup", 15ms, 1ms);
  second.collection(0, "G1Old", 1ms, 12s, 1ms);
  const Recorded recorded = record(read_binary, first.bytes() + second.bytes());
  const RecordedRun run = only_run(recorded);
  EXPECT_THAT(message_of(recorded, Problem::kUnreadData), HasSubstr("1 pauses"));
  EXPECT_FALSE(run.run.covers.pauses);
  EXPECT_EQ(cycle_with_id(run, 0).pause_time, 1ms);
}

TEST(JfrAssembler, ACycleStillRunningAtTheEndIsUnfinishedAndLast) {
  ChunkWriter chunk;
  chunk.heap(1, "Before GC", 1s, kMiB);
  young(chunk, 2, 2s);
  const RecordedRun run = only_run(chunk.bytes());
  ASSERT_THAT(ids_of(run.cycles), ElementsAre(2, 1));
  EXPECT_FALSE(run.cycles[1].complete);
  EXPECT_EQ(run.cycles[1].duration, std::nullopt);
  EXPECT_EQ(run.cycles[1].pauses, std::nullopt);
}

TEST(JfrAssembler, CyclesThatNeverEndAreNotAllHeld) {
  struct Counter final : Destination {
    struct Sink final : RunSink {
      explicit Sink(Count& count) : cycles(count) {}
      void on_cycle(const Cycle& /*cycle*/) override { ++cycles; }
      Count& cycles;
    };
    std::unique_ptr<RunSink> open_run(const gcconv::Run& /*run*/) override {
      return std::make_unique<Sink>(cycles);
    }
    Count cycles = 0;
  } counter;
  Diagnostics diagnostics;
  Reading reading("input", counter, diagnostics);
  Assembler assembler(reading, hotspot::kJfr);
  assembler.begin_part({}, 0s, 1s, {});
  Event event{.type = EventType::kGcConfiguration, .name = "G1New"};
  assembler.add(event);
  const Count begun = Assembler::kMaxHeldEvents / 4;
  for (GcId id = 0; id < begun; ++id) {
    event = {.type = EventType::kHeapSummary, .start = 1ms * id, .gc_id = id, .name = "Before GC"};
    assembler.add(event);
  }
  EXPECT_GT(counter.cycles, 0);
  assembler.finish();
  EXPECT_EQ(counter.cycles, begun);
}

TEST(JfrAssembler, AllocationIsUnknownAtTheStartAndAcrossLostEvents) {
  ChunkWriter chunk;
  young(chunk, 1, 1s, 10 * kMiB, 2 * kMiB);
  young(chunk, 2, 2s, 11 * kMiB, 3 * kMiB);
  chunk.add("jdk.DataLoss", 3s, {}, {});
  young(chunk, 9, 4s, 12 * kMiB, 4 * kMiB);
  const Recorded recorded = record(read_binary, chunk.bytes());
  const RecordedRun run = only_run(recorded);
  EXPECT_EQ(cycle_with_id(run, 1).allocated, std::nullopt);
  EXPECT_EQ(cycle_with_id(run, 2).allocated, 9 * kMiB);
  EXPECT_EQ(cycle_with_id(run, 9).allocated, std::nullopt);
  EXPECT_EQ(run.run.dropped_messages, 1);
  EXPECT_TRUE(recorded.has(Problem::kLoss));
}

TEST(JfrAssembler, AQuietJvmIsARunWithNoPauses) {
  ChunkWriter chunk;
  chunk.declare("jdk.GCPhasePause");
  configure(chunk, "DefNew", "SerialOld");
  const RecordedRun run = only_run(chunk.bytes());
  EXPECT_TRUE(run.run.covers.pauses);
  EXPECT_EQ(run.run.collector, Collector());  // Epsilon gives the same names

  chunk.add("jdk.BooleanFlag", 1s, {}, {{"name", "UseSerialGC"s}, {"value", 0}});
  chunk.add("jdk.BooleanFlag", 1s, {}, {{"name", "UseEpsilonGC"s}, {"value", 1}});
  EXPECT_EQ(only_run(chunk.bytes()).run.collector, hotspot::kEpsilon);

  chunk.setting("jdk.GarbageCollection", "enabled", "false");
  EXPECT_THAT(record(read_binary, chunk.bytes()).error, HasSubstr("no GC events"));
}

TEST(JfrAssembler, SettingsDecideWhetherNoStallsMeansNone) {
  const auto covers_stalls = [](const std::string& name, const std::string& value) {
    ChunkWriter chunk;
    chunk.stop(1, "Z", 1s, 1ms);
    chunk.setting("jdk.ZAllocationStall", name, value);
    return only_run(chunk.bytes()).run.covers.stalls;
  };
  EXPECT_TRUE(covers_stalls("enabled", "true"));
  EXPECT_TRUE(covers_stalls("threshold", "0 ms"));
  EXPECT_FALSE(covers_stalls("threshold", "10 ms"));
  EXPECT_FALSE(covers_stalls("enabled", "false"));
}

TEST(JfrAssembler, SafepointsAreCoveredOnlyIfNoneIsMissing) {
  ChunkWriter chunk;
  young(chunk, 1, 1s + 4ms);
  safepoint(chunk, 5, 1s);
  safepoint(chunk, 6, 2s);
  const RecordedRun run = only_run(chunk.bytes());
  EXPECT_TRUE(run.run.covers.safepoints);
  ASSERT_EQ(run.safepoints.size(), 2U);
  EXPECT_EQ(run.safepoints[0].duration, 10ms);
  EXPECT_EQ(run.safepoints[0].time_to_safepoint, 2ms);

  safepoint(chunk, 20, 3s);
  EXPECT_FALSE(only_run(chunk.bytes()).run.covers.safepoints);
}

TEST(JfrAssembler, ASliceThatReachesThePauseGoalViolatesIt) {
  ChunkWriter chunk;
  GcId id = 0;
  for (const Nanos paused : {199ms, 200ms, 201ms}) {
    ++id;
    young(chunk, id, 1s * id);
    chunk.add("jdk.G1MMU", 1s * id + 1ms, {},
              {{"gcId", id}, {"gcTime", paused}, {"pauseTarget", 200ms}});
  }
  EXPECT_THAT(
      ids_where(only_run(chunk.bytes()).samples,
                [](const Sample& sample) { return sample.kind->name == "g1_mmu_violation"; }),
      ElementsAre(2, 3));
}

TEST(JfrAssembler, AnUnknownCollectorKeepsItsPausesAndIsReported) {
  ChunkWriter chunk;
  chunk.stop(1, "Novel", 1s, 5ms);
  const Recorded recorded = record(read_binary, chunk.bytes());
  const RecordedRun run = only_run(recorded);
  EXPECT_TRUE(run.cycles.empty());
  ASSERT_EQ(run.pauses.size(), 1U);
  EXPECT_EQ(run.pauses[0].kind, std::nullopt);
  EXPECT_THAT(message_of(recorded, Problem::kUnrecognized), HasSubstr("Novel"));
}

}  // namespace
}  // namespace gcconv::jfr::test
