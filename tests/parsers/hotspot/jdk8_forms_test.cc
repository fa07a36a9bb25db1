// Forms that no recording here has: those of JDK 6 and 7, of Shenandoah, and of threads that write
// at once. The text is written for these tests, after the JVM's format strings.
#include <gtest/gtest.h>

#include "model/runtimes/hotspot/profile.h"
#include "tests/parsers/hotspot/jdk8_support.h"

namespace gcconv::test::jdk8 {
namespace {

using namespace std::chrono_literals;

// The one run of a text that must be read without a complaint.
RecordedRun clean(std::string_view text) {
  const Recorded recorded = read(text);
  EXPECT_EQ(recorded.runs.size(), 1);
  for (const Diagnostic& diagnostic : recorded.diagnostics) ADD_FAILURE() << diagnostic.message;
  return recorded.runs.at(0);
}

TEST(Jdk8Forms, BareOccupancyAlternatesBetweenTheCmsPauses) {
  const RecordedRun run = clean(R"(1.000: [GC 400K(900K), 0.0010000 secs]
1.500: [GC 500K->300K(900K), 0.0020000 secs]
2.000: [GC 450K(900K), 0.0030000 secs]
9.000: [GC 410K(900K), 0.0040000 secs]
)");
  EXPECT_EQ(run.run.collector, hotspot::kCms);
  ASSERT_EQ(run.pauses.size(), 4);
  EXPECT_EQ(run.pauses[0].name, "Pause Initial Mark");
  EXPECT_EQ(run.pauses[2].name, "Pause Remark");
  EXPECT_EQ(run.pauses[3].name, "Pause Initial Mark");
  EXPECT_EQ(completed(run, CycleKind::kOld), 1);
}

TEST(Jdk8Forms, Jdk6FullCollectionWithAHistogramAndUnloadedClasses) {
  const RecordedRun run = clean(R"(7.000: [Full GC (System) 7.000: [Class Histogram: 
   1:          2000         160000  [C
Total          2000         160000
, 0.5000000 secs]7.500: [Tenured[Unloading class sun.reflect.GeneratedMethodAccessor1]
: 600K->200K(800K), 1.0000000 secs] 700K->200K(900K), [Perm : 50K->40K(64K)], 1.6000000 secs]
)");
  ASSERT_EQ(run.cycles.size(), 1);
  EXPECT_EQ(run.run.collector, hotspot::kSerial);
  EXPECT_EQ(run.cycles[0].cause, "System.gc()");
  EXPECT_EQ(run.cycles[0].duration, 1600ms);
  EXPECT_EQ(run.cycles[0].spaces[kYoungSpace].before, 100 * kKiB);
  EXPECT_EQ(run.cycles[0].spaces[hotspot::kMetaspace].committed, 64 * kKiB);
}

TEST(Jdk8Forms, Jdk6G1) {
  const RecordedRun run =
      clean(R"(1.000: [GC pause (young) (initial-mark) 9M->8M(16M)1.002: [GC concurrent-mark-start]
, 0.0020000 secs]
1.102: [GC concurrent-mark-end, 0.1000000 sec]
1.103: [GC remark, 0.0010000 secs]
1.110: [GC concurrent-count-end, 0.0050000]
1.111: [GC cleanup 9M->7M(16M), 0.0010000 secs]
2.000: [GC pause (partial) (to-space overflow), 0.03000000 secs]
   [Parallel Time:  29.0 ms]
   [ 15M->14M(16M)]
)");
  EXPECT_EQ(completed(run, CycleKind::kOld), 1);
  ASSERT_EQ(run.cycles.size(), 3);
  EXPECT_EQ(run.cycles[1].duration, 110ms);
  EXPECT_EQ(run.cycles[1].phases.size(), 2);
  EXPECT_EQ(run.cycles[2].kind, CycleKind::kMixed);
  EXPECT_EQ(run.cycles[2].failure, Failure::kEvacuation);
  EXPECT_EQ(run.cycles[2].heap.after, 14 * kMiB);
}

