// Counts and maxima are those of the JVM's summary at exit, and sums were made with awk.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;
using SafepointStatistics = Shell;

TEST_F(SafepointStatistics, AreReadInBothLayouts) {
  const Json all = runs("data/fragments/safepoints-jdk8.log data/fragments/safepoints-jdk11.log");
  EXPECT_THAT(all.column("safepoints"), ElementsAre("13", "36"));
  EXPECT_EQ(all.at(0)["safepoint_total_ms"].number(), 234);
  EXPECT_EQ(all.at(1)["safepoint_total_ms"].number(), 247);
  for (const Json& run : all.items) {
    EXPECT_EQ(run["time_to_safepoint_max_ms"].number(), 6);
    EXPECT_EQ(run["bounds"]["safepoint_total_ms"], "at_least") << "times are cut to milliseconds";
    EXPECT_EQ(run["bounds"]["stopped_pct"], "at_least");
    EXPECT_TRUE(run["pauses"].is_null());
    EXPECT_TRUE(run["cycles_full"].is_null());
  }
}

TEST_F(SafepointStatistics, StartANewRunAtARestart) {
  out("sed -E 's/^([0-9]+[.][0-9]+):/\\11:/' data/fragments/safepoints-jdk8.log | cat "
      "data/fragments/safepoints-jdk8.log - > twice.log");
  EXPECT_THAT(runs("twice.log").column("safepoints"), ElementsAre("13", "13"));
}

TEST_F(SafepointStatistics, ChangeNothingBesideALog) {
  for (const std::string input :
       {"data/fragments/console-jdk8.log", "data/fragments/console-jdk11.log"}) {
    const std::string summary = " | gcconv summary --format json";
    const std::string alone = out("grep -Ev 'vmop|\\] *\\[ ' " + input + summary);
    EXPECT_EQ(out("cat " + input + summary), alone);
    // Rows can come before the first line of the log.
    EXPECT_EQ(out("cat data/fragments/safepoints-jdk8.log " + input + summary), alone);
  }
  EXPECT_EQ(runs("--input-format safepoint-statistics data/fragments/console-jdk8.log")
                .at(0)["safepoints"],
            "13");
}

TEST_F(SafepointStatistics, WarnOfARowWithOtherOutputInIt) {
  const Finished torn =
      sh("sed '4s/^/order shipped/' data/fragments/safepoints-jdk8.log | gcconv summary");
  EXPECT_THAT(torn.err, HasSubstr("not whole"));
}

using SearchEngineMonitor = Shell;

TEST_F(SearchEngineMonitor, IsRefusedByName) {
  for (const char* line :
       {"[2026-01-02T03:04:05,678][WARN ][o.e.m.j.JvmGcMonitorService] [node-1] [gc][young][52][6] "
        "duration [1.3s], collections [1]/[1.9s], total [1.3s]/[24.1s]\n",
        "[2026-01-02T03:04:05,678][INFO ][o.o.m.j.JvmGcMonitorService] [node-1] [gc][52] overhead, "
        "spent [300ms] collecting in the last [1s]\n"}) {
    write("node.log", line);
    expect_error("gcconv summary node.log", "Elasticsearch's or OpenSearch's");
    expect_error("gcconv summary node.log", "gc.log in the node's logs folder");
  }
}

}  // namespace
}  // namespace gcconv::test
