// Counts are those of the GC log that the same JVM wrote, and times are read off the rows.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;
using Jstat = Shell;

constexpr const char* kJstatG1 = "data/fragments/jstat-jdk17-g1.txt";

TEST_F(Jstat, GivesCountsAndPauseTimeButNoSinglePause) {
  const Json all = runs(kJstatG1);
  ASSERT_EQ(all.items.size(), 1U);
  const Json& run = all.at(0);
  EXPECT_EQ(run["format"], "jstat");
  EXPECT_EQ(run["cycles_young"], "92");
  EXPECT_EQ(run["cycles_full"], "2");
  EXPECT_EQ(run["pause_total_ms"].number(), 415);
  EXPECT_EQ(run["heap_committed_max_bytes"].number(), 48 << 20);
  EXPECT_NEAR(run["throughput_pct"].number(), 100 * (1 - 0.415 / (8.5 - 2.4)), 0.001);
  for (const char* metric : {"cycles", "cycles_old", "cycles_mixed", "pauses", "pause_max_ms",
                             "heap_after_max_bytes", "evacuation_failures", "safepoints"}) {
    EXPECT_TRUE(run[metric].is_null()) << metric;
  }
}

// The values are those of `jstat -gc -t file://...`.
TEST_F(Jstat, AgreesWithTheFileThatItReads) {
  const Json run = runs("data/fragments/hsperfdata-jdk17-g1").at(0);
  EXPECT_EQ(run["format"], "hsperfdata");
  EXPECT_EQ(run["cycles_young"], "20");
  EXPECT_EQ(run["cycles_full"], "0");
  EXPECT_NEAR(run["pause_total_ms"].number(), 19, 1);
  EXPECT_NEAR(run["duration_s"].number(), 1.2, 0.05);
  EXPECT_EQ(run["heap_committed_max_bytes"].number(), (1024 + 39936 + 24576) << 10);
  EXPECT_TRUE(run["pause_max_ms"].is_null());
}

TEST_F(Jstat, ReadsDecimalCommas) {
  const Json run = runs("data/fragments/jstat-jdk8-parallel.txt").at(0);
  EXPECT_EQ(run["cycles_young"], "44");
  EXPECT_EQ(run["cycles_full"], "15");
  EXPECT_EQ(run["pause_total_ms"].number(), 482);
  EXPECT_TRUE(run["throughput_pct"].is_null());
}

TEST_F(Jstat, LeavesOutCountersThatMeanSomethingElse) {
  const Json cms = runs("data/fragments/jstat-jdk8-cms.txt").at(0);
  EXPECT_EQ(cms["collector"], "CMS");
  EXPECT_EQ(cms["cycles_young"], "23");
  EXPECT_TRUE(cms["cycles_full"].is_null());
  const Json zgc = runs("data/fragments/jstat-jdk17-zgc.txt").at(0);
  EXPECT_EQ(zgc["pause_total_ms"].number(), 1);
  EXPECT_TRUE(zgc["cycles_young"].is_null());
  const Json shenandoah = runs("data/fragments/jstat-jdk17-shenandoah.txt").at(0);
  EXPECT_TRUE(shenandoah["cycles_full"].is_null());
  EXPECT_TRUE(shenandoah["pause_total_ms"].is_null());
}

// The JVM's own log has 13 full collections.
TEST_F(Jstat, GivesAnUpperBoundOfFullCollectionsWhereItMayBeCms) {
  out("sed -n '1p;$p' data/fragments/jstat-jdk8-cms-gcutil.txt > cms.txt\n"
      "gcconv convert --to jsonl --table all cms.txt > saved.jsonl");
  for (const std::string input : {"cms.txt", "saved.jsonl"}) {
    const Json run = runs(input).at(0);
    EXPECT_EQ(run["cycles_full"], "56");
    EXPECT_EQ(run["bounds"]["cycles_full"], "at_most");
    EXPECT_EQ(sh("gcconv check --fail-if 'cycles_full>20' " + input).status, 2);
    EXPECT_EQ(
        sh("gcconv check --fail-if 'cycles_full>60' --fail-if 'pause_total_ms>2s' " + input).status,
        0);
  }
  EXPECT_THAT(out("gcconv summary cms.txt"), ContainsRegex("full, at most +56"));
  EXPECT_THAT(out("gcconv summary cms.txt cms.txt"),
              ContainsRegex("total of 2 runs.*(at most|≤) ?112"));
}

TEST_F(Jstat, GivesPrometheusNoCountThatMayBeTooHigh) {
  const std::string command = "gcconv summary --format prometheus data/fragments/";
  const std::string cms = out(command + "jstat-jdk8-cms-gcutil.txt");
  EXPECT_THAT(cms, HasSubstr(R"(kind="young"})"));
  EXPECT_THAT(cms, Not(HasSubstr(R"(kind="full"})")));
  EXPECT_THAT(out(command + "jstat-jdk8-g1-gc.txt"), HasSubstr(R"(kind="full"} 0)"));
}