TEST(Jdk8Forms, TwoDashesMarkAFailureAndARuleDoesNot) {
  const auto failure = [](std::string_view text) { return clean(text).pauses.at(0).failure; };
  EXPECT_EQ(failure("1.000: [GC-- [PSYoungGen: 9K->9K(9K)] 20K->25K(30K), 0.1000000 secs]\n"),
            Failure::kPromotion);
  EXPECT_EQ(failure("1.000: [GC pause (young)-- 47M->47M(48M), 0.1000000 secs]\n"),
            Failure::kEvacuation);
  EXPECT_EQ(failure("1.000: [GC Before GC:\n----------\n 20K->9K(30K), 0.1000000 secs]\n"),
            Failure::kNone);
}

TEST(Jdk8Forms, CpuTimesOfAConcurrentPhaseAreNotThePauses) {
  const RecordedRun run = clean(
      "1.000: [CMS-concurrent-sweep: 0.100/0.200 secs]1.000: [GC 1.000: [ParNew"
      " [Times: user=9.00 sys=0.00, real=0.20 secs] \n"
      ": 9K->1K(9K), 0.0100000 secs] 20K->13K(30K), 0.0110000 secs]"
      " [Times: user=0.02 sys=0.00, real=0.01 secs] \n");
  EXPECT_EQ(run.pauses.at(0).cpu.value().user, 20ms);
}

TEST(Jdk8Forms, PauseInsideAConcurrentThreadsBracket) {
  const RecordedRun run = clean(R"(1.000: [CMS-concurrent-preclean-start]
1.000: [Preclean SoftReferences1.001: [GC 9K->1K(30K), 0.0020000 secs]
, 0.5000000 secs]1.500: [CMS-concurrent-preclean: 0.400/0.500 secs]
)");
  ASSERT_EQ(run.pauses.size(), 1);
  EXPECT_EQ(run.pauses[0].duration, 2ms);
}

TEST(Jdk8Forms, DeduplicationStatisticsInsideAPause) {
  const RecordedRun run = clean(
      R"(1.000: [GC pause (young)   [Last Exec: 0.0009000 secs, Idle: 0.7000000 secs, Blocked: 1/0.0040000 secs]
      [Inspected:             600]
, 0.0020000 secs]
)");
  EXPECT_EQ(run.pauses.at(0).duration, 2ms);
}

TEST(Jdk8Forms, StampsOfTwoThreadsRunTogether) {
  const RecordedRun run =
      clean(R"(50.000: [GC pause (young) (initial-mark) 9M->8M(16M), 0.0020000 secs]
50.10050.100: : [GC concurrent-root-region-scan-start]
[Full GC 9M->2M(16M), 0.0500000 secs]
50.200: 50.200Total time for which application threads were stopped: 0.1000000 seconds
: [GC concurrent-mark-abort]
)");
  EXPECT_EQ(run.pauses.at(1).start.elapsed, 50100ms);
  EXPECT_EQ(run.safepoints.at(0).start.elapsed, 50100ms);
  EXPECT_EQ(run.run.last.elapsed, 50200ms);
}

TEST(Jdk8Forms, DigitsOfProgramOutputDoNotJoinAStamp) {
  const RecordedRun run = clean(R"(0.300: [GC 9K->1K(30K), 0.0010000 secs]
order 120.565: [GC 9K->1K(30K), 0.0020000 secs]
0.700: [GC 9K->1K(30K), 0.0030000 secs]
waiting...0.800: [GC 9K->1K(30K), 0.0040000 secs]
)");
  ASSERT_EQ(run.pauses.size(), 4);
  EXPECT_EQ(run.pauses[1].start.elapsed, std::nullopt);
  EXPECT_EQ(run.pauses[3].start.elapsed, 800ms);
}

TEST(Jdk8Forms, ProgramOutputInsideARecordIsPassedOver) {
  const RecordedRun run = clean(R"(1.000: [GC (Allocation Failure) [main] INFO [job 3] done -- next
[CMS] [GC Monitor] 12 of 15 [ok]
[PSYoungGen: 9K->1K(9K)] 20K->13K(30K), 0.0110000 secs]
)");
  ASSERT_EQ(run.pauses.size(), 1);
  EXPECT_EQ(run.pauses[0].kind, CycleKind::kYoung);
  EXPECT_EQ(run.pauses[0].failure, Failure::kNone);
  EXPECT_EQ(run.pauses[0].duration, 11ms);
}

