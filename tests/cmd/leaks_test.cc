// Leaks in real programs, and the work that is shown for them. testdata/README.md has their truth.
#include <map>

#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

constexpr double kMebibyte = 1 << 20;

class Leaks : public Shell {
 protected:
  // Such as "memory-leak,critical\n".
  std::string verdict(const std::string& arguments) const {
    return out("gcconv diagnose --format csv --columns rule,severity " + arguments +
               " | sed -n '/^memory-leak\\|^rising-heap/p'");
  }
};

TEST_F(Leaks, AreNotSeenInLoadingJobsOrBursts) {
  for (const std::string name :
       {"h2-loading-jdk21", "h2-burst-jdk25", "jackson-batch-jdk21", "xalan-steady-jdk8-g1"})
    EXPECT_THAT(verdict("data/lab/" + name + ".log.gz"), Not(HasSubstr("memory-leak"))) << name;
}

TEST_F(Leaks, OneThatKilledItsProgramIsCritical) {
  EXPECT_EQ(verdict("data/lab/jackson-leak-jdk17.log.gz"), "memory-leak,critical\n");
  EXPECT_EQ(verdict("data/lab/jackson-leak-jdk17.log.gz --until +110s"), "memory-leak,warning\n");
}

TEST_F(Leaks, NoWindowOfOneIsLevel) {
  for (const int seconds : {1, 3, 5, 8, 12, 16, 20}) {
    const Json diagnosis =
        json("gcconv diagnose --format json data/service/*-leak.log.gz --until -" +
             std::to_string(seconds) + "s");
    EXPECT_THAT(diagnosis["cleared"].column("rule"), Not(Contains("memory-leak"))) << seconds;
  }
}

// Its first marking began at 99.7 s.
TEST_F(Leaks, ARisingHeapSaysWhenItWillBeExamined) {
  const std::string window = "data/lab/h2-leak-jdk17.log.gz --until +70s";
  EXPECT_EQ(verdict(window), "rising-heap,note\n");
  EXPECT_NEAR(std::stod(out("gcconv diagnose --format csv " + window +
                            R"( --columns advice | grep -oP 'due in about \K[\d.]+')")),
              99.7 - 70, 3);
}

TEST_F(Leaks, TheFloorsOfFullCollectionsAreWhatTheLogSays) {
  const std::string log = "data/service/serial-leak.log.gz";
  EXPECT_EQ(
      out("gcconv convert --to csv --no-header --table floors --columns line,kind,seen_bytes " +
          log),
      out("zcat " + log +
          R"( | grep -nP 'Pause Full.*->' | sed -E 's/:.*->([0-9]+)M.*/ \1/' | awk '{print $1 ",full," $2 * 2^20}')"));
}

TEST_F(Leaks, TheFindingGoesFromAndToFloorsOfItsTrend) {
  const std::string log = " data/service/g1-leak.log.gz";
  const Json finding = json("gcconv diagnose --format json --limit 1" + log)["findings"].at(0);
  std::map<std::string, std::string> evidence;
  for (const Json& one : finding["evidence"].items) evidence[one["name"].text] = one["value"].text;
  EXPECT_EQ(out("gcconv convert --to csv --table floors --columns in_trend,seen_bytes" + log +
                " | sed -n 's/^true,//p' | sed -n '1p;$p'"),
            evidence["from_bytes"] + '\n' + evidence["to_bytes"] + '\n');
  EXPECT_THAT(out("gcconv diagnose --explain" + log),
              ContainsRegex("Floors.*Kind +Left +Live.*marking +[0-9.]+ MiB +about "));
  EXPECT_THAT(out("gcconv diagnose" + log), Not(HasSubstr("Floors")));
}

TEST_F(Leaks, SavedRecordsAndTextHaveTheSameFloors) {
  const std::string floors =
      "gcconv convert --to text --table floors --columns start_s,kind,live_bytes";
  const std::string direct = out(floors + " data/service/g1-leak.log.gz");
  EXPECT_THAT(direct, HasSubstr("marking"));
  EXPECT_EQ(out("gcconv convert --to jsonl --table all data/service/g1-leak.log.gz | " + floors),
            direct);
}

TEST_F(Leaks, TheLiveSetOfARealProgramIsNearItsTruth) {
  EXPECT_NEAR(runs("data/lab/xalan-steady-jdk8-g1.log.gz").at(0)["live_bytes"].number(),
              257 * kMebibyte, 26 * kMebibyte);
}

}  // namespace
}  // namespace gcconv::test