// The JVM's own log has 1,911 ms of pauses, and no full collection.
TEST_F(Jstat, GivesALowerBoundOfPauseTimeWhereItMayBeG1OfJdk8) {
  out("sed -n '1p;$p' data/fragments/jstat-jdk8-g1-gc.txt > g1.txt");
  const Json run = runs("g1.txt").at(0);
  EXPECT_EQ(run["pause_total_ms"].number(), 1823);
  EXPECT_EQ(run["bounds"]["pause_total_ms"], "at_least");
  EXPECT_EQ(run["bounds"]["throughput_pct"], "at_most");
  EXPECT_EQ(sh("gcconv check --fail-if 'pause_total_ms>1900' g1.txt").status, 2);
  EXPECT_EQ(sh("gcconv check --fail-if 'cycles_full>0' g1.txt").status, 0);
}

TEST_F(Jstat, RulesACollectorOutByAnyRow) {
  write("parallel.txt",
        "S0C S1C YGC YGCT FGC FGCT GCT\n"
        "512.0 512.0 1 0.010 0 0.000 0.010\n"
        "512.0 512.0 5 0.050 1 0.100 0.150\n"
        "512.0 1024.0 9 0.090 1 0.100 0.190\n");
  EXPECT_EQ(sh("gcconv check --fail-if 'cycles_full>0' parallel.txt").status, 1);
  // Its first survivor space is empty until the fifth row.
  EXPECT_EQ(sh("gcconv check --fail-if 'pause_total_ms>1s' data/fragments/jstat-jdk8-parallel.txt")
                .status,
            0);
}

TEST_F(Jstat, CountsFromTheFirstRowAndStartsAgainAtARestart) {
  write("jdk7.txt",
        "  S0     S1     E      O      P     YGC     YGCT    FGC    FGCT     GCT\n"
        "  0.00  12.50  40.00  50.00  99.00   100    1.000     4    2.000    3.000\n"
        "  0.00  12.50  40.00  50.00  99.00   107    1.100     5    2.500    3.600\n"
        "  0.00   0.00  10.00   0.00  20.00     0    0.000     0    0.000    0.000\n"
        "  0.00  12.50  40.00   5.00  30.00     3    0.030     0    0.000    0.030\n");
  const Json all = runs("jdk7.txt");
  EXPECT_THAT(all.column("cycles_young"), ElementsAre("7", "3"));
  EXPECT_THAT(all.column("cycles_full"), ElementsAre("1", "0"));
  const Finished text = sh("gcconv summary jdk7.txt");
  EXPECT_THAT(text.err, HasSubstr("leave out the 3.00 s"));
  EXPECT_THAT(text.out, ContainsRegex("total of 2 runs[ -]+at most 1[ -]+at least 630 ms"));
}

TEST_F(Jstat, TakesASingleRowAsTheWholeLifeOfTheJvm) {
  out(std::string("sed -n '1p;$p' ") + kJstatG1 + " > one.txt");
  const Json run = runs("one.txt").at(0);
  EXPECT_EQ(run["cycles_young"], "92");
  EXPECT_EQ(run["duration_s"].number(), 8.5);
}

TEST_F(Jstat, WarnsOfARowThatIsCutOff) {
  const Finished cut = sh(std::string("head -n 3 ") + kJstatG1 + " | head -c -2 | gcconv summary");
  EXPECT_THAT(cut.err, HasSubstr("does not fit its header"));
}

TEST_F(Jstat, WorksWithWindowsAndSavedRecords) {
  out(std::string("gcconv convert --to jsonl --table all ") + kJstatG1 + " > saved.jsonl");
  for (const std::string input : {kJstatG1, "saved.jsonl"}) {
    // The intervals that start at 3.5 s and 4.5 s.
    const Json run = runs("--since +1s --until +3s " + input).at(0);
    EXPECT_EQ(run["cycles_young"].number(), 81 - 5);
    EXPECT_EQ(run["pause_total_ms"].number(), 380 - 42);
    EXPECT_EQ(run["duration_s"].number(), 2);
  }
}

TEST_F(Jstat, PassesNoCheckOfWhatItCannotTell) {
  const std::string input = kJstatG1;
  EXPECT_EQ(sh("gcconv check --fail-if 'cycles_full>0' " + input).status, 1);
  expect_error("gcconv check --fail-if 'pause_max_ms>200' " + input, "pause_max_ms is unknown");
  EXPECT_THAT(out("gcconv top " + input), HasSubstr("cannot tell"));
  EXPECT_THAT(out("gcconv summary " + input), HasSubstr("add a GC log"));
  EXPECT_THAT(json("gcconv diagnose --format json " + input)["undecided"].column("rule"),
              IsSupersetOf({"long-pause", "explicit-gc", "evacuation-failure"}));
}

TEST_F(Jstat, IsNotSeenInOtherTables) {
  write("table.txt", "Timestamp  S0  S1  E\n1.0  2.0  3.0  4.0\n");
  expect_error("gcconv summary table.txt", "no GC data");
}

}  // namespace
}  // namespace gcconv::test