TEST(Jdk8Forms, UnknownInnerBracketDoesNotEndTheRecord) {
  const RecordedRun run = clean("[GC [New Step, 0.0010000 secs] 20K->9K(30K), 0.0500000 secs]\n");
  EXPECT_EQ(run.pauses.at(0).duration, 50ms);
  EXPECT_EQ(run.pauses.at(0).phases.at(0).name, "New Step");
}

TEST(Jdk8Forms, SizesInAnUnknownBracketAreNotTheHeaps) {
  const RecordedRun run = clean("[Full GC 20K->9K(30K), [Other: 2K->1K(3K)], 0.0500000 secs]\n");
  EXPECT_EQ(run.pauses.at(0).heap.after, 9 * kKiB);
}

TEST(Jdk8Forms, UnknownRecordIsCounted) {
  const Recorded recorded = read(
      "1.000: [GC 9K->1K(30K), 0.0010000 secs]\n2.000: [Inc GC 9K->1K(30K), 0.0010000 secs]\n");
  EXPECT_EQ(recorded.runs.at(0).pauses.size(), 1);
  EXPECT_EQ(recorded.runs.at(0).run.unrecognized_lines, 1);
}

TEST(Jdk8Forms, RecordAfterACutOneIsKept) {
  const Recorded recorded = read(R"(1.000: [GC 
2.000: [GC 9K->1K(30K), 0.0020000 secs]
3.000: [GC 3.000: [ParNew: 9K->1K(9K), 0.0100000 secs] 20K
4.000: [GC 9K->1K(30K), 0.0040000 secs]
)");
  const RecordedRun& run = recorded.runs.at(0);
  EXPECT_EQ(run.losses.size(), 2);
  ASSERT_EQ(run.pauses.size(), 2);
  EXPECT_EQ(run.pauses[0].duration, 2ms);
  EXPECT_EQ(run.pauses[1].duration, 4ms);
  EXPECT_EQ(run.cycles.size(), 4);
  EXPECT_EQ(completed(run, CycleKind::kYoung), 2);
}

TEST(Jdk8Forms, AbsurdDurationIsNoPause) {
  const Recorded recorded = read("1.000: [GC 9K->1K(30K), 99999999999999.0000000 secs]\n");
  EXPECT_TRUE(recorded.runs.at(0).pauses.empty());
  EXPECT_FALSE(recorded.diagnostics.empty());
}

TEST(Jdk8Forms, FallingUptimeStartsARun) {
  const Recorded recorded = read(R"(500.000: [GC 9K->1K(30K), 0.0010000 secs]
501.000: [GC pause (young)
0.200: [GC 9K->1K(30K), 0.0020000 secs]
)");
  ASSERT_EQ(recorded.runs.size(), 2);
  EXPECT_EQ(recorded.runs[0].pauses.size(), 1);
  EXPECT_EQ(recorded.runs[1].pauses.size(), 1);
  EXPECT_EQ(recorded.runs[1].run.collector, Collector());
}

TEST(Jdk8Forms, FirstStampThatMayHaveLostDigitsIsReported) {
  const std::string rest = R"(: [GC 9K->1K(30K), 0.0010000 secs]
2026-01-01T00:00:10.000+0000: 12350.000: [GC 9K->1K(30K), 0.0010000 secs]
)";
  EXPECT_TRUE(read("45.000" + rest).has(Problem::kCutOff));
  EXPECT_EQ(clean("12345.000" + rest).run.first.wall,
            std::chrono::sys_days(2026y / std::chrono::January / 1) + 5s);
}

TEST(Jdk8Forms, EnvelopeStampsTheEndOfAPause) {
  const RecordedRun run = clean(
      "2026-01-01T00:00:10.000000000Z stdout F [GC (Allocation Failure) \n"
      "2026-01-01T00:00:12.000000000Z stdout F  9K->1K(30K), 0.5000000 secs]\n");
  EXPECT_EQ(run.pauses.at(0).start.wall,
            std::chrono::sys_days(2026y / std::chrono::January / 1) + 11500ms);
}

TEST(Jdk8Forms, OrdinaryTextIsNoGcData) {
  const Recorded recorded = read(R"([GC Monitor] started
[GC (see the manual) is explained below
2026-01-01T00:00:10.000+0000: [main] took 3 steps, 1.5 secs]
Heap
 PSYoungGen      total 100K, used 5K
[Pause for a moment]
)");
  EXPECT_TRUE(recorded.runs.empty());
  EXPECT_TRUE(recorded.error.starts_with("no GC data"));
}

TEST(Jdk8Forms, StoppedTimeOfAUnifiedLogOpensNoSecondRun) {
  const RecordedRun run = clean(R"(Using G1
Total time for which application threads were stopped: 0.0010000 seconds
)");
  EXPECT_EQ(run.run.format, hotspot::kUnifiedLog);
  EXPECT_EQ(run.safepoints.size(), 1);
}

TEST(Jdk8Shenandoah, StartLinesMoveTheStampToTheEnd) {
  const RecordedRun run = clean(R"(1.000: [Concurrent reset, start]
1.001: [Concurrent reset, 1.000 ms]
1.001: [Pause Init Mark (process weakrefs), start]
    Using 2 of 2 workers for init marking
1.003: [Pause Init Mark (process weakrefs), 2.000 ms]
1.010: [Pause Final Mark, start]
1.011: [Pause Final Mark, 1.000 ms]
1.012: [Concurrent cleanup 80M->60M(122M), 0.100 ms]
1.020: [Pause Final Update Refs, start]
1.021: [Pause Final Update Refs, 1.000 ms]
, [Metaspace: 800K->700K(9000K)]
Trigger: Handle Allocation Failure
2.000: [Pause Degenerated GC (Mark), start]
    Cancelling GC: Upgrade To Full GC
2.050: [Pause Degenerated GC (Mark) 121M->19M(122M), 50.000 ms]
)");
  EXPECT_EQ(run.run.collector, hotspot::kShenandoah);
  ASSERT_EQ(run.pauses.size(), 4);
  EXPECT_EQ(run.pauses[0].start.elapsed, 1001ms);
  ASSERT_EQ(run.cycles.size(), 2);
  EXPECT_TRUE(run.cycles[0].complete);
  EXPECT_EQ(run.cycles[0].pauses, 3);
  EXPECT_EQ(run.cycles[0].heap.after, 60 * kMiB);
  EXPECT_EQ(run.cycles[0].spaces[hotspot::kMetaspace].after, 700 * kKiB);
  EXPECT_EQ(run.cycles[1].type, "Mark");
  EXPECT_EQ(run.cycles[1].cause, "Allocation Failure");
  EXPECT_EQ(run.cycles[1].failure, Failure::kUpgradedToFull);
}

TEST(Jdk8Shenandoah, StepOfAFullPauseDoesNotEndIt) {
  const RecordedRun run =
      clean(R"(5.000: [Pause Full (Allocation Failure)5.001: [Phase 1: Mark live objects, 7.000 ms]
 80M->20M(256M), 30.000 ms]
)");
  EXPECT_EQ(run.pauses.at(0).duration, 30ms);
  EXPECT_EQ(completed(run, CycleKind::kFull), 1);
}

TEST(Jdk8Shenandoah, WithoutStartLinesTheStampIsTheStart) {
  const RecordedRun run = clean(R"(5.000: [Pause Init Mark, 4.000 ms]
5.004: [Concurrent marking 70M->80M(256M), 100.000 ms]
5.104: [Pause Final MarkTotal Garbage: 40M
 80M->75M(256M), 3.000 ms]
)");
  ASSERT_EQ(run.pauses.size(), 2);
  EXPECT_EQ(run.pauses[0].start.elapsed, 5s);
  EXPECT_EQ(run.pauses[1].name, "Pause Final Mark");
  EXPECT_EQ(run.pauses[1].duration, 3ms);
}

}  // namespace
}  // namespace gcconv::test::jdk8
