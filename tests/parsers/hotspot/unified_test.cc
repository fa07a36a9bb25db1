#include <gmock/gmock.h>

#include <random>
#include <tuple>

#include "parsers/text/log_reader.h"
#include "tests/support/recorded.h"

namespace gcconv::test {
namespace {

using namespace std::chrono_literals;
using namespace testing;

Recorded read(std::string_view text, std::size_t block = std::string_view::npos) {
  return record([](BufferedInput& input, Reading& reading) { read_log(input, reading); }, text,
                block);
}

using PauseFacts = std::vector<std::tuple<std::optional<GcId>, Nanos, std::string_view>>;

PauseFacts pauses_of(const Recorded& recorded) {
  PauseFacts facts;
  for (const RecordedRun& run : recorded.runs) {
    for (const Pause& pause : run.pauses) {
      facts.emplace_back(pause.gc_id, pause.duration, pause.name.view());
    }
  }
  return facts;
}

class UnifiedProperty : public TestWithParam<const char*> {
 protected:
  const std::string text_ = testdata(GetParam());
  const Recorded whole_ = read(text_);
  const PauseFacts pauses_ = pauses_of(whole_);
  std::mt19937 random_{2};
};

TEST_P(UnifiedProperty, BlockSizeMakesNoDifference) {
  ASSERT_FALSE(pauses_.empty());
  for (int trial = 0; trial < 10; ++trial) {
    const std::size_t block = trial == 0 ? 1 : 2 + random_() % 3000;
    const Recorded again = read(text_, block);
    EXPECT_EQ(pauses_of(again), pauses_) << block;
    EXPECT_EQ(again.runs.at(0).cycles.size(), whole_.runs[0].cycles.size()) << block;
    EXPECT_EQ(again.runs.at(0).run.last.elapsed, whole_.runs[0].run.last.elapsed) << block;
  }
}

// Every second cut falls near the end of a pause's line, where a wrong figure could come from.
TEST_P(UnifiedProperty, ACutLosesAtMostThePauseThatItSplits) {
  for (int trial = 0; trial < 60; ++trial) {
    std::size_t at = random_() % text_.size();
    if (trial % 2 == 0) {
      at = std::min(text_.find('\n', text_.find(" Pause ", at)), text_.size()) - random_() % 30;
    }
    const PauseFacts before = pauses_of(read(text_.substr(0, at)));
    PauseFacts after = pauses_of(read(text_.substr(at)));
    ASSERT_THAT(before.size() + after.size(), AnyOf(pauses_.size(), pauses_.size() - 1))
        << "cut at " << at;
    EXPECT_TRUE(std::equal(before.begin(), before.end(), pauses_.begin())) << "cut at " << at;
    // A line that was cut after its id still tells how long the pause was.
    if (!after.empty() && !std::get<0>(after[0]))
      std::get<0>(after[0]) = std::get<0>(pauses_[pauses_.size() - after.size()]);
    EXPECT_TRUE(std::equal(after.rbegin(), after.rend(), pauses_.rbegin())) << "cut at " << at;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Recordings, UnifiedProperty,
    Values("jfr/jdk21-g1-churn.log", "jfr/jdk25-parallel-chunks.log", "jfr/jdk25-zgc-details.log",
           "jfr/jdk25-shenandoah-generational.log", "unified/jdk11-cms-churn.plain.log",
           "unified/jdk21-g1-churn.none.log", "unified/jdk21-g1-churn.all.log"));

TEST(Unified, AFullCollectionNestedInAYoungOneIsOnePause) {
  const RecordedRun run =
      read(R"([1.100s][info][gc] GC(8) Pause Full (Allocation Failure) 38M->20M(38M) 90.000ms
[1.101s][info][gc] GC(7) Pause Young (Allocation Failure) 38M->20M(38M) 95.000ms
)")
          .runs.at(0);
  ASSERT_THAT(run.pauses, SizeIs(1));
  EXPECT_EQ(run.pauses[0].duration, 95ms);
  EXPECT_THAT(run.cycles, ElementsAre(Field(&Cycle::kind, CycleKind::kFull)));
}

TEST(Unified, RefinementStatisticsAreNoPhaseOfMarking) {
  const RecordedRun run = read(testdata("jfr/jdk21-g1-debug.log")).runs.at(0);
  // The log has "Concurrent Mark Cycle" for these four, each with its Remark and Cleanup.
  std::vector<GcId> marking;
  for (const Cycle& cycle : run.cycles) {
    EXPECT_TRUE(cycle.complete) << *cycle.gc_id;
    if (cycle.kind == CycleKind::kOld && cycle.pauses == 2) marking.push_back(*cycle.gc_id);
  }
  EXPECT_THAT(marking, ElementsAre(6, 11, 16, 21));
}

TEST(Unified, EveryDebugPhaseIsKept) {
  const RecordedRun run = read(testdata("jfr/jdk21-g1-debug.log")).runs.at(0);
  for (const char* name : {"Weak Processing", "Merge Heap Roots", "Other"}) {
    EXPECT_THAT(run.pauses.at(0).phases, Contains(Field(&Phase::name, Eq(std::string_view(name)))));
  }
}

TEST(Unified, PhasesNestByIndentationAndByStartLines) {
  const RecordedRun run =
      read(
          R"([1.000s][info ][gc,start   ] GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause)
[1.010s][info ][gc,phases  ] GC(0)   Post Evacuate Collection Set: 4.00ms
[1.010s][debug][gc,phases  ] GC(0)     Reference Processing: 3.00ms
[1.010s][info ][gc         ] GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause) 9M->5M(40M) 10.000ms
[1.010s][info ][gc         ] GC(1) Concurrent Mark Cycle
[1.010s][info ][gc,marking ] GC(1) Concurrent Mark
[1.010s][info ][gc,marking ] GC(1) Concurrent Mark From Roots
[1.030s][info ][gc,marking ] GC(1) Concurrent Mark From Roots 20.000ms
[1.040s][info ][gc,marking ] GC(1) Concurrent Mark 30.000ms
)")
          .runs.at(0);
  const auto phase = [](const char* name, int depth, Nanos duration) {
    return AllOf(Field(&Phase::name, Eq(std::string_view(name))), Field(&Phase::depth, depth),
                 Field(&Phase::duration, duration));
  };
  EXPECT_THAT(run.pauses.at(0).phases, ElementsAre(phase("Post Evacuate Collection Set", 1, 4ms),
                                                   phase("Reference Processing", 2, 3ms)));
  EXPECT_THAT(run.cycles.at(1).phases, ElementsAre(phase("Concurrent Mark", 1, 30ms),
                                                   phase("Concurrent Mark From Roots", 2, 20ms)));
  EXPECT_FALSE(run.cycles.at(1).complete);
}

TEST(Unified, AStrayByteInMillisecondsSince1970GivesNoDate) {
  const Recorded got = read(
      "[1798194607223ms][info][gc] Using G1\n"
      "[1798194609536ms][info][gc] GC(5) Pause Full (System.gc()) 9M->3M(64M) 30.490ms\n"
      "[17981?4610356ms][info][gc] GC(0) Pause Full (System.gc()) 9M->3M(64M) 43.188ms\n");
  ASSERT_EQ(pauses_of(got).size(), 2U);
  EXPECT_EQ(got.runs.back().pauses.back().start.wall, std::nullopt);
}

TEST(Unified, ProseThatQuotesAnIdIsNoLog) {
  EXPECT_THAT(
      read("The spike came with GC(3) and then went away.\n[INFO] Using G1 is the default\n").error,
      HasSubstr("no GC data"));
}

}  // namespace
}  // namespace gcconv::test
