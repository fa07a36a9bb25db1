// The pause rules, on events written in short.
#include "parsers/dotnet/assembler.h"
#include "model/runtimes/dotnet/profile.h"

#include <gmock/gmock.h>

#include <utility>

#include "parsers/dotnet/trace.h"
#include "tests/support/recorded.h"

namespace gcconv::dotnet {
namespace {

using namespace std::chrono_literals;
using test::RecordedRun;

constexpr std::uint32_t kSuspendOther = 0;
constexpr std::uint32_t kBlocking = 0;
constexpr std::uint32_t kForeground = 2;

// Times are milliseconds.
class Script {
 public:
  Script& thread(Tid tid) {
    tid_ = tid;
    return *this;
  }
  Script& process(Pid pid) {
    pid_ = pid;
    return *this;
  }
  Script& at(int millis, EventBody body) {
    events_.push_back({std::chrono::milliseconds(millis), pid_, tid_, std::move(body)});
    return *this;
  }
  // Both take 1 ms.
  Script& suspend(int millis, std::uint32_t reason = kSuspendForGc) {
    return at(millis, SuspendBegin{reason}).at(millis + 1, SuspendEnd{});
  }
  Script& restart_by(int millis) { return at(millis - 1, RestartBegin{}).at(millis, RestartEnd{}); }

  Script& start(int millis, std::uint32_t number, std::uint32_t generation,
                std::uint32_t type = kBlocking) {
    return at(millis, GcStart{.number = number, .generation = generation, .type = type});
  }
  Script& stop(int millis, std::uint32_t number) { return at(millis, GcStop{number}); }
  Script& history(int millis, bool concurrent, std::uint32_t heaps, Bytes size_per_heap) {
    at(millis, GlobalHeapHistory{.heaps = heaps, .concurrent = concurrent});
    return heap(millis, size_per_heap);
  }
  Script& heap(int millis, Bytes size) {
    return at(millis, std::make_unique<PerHeapHistory>(PerHeapHistory{4, {size}}));
  }

  test::Recorded all() const {
    return test::record(
        [&](BufferedInput& /*input*/, Reading& reading) {
          Trace trace(reading, kEtl);
          read_then_finish(
              [&] {
                for (const Event& event : events_) trace.handle(event);
              },
              [&] { trace.finish(); });
          trace.require_runs();
        },
        "");
  }
  RecordedRun run() const { return all().runs.at(0); }

