// The figures that each collector steers by.
#include <algorithm>
#include <cmath>
#include <sstream>

#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Collectors : public Shell {
 protected:
  std::vector<double> samples(const std::string& log, const std::string& name) const {
    std::istringstream values(out("gcconv convert --to csv --table samples --columns name,value " +
                                  log + " | sed -n 's/^" + name + ",//p'"));
    return {std::istream_iterator<double>(values), {}};
  }
};

TEST_F(Collectors, CmsPromotionRateIsWithinFivePercentOfTheJvms) {
  const std::string log = "data/jdk8/cms-initiation-statistics.log";
  const std::vector<double> ours = samples(log, "cms_promotion_rate_bytes_per_s");
  // Each of the JVM's readings, with the number of young pauses before it.
  std::istringstream readings(
      out(R"(awk -F= '/\[ParNew/ { n++ } /^promotion_rate=/ { print n, $2 }' )" + log));
  const std::size_t pauses = std::stoul(out("grep -c ParNew: " + log));
  int compared = 0;
  std::size_t seen = 0;
  for (double rate = 0; readings >> seen >> rate;) {
    // The JVM's first period starts before the log does, and takes some pauses to decay.
    if (seen < 8) continue;
    EXPECT_NEAR(ours.at(seen - (pauses - ours.size()) - 1), rate, rate * 0.05)
        << "after " << seen << " pauses";
    ++compared;
  }
  EXPECT_GT(compared, 50);
}

TEST_F(Collectors, CmsAveragesGiveTheFirstSampleFullWeight) {
  out(R"(young() { echo "$1: [GC (Allocation Failure) $1: [ParNew: 800K->0K(900K), 0.0100000 secs] $(($2 + 800))K->$3K(9000K), 0.0100000 secs]"; }
         { young 1.000 0 100; young 2.000 150 450; young 5.000 450 550; } > gc.log)");
  EXPECT_THAT(samples("gc.log", "cms_young_period_ms"), ElementsAre(1000, 2000));
  EXPECT_THAT(samples("gc.log", "cms_young_promoted_bytes"),
              ElementsAre(100 << 10, 200 << 10, 150 << 10));
  EXPECT_THAT(samples("gc.log", "cms_promotion_rate_bytes_per_s"),
              ElementsAre(200 << 10, 75 << 10));
  EXPECT_THAT(samples("gc.log", "cms_consumption_rate_bytes_per_s"),
              ElementsAre(250 << 10, 87.5 * 1024));
}

TEST_F(Collectors, ZgcCountsWarmUpByCause) {
  write("gc.log", R"([0.010s][info][gc] Using The Z Garbage Collector
[2.100s][info][gc] GC(0) Major Collection (Metadata GC Threshold) 10M(10%)->8M(8%) 0.100s
[5.200s][info][gc] GC(1) Major Collection (Warmup) 20M(20%)->8M(8%) 0.200s
[9.000s][info][gc] GC(2) Minor Collection (Allocation Rate) 20M(20%)->8M(8%) 0.050s
)");
  const Json run = runs("gc.log").at(0);
  EXPECT_EQ(run["zgc_warmup_cycles"], "1");
  EXPECT_EQ(run["zgc_is_warm"], "0");
  EXPECT_EQ(run["zgc_duration_trustable"], "1");
  EXPECT_DOUBLE_EQ(run["zgc_time_since_last_cycle_s"].number(), 3.8);
  EXPECT_DOUBLE_EQ(run["zgc_cycle_duration_avg_ms"].number(), 0.3 * 100 + 0.7 * 200);
  EXPECT_THAT(samples("gc.log", "zgc_idle_before_cycle_s"), ElementsAre(2, 2.9));
  EXPECT_TRUE(runs("<(tail -2 gc.log)").at(0)["zgc_is_warm"].is_null())
      << "the first cycles are missing";
}

TEST_F(Collectors, ZgcTablesAreThoseOfTheLog) {
  const std::string log = "data/unified/jdk21-zgc-single.log.gz";
  std::istringstream live(out("zcat " + log + R"( | sed -nE 's/.* Live: +- +([0-9]+)M.*/\1/p')"));
  std::vector<double> expected{std::istream_iterator<double>(live), {}};
  for (double& size : expected) size *= 1 << 20;
  ASSERT_THAT(expected, SizeIs(Gt(10)));
  EXPECT_EQ(samples(log, "zgc_live_bytes"), expected);

  const std::string tables = "data/unified/jdk25-zgc-statistics.log.gz";
  EXPECT_EQ(out("gcconv convert --to jsonl --table statistics " + tables + " | wc -l"),
            out("zgrep -cE 'gc,stats.*: .*[0-9] / [0-9]' " + tables));
}

TEST_F(Collectors, ShenandoahCountsDegeneratedCyclesByTheirPoint) {
  const std::string log = "data/jfr/jdk17-shenandoah-degenerated.log";
  const Json run = runs(log).at(0);
  EXPECT_NE(run["shenandoah_degenerated_cycles"], "0");
  for (const auto& [metric, point] : {std::pair("", ""),
                                      {"mark_", "Mark"},
                                      {"evacuation_", "Evacuation"},
                                      {"outside_", "Outside"}}) {
    EXPECT_EQ(run[std::string("shenandoah_degenerated_") + metric + "cycles"].text + "\n",
              sh(std::string("grep -c 'Pause Degenerated GC (") + point + ".*ms$' " + log).out);
  }
}

TEST_F(Collectors, HaveTheirOwnSectionAndCounters) {
  EXPECT_THAT(out("gcconv summary data/jfr/jdk21-g1-debug.jfr"),
              AllOf(HasSubstr("\nG1\n"), HasSubstr("IHOP"), Not(HasSubstr("Warm-up"))));
  EXPECT_THAT(out("gcconv convert --to chrome-trace data/jfr/jdk21-g1-debug.log"),
              HasSubstr(R"("ph":"C","cat":"counter","name":"g1_ihop_threshold_bytes")"));
}

}  // namespace
}  // namespace gcconv::test
