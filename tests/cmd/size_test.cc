// `size`, against runs of the same work in two heaps, and the figures that it rests on.
#include <map>

#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Size : public Shell {
 protected:
  Json rows(const std::string& arguments) const {
    return json("gcconv size -q --format json " + arguments)["sizes"];
  }
};

// Each pair did the same work, and the second run had the heap that the first was advised.
TEST_F(Size, ForecastsTheCyclesOfARealRunInAnotherHeap) {
  for (const std::string name : {"only-full-parallel", "small-heap-g1"}) {
    SCOPED_TRACE(name);
    const Json real = runs("data/advice/" + name + ".after.log.gz").at(0);
    const Json forecast =
        rows("data/advice/" + name + ".before.log.gz --sort recommended --limit 1").at(0);
    EXPECT_EQ(forecast["heap_bytes"].text, real["heap_max_bytes"].text);
    EXPECT_EQ(forecast["outlook"], "fits");
    EXPECT_LE(forecast["cycles_low"].number(), real["cycles"].number());
    EXPECT_GE(forecast["cycles_high"].number(), real["cycles"].number());
  }
}

// 100 MiB are live at the end, and 500 were during its burst, when nothing examined the heap.
TEST_F(Size, CoversTheBurstOfARealProgram) {
  const Json row = rows("data/lab/h2-burst-jdk25.log.gz --sort recommended --limit 1").at(0);
  EXPECT_GT(row["heap_bytes"].number(), 950.0 * (1 << 20));
  EXPECT_LE(row["heap_bytes"].number(), 2048.0 * (1 << 20));
  EXPECT_EQ(row["container_limit_bound"], "at_least");
}

TEST_F(Size, NeverPullsAgainstDiagnose) {
  const std::string inputs = " -q data/{advice,jdk8,jfr,lab,scenarios,service,unified}";
  const auto key = [](const Json& row) { return row["source"].text + ' ' + row["run"].text; };
  std::map<std::string, double> recommended;
  std::map<std::string, double> present;
  const Json sizes = rows(inputs);
  const Json summaries = runs(inputs);
  const Json diagnosis = json("gcconv diagnose --format json" + inputs);
  for (const Json& row : sizes.items) {
    if (row["recommended"] == "true") recommended[key(row)] = row["heap_bytes"].number();
  }
  for (const Json& run : summaries.items) {
    if (recommended.contains(key(run)))
      present[key(run)] =
          run["heap_committed_max_bytes"].is_null() ? 0 : run["heap_committed_max_bytes"].number();
  }
  int compared = 0;
  for (const Json& finding : diagnosis["findings"].items) {
    for (const Json& flag : finding["flags"].items) {
      if (!flag.text.starts_with("-Xmx") || !recommended.contains(key(finding))) continue;
      const double advised =
          std::stod(flag.text.substr(4)) * (flag.text.ends_with('g') ? 1 << 30 : 1 << 20);
      const double ran_in = present[key(finding)];
      EXPECT_TRUE(advised > ran_in ? recommended[key(finding)] >= ran_in
                                   : recommended[key(finding)] <= advised)
          << key(finding);
      ++compared;
    }
  }
  EXPECT_GT(compared, 20);
}

TEST_F(Size, HasTheAskedHeapsAndTheRecommendedOne) {
  const Json sizes =
      rows("data/advice/only-full-parallel.before.log.gz --heap 1g,32m --heap 64MiB");
  EXPECT_THAT(sizes.column("outlook"), ElementsAre("too-small", "too-small", "fits", "fits"));
  EXPECT_THAT(sizes.column("recommended"), ElementsAre("false", "false", "true", "false"));
  EXPECT_TRUE(sizes.at(0)["cycles"].is_null());  // 42 MiB are live
  for (const std::string bad : {"512", "-1g", "1x", "1g,", "nan"}) {
    expect_error("gcconv size data/scenarios/healthy.log --heap=" + bad, "--heap takes sizes");
  }
}

TEST_F(Size, SaysPlainlyWhatItCannotTell) {
  EXPECT_THAT(out("gcconv size data/service/cms-steady.log.gz"), HasSubstr("CMS is not modelled"));
  EXPECT_THAT(out("gcconv size data/runtimes/written-graal.log"), HasSubstr("not modelled"));
  EXPECT_THAT(out("gcconv size data/scenarios/healthy.log"), HasSubstr("too roomy to tell"));
  EXPECT_THAT(out("gcconv size data/service/g1-leak.log.gz"),
              ContainsRegex("still growing.*Outlook.*For a run no longer than this one, use -Xms"));
  const Finished table = sh("gcconv size --format csv --no-header data/service/cms-steady.log.gz");
  EXPECT_EQ(table.out, "");
  EXPECT_THAT(table.err, HasSubstr("not modelled"));
}

// The program allocates 3,040 MiB, and `jfr print` shows the native memory.
TEST_F(Size, ARecordingOfZgcHasAllocationAndMemoryOutsideTheHeap) {
  const std::string file = "data/advice/zgc-sampled.jfr.gz";
  const Json run = runs(file).at(0);
  EXPECT_NEAR(run["allocated_bytes"].number(), 3040.0 * (1 << 20), 150.0 * (1 << 20));
  EXPECT_EQ(run["native_committed_max_bytes"], "327804765");
  EXPECT_EQ(run["resident_max_bytes"], "308805632");
  EXPECT_EQ(sh("gcconv compare --base " + file + " --new " + file).status, 0);
  const Json row = rows(file + " --sort recommended --limit 1").at(0);
  EXPECT_NEAR(row["container_limit_bytes"].number() - row["heap_bytes"].number(),
              1.25 * (327804765 - 256.0 * (1 << 20)), 1 << 20);
}

// The program allocates 1,054 MiB. What it allocated after the last cycle is not in the log.
TEST_F(Size, ALogOfShenandoahHasAllocationAndTheLiveSet) {
  const Json run = runs("data/advice/degenerated-shenandoah.after.log.gz").at(0);
  EXPECT_NEAR(run["allocated_bytes"].number(), 1000.0 * (1 << 20), 100.0 * (1 << 20));
  EXPECT_NEAR(run["live_bytes"].number(), 54.0 * (1 << 20), 5.0 * (1 << 20));
}

}  // namespace
}  // namespace gcconv::test