 private:
  std::vector<Event> events_;
  Pid pid_ = 1;
  Tid tid_ = 1;
};

TEST(DotnetPauses, ABackgroundGcOwnsItsPausesButNotThoseOfForegroundGcs) {
  Script script;
  script.suspend(10).start(12, 1, 2, kBackgroundGc).restart_by(14);
  script.suspend(20).start(22, 2, 0, kForeground).stop(25, 2).restart_by(27);
  const RecordedRun got =
      script.thread(2).suspend(40, kSuspendForGcPrep).restart_by(45).stop(60, 1).run();

  ASSERT_EQ(got.cycles.size(), 2U);
  EXPECT_EQ(got.cycles[0].kind, CycleKind::kYoung);
  EXPECT_EQ(got.cycles[0].pause_time, 7ms);
  const Cycle& background = got.cycles[1];
  EXPECT_EQ(background.kind, CycleKind::kOld);
  EXPECT_EQ(background.pauses, 2);
  EXPECT_EQ(background.pause_time, 4ms + 5ms);
  EXPECT_EQ(background.longest_pause, 5ms);
  EXPECT_EQ(background.duration, 50ms);
  EXPECT_EQ(background.phases.at(0).duration, 26ms);
  EXPECT_EQ(background.phases.at(1).start.elapsed, 45ms);
  EXPECT_EQ(got.pauses.at(2).gc_id, 1);
}

TEST(DotnetPauses, ABackgroundGcThatOpensWithAYoungOneGetsOnlyTheTimeToSuspend) {
  Script script;
  script.suspend(10).start(12, 1, 2, kBackgroundGc).start(14, 2, 1).stop(18, 2).restart_by(20);
  const RecordedRun got =
      script.thread(2).suspend(40, kSuspendForGcPrep).restart_by(45).stop(60, 1).run();
  EXPECT_EQ(got.pauses.at(0).duration, 10ms);
  EXPECT_EQ(got.pauses[0].gc_id, 2);
  EXPECT_EQ(got.cycles.at(0).pause_time, 6ms);
  EXPECT_EQ(got.cycles.at(1).pause_time, 1ms + 5ms);
}

TEST(DotnetPauses, AnnouncedAsBackgroundButRunBlockingIsFullWithItsWholePause) {
  const RecordedRun got =
      Script().suspend(10).start(12, 1, 2, kBackgroundGc).stop(90, 1).restart_by(92).run();
  EXPECT_EQ(got.cycles.at(0).kind, CycleKind::kFull);
  EXPECT_TRUE(got.cycles[0].figures[kBackground] == 1);
  EXPECT_EQ(got.cycles[0].pause_time, 82ms);
  EXPECT_EQ(got.pauses.at(0).kind, CycleKind::kFull);
}

TEST(DotnetPauses, TwoBlockingGcsShareOnePause) {
  const RecordedRun got = Script()
                              .suspend(10)
                              .start(12, 1, 1)
                              .stop(20, 1)
                              .start(21, 2, 2)
                              .stop(50, 2)
                              .restart_by(52)
                              .run();
  ASSERT_EQ(got.pauses.size(), 1U);
  EXPECT_EQ(got.cycles.at(0).pause_time, 11ms);
  EXPECT_EQ(got.cycles.at(1).pause_time, 31ms);
}

TEST(DotnetPauses, APauseCanBelongToNoCycle) {
  const RecordedRun got = Script().suspend(10, kSuspendForGcPrep).restart_by(15).run();
  EXPECT_EQ(got.pauses.at(0).gc_id, std::nullopt);
  EXPECT_TRUE(got.cycles.empty());
}

TEST(DotnetPauses, TheSamplersSuspensionIsASafepointAndDoesNotCountItsWait) {
  Script script;
  script.suspend(10).start(12, 1, 0).thread(9).at(13, SuspendBegin{kSuspendOther});
  script.thread(1).stop(48, 1).restart_by(50).thread(9).at(51, SuspendEnd{}).restart_by(53);
  const RecordedRun got = script.run();
  ASSERT_EQ(got.pauses.size(), 1U);
  EXPECT_EQ(got.pauses[0].duration, 40ms);
  EXPECT_EQ(got.safepoints.at(1).name, "SuspendOther");
  EXPECT_EQ(got.safepoints[1].duration, 3ms);
  EXPECT_EQ(got.safepoints[1].time_to_safepoint, 1ms);
}

TEST(DotnetPauses, OfTwoThatOverlapTheSecondStartsWhereTheFirstEnds) {
  Script script;
  script.suspend(10).start(12, 1, 0).thread(2).at(13, SuspendBegin{kSuspendForGc});
  script.thread(1).stop(18, 1).restart_by(20);
  const RecordedRun got =
      script.thread(2).at(21, SuspendEnd{}).start(22, 2, 0).stop(28, 2).restart_by(30).run();
  EXPECT_EQ(got.pauses.at(0).gc_id, 1);
  EXPECT_EQ(got.pauses.at(1).start.elapsed, 20ms);
  EXPECT_EQ(got.cycles.at(1).pause_time, 10ms);
}

TEST(DotnetPauses, APauseWhoseEndIsLoggedAfterTheNextOneEndsAtItsRestart) {
  Script script;
  script.suspend(10).start(12, 1, 0).stop(18, 1).at(19, RestartBegin{});
  script.thread(2).suspend(30).start(32, 2, 0).stop(38, 2).restart_by(40);
  const RecordedRun got = script.thread(1).at(41, RestartEnd{}).run();
  ASSERT_EQ(got.pauses.size(), 2U);
  EXPECT_EQ(got.pauses[0].duration, 9ms);
  EXPECT_EQ(got.pauses[1].duration, 10ms);
}

TEST(DotnetPauses, ASecondSuspendEndShowsThatEventsAreMissing) {
  const RecordedRun got = Script()
                              .suspend(10)
                              .at(5000, SuspendEnd{})
                              .start(5001, 7, 0)
                              .stop(5002, 7)
                              .restart_by(5004)
                              .run();
  EXPECT_TRUE(got.pauses.empty());
  EXPECT_TRUE(got.cycles.at(0).complete);
  EXPECT_EQ(got.cycles[0].pause_time, std::nullopt);
}

TEST(DotnetCycles, ARepeatedStartIsOneCycle) {
  const RecordedRun got =
      Script().suspend(10).start(12, 1, 0).start(12, 1, 0).stop(18, 1).restart_by(20).run();
  ASSERT_EQ(got.cycles.size(), 1U);
  EXPECT_EQ(got.cycles[0].pause_time, 10ms);
}

TEST(DotnetCycles, AtTheEndOpenPausesAreDroppedAndOpenCyclesAreUnfinished) {
  Script script;
  script.suspend(10).start(12, 1, 2, kBackgroundGc).restart_by(14);
  const RecordedRun got = script.suspend(20).start(22, 2, 0, kForeground).run();
  EXPECT_EQ(got.pauses.size(), 1U);
  ASSERT_EQ(got.cycles.size(), 2U);
  EXPECT_FALSE(got.cycles[0].complete);
  EXPECT_EQ(got.cycles[0].pause_time, 4ms);
  EXPECT_FALSE(got.cycles[1].complete);
  EXPECT_EQ(got.cycles[1].pause_time, std::nullopt);
}

TEST(DotnetCycles, AServersBackgroundGcWaitsForTheSizesAfterItsStop) {
  Script script;
  script.suspend(10).start(12, 1, 2, kBackgroundGc).restart_by(14);
  script.stop(60, 1).history(61, true, 2, 100).heap(61, 200);
  // The second heap's sizes are missing.
  script.suspend(70).start(72, 2, 0).history(73, false, 2, 400).stop(74, 2).restart_by(76);
  const RecordedRun got = script.run();
  EXPECT_EQ(got.run.collector, kServerGc);
  EXPECT_EQ(got.cycles.at(0).heap.before, 300);
  EXPECT_EQ(got.cycles.at(1).heap.before, std::nullopt);
}

// Both have the server's flag and one heap, and their events are in the order of real traces.
TEST(DotnetCycles, TheModeIsToldByWhoStopsTheThreads) {
  const RuntimeStart flag{.library = {10, 0, 0}, .core = true, .server = true};
  Script one_cpu;
  one_cpu.at(1, flag).suspend(10).at(11, GcTriggered{}).start(12, 1, 0);
  one_cpu.history(13, false, 1, 400).stop(14, 1).restart_by(16);
  EXPECT_EQ(one_cpu.run().run.collector, kWorkstationGc);
  EXPECT_EQ(one_cpu.run().cycles.at(0).collector, kWorkstationGc);

  Script attached;
  attached.at(9, GcTriggered{}).thread(2).suspend(10).start(12, 1, 0);
  attached.history(13, false, 1, 400).stop(14, 1).restart_by(16).at(99, flag);
  EXPECT_EQ(attached.run().cycles.at(0).collector, kServerGc);
}

// The LOH has 1,000 bytes before the background GC, and gains 500 while it runs.
TEST(DotnetCycles, AllocationGoesByAVersionThatComesLast) {
  const auto allocated = [](std::uint16_t major, bool comes_last) {
    const RuntimeStart version{.library = {major, 0, 0}, .core = true};
    auto sizes = std::make_unique<PerHeapHistory>(PerHeapHistory{.generations = 5});
    sizes->sizes[3] = {.before = 1000, .after = 1500};
    Script script;
    if (!comes_last) script.at(1, version);
    script.suspend(10).start(12, 1, 2, kBackgroundGc).restart_by(14);
    script.at(59, GlobalHeapHistory{.heaps = 1, .concurrent = true}).at(59, std::move(sizes));
    script.stop(60, 1).suspend(70).start(72, 2, 0).stop(74, 2).restart_by(76);
    if (comes_last) script.at(99, version);
    return script.run().cycles.at(0).allocated;
  };
  for (const bool comes_last : {false, true}) {
    EXPECT_EQ(allocated(8, comes_last), 1500);
    EXPECT_EQ(allocated(10, comes_last), 1000);
  }
}

TEST(DotnetCycles, ABackgroundGcThatLostAPauseHasNoPauseTime) {
  Script script;
  script.suspend(10).start(12, 1, 2, kBackgroundGc).restart_by(14);
  const RecordedRun got = script.thread(2).at(50, Lost{20ms, 4}).stop(60, 1).run();
  EXPECT_TRUE(got.cycles.at(0).complete);
  EXPECT_EQ(got.cycles[0].pause_time, std::nullopt);
}

TEST(DotnetCycles, AllocationIsUnknownWithoutTicksAndZeroBetweenThem) {
  Script script;
  script.start(1, 1, 0).stop(2, 1).at(3, AllocationTick{100}).at(4, AllocationTick{20});
  const RecordedRun got =
      script.start(5, 2, 0).stop(6, 2).start(7, 3, 0).stop(8, 3).at(9, AllocationTick{3}).run();
  EXPECT_EQ(got.cycles.at(0).allocated, std::nullopt);
  EXPECT_EQ(got.cycles.at(1).allocated, 120);
  EXPECT_EQ(got.cycles.at(2).allocated, 0);
  EXPECT_EQ(got.run.allocated_after_last_cycle, 3);
}

TEST(DotnetCycles, ABackgroundThreadsCpuCountsFromBeforeItWasKnown) {
  Script script;
  script.suspend(10).start(12, 1, 2, kBackgroundGc).restart_by(14).at(20, CpuSample{});
  script.thread(2).at(21, CpuSample{}).at(22, CpuSample{});
  script.suspend(40, kSuspendForGcPrep).restart_by(45).at(50, CpuSample{}).stop(60, 1);
  EXPECT_EQ(script.at(61, CpuSample{}).run().cycles.at(0).sampled_cpu, 3ms);
}

TEST(DotnetRuns, OnlyProcessesThatCollectAreRunsAndKeepTheirEarlierSafepoints) {
  Script script;
  script.process(1).suspend(1, kSuspendOther).restart_by(4);
  script.process(2).suspend(5, kSuspendOther).restart_by(8);
  EXPECT_THAT(script.all().error, testing::HasSubstr("no process collected"));

  const test::Recorded got = script.suspend(10).start(12, 1, 0).stop(13, 1).restart_by(15).all();
  ASSERT_EQ(got.runs.size(), 1U);
  EXPECT_EQ(got.runs[0].run.pid, 2);
  EXPECT_EQ(got.runs[0].safepoints.size(), 2U);
}

TEST(DotnetLimits, CyclesAndSuspensionsThatNeverEndAreLetGo) {
  Script script;
  script.suspend(0);
  for (std::uint32_t i = 1; i <= 1000; ++i) {
    script.thread(i + 1).suspend(2 * static_cast<int>(i)).start(2 * static_cast<int>(i) + 1, i, 0);
  }
  const test::Recorded got = script.all();
  EXPECT_TRUE(got.has(Problem::kDamaged));
  EXPECT_EQ(got.runs.at(0).cycles.size(), 1000U);
}

TEST(DotnetLimits, TooManyRunsEndTheReadingWithAllOfThemFinished) {
  Script script;
  for (Pid pid = 0; pid <= Reading::kMaxOpenRuns; ++pid) script.process(pid).start(1, 1, 0);
  const test::Recorded got = script.all();
  EXPECT_THAT(got.error, testing::HasSubstr("limit of 10000 processes"));
  ASSERT_EQ(got.runs.size(), Reading::kMaxOpenRuns);
  EXPECT_TRUE(got.runs.back().finished);
}

TEST(DotnetWindows, UnpairedEdgesAreKeptAndLossMakesContentsUnknown) {
  const auto edge = [](bool start) { return WindowEdge{.operations = 5, .start = start}; };
  Script script;
  script.at(1, edge(false)).at(2, edge(true)).at(3, edge(false));
  script.at(4, edge(true)).at(5, AllocationTick{100}).at(6, edge(false));
  script.at(7, edge(true)).at(8, Lost{7ms, 1}).at(9, edge(false)).at(10, edge(true));
  const std::vector<Iteration> windows = script.run().iterations;
  ASSERT_EQ(windows.size(), 5U);
  EXPECT_FALSE(windows[0].started);
  EXPECT_EQ(windows[1].allocated, 0);
  EXPECT_EQ(windows[2].allocated, 100);
  EXPECT_EQ(windows[3].allocated, std::nullopt);
  EXPECT_EQ(windows[4].duration, std::nullopt);
}

}  // namespace
}  // namespace gcconv::dotnet
