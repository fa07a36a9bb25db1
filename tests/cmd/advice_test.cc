// Advice, settings and the figures for alerts, as a user gets them.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;
using ProvedAdvice = Shell;
using SettingsTable = Shell;
using Alerts = Shell;

std::vector<std::string> texts_in(const Json& array) {
  std::vector<std::string> texts;
  texts.reserve(array.items.size());
  for (const Json& item : array.items) texts.push_back(item.text);
  return texts;
}

// Each later log was recorded with the flags that faults.json lists. If the advice changes, it is
// no longer what was proved: run scripts/lab prove --save.
TEST_F(ProvedAdvice, IsWhatCuredEachProvokedFault) {
  const Json faults = json("cat data/advice/faults.json");
  ASSERT_GE(faults.items.size(), 8);
  for (const Json& fault : faults.items) {
    SCOPED_TRACE(fault["name"].text);
    const std::string diagnose =
        "gcconv diagnose -q --format json data/advice/" + fault["name"].text;
    const Json lead = json(diagnose + ".before.log.gz")["findings"].at(0);
    EXPECT_EQ(lead["rule"].text, fault["rule"].text);
    EXPECT_TRUE(lead["caused_by"].is_null());
    EXPECT_EQ(texts_in(lead["flags"]), texts_in(fault["flags"]));
    const Json after = json(diagnose + ".after.log.gz")["findings"];
    EXPECT_THAT(after.column("rule"), Not(Contains(fault["rule"].text)));
    // No rule objects to what was just advised.
    EXPECT_THAT(after.column("rule"), Not(Contains("fixed-young-size")));
    for (const Json& finding : after.items) {
      for (const std::string& flag : texts_in(finding["flags"])) {
        if (flag.starts_with("-Xmn")) {
          EXPECT_THAT(texts_in(fault["flags"]), Not(Contains(StartsWith("-Xmn"))));
        }
      }
    }
  }
}

TEST_F(SettingsTable, KeepsOnlyWhatIsOnTheAllowList) {
  write("gc.log",
        "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (1.8.0_472-b08), built on Oct  "
        "4 2025\n"
        "Memory: 4k page, physical 2048k(1024k free), swap 0k(0k free)\n"
        "CommandLine flags: -XX:MaxHeapSize=1048576 -XX:OnError=curl -u a:secret "
        "-XX:NewRatio=secret -XX:Pin=1234 "
        "-XX:-UseBiasedLocking -XX:+UseG1GC \n"
        "1.000: [GC pause (G1 Evacuation Pause) (young) 9M->1M(40M), 0.0100000 secs]\n");
  const std::string expected =
      "name,value,origin\nmemory_bytes,2097152,machine\nMaxHeapSize,1048576,\nUseBiasedLocking,"
      "false,user\nUseG1GC,true,user\n";
  const std::string table = "gcconv convert --to csv --table settings --columns name,value,origin ";
  EXPECT_EQ(out(table + "gc.log"), expected);
  EXPECT_EQ(out(table + "gc.log --since +0s"), expected);
  EXPECT_EQ(out("gcconv convert --to jsonl --table all gc.log | " + table), expected);
  EXPECT_THAT(out("gcconv convert --to jsonl --table all gc.log"),
              Not(AnyOf(HasSubstr("secret"), HasSubstr("1234"))));
}

// The values are those of the options in faults.json.
TEST_F(SettingsTable, ComesFromTheHeaderOfAUnifiedLog) {
  EXPECT_THAT(out("gcconv convert --to csv --table settings --columns name,value "
                  "data/advice/gc-threads.before.log.gz"),
              AllOf(HasSubstr("\nMaxHeapSize,268435456\n"), HasSubstr("\nParallelGCThreads,64\n"),
                    HasSubstr("\nConcGCThreads,16\n")));
}

// As `jfr print --events '*Flag'` shows them.
TEST_F(SettingsTable, ComesFromTheFlagEventsOfARecording) {
  const std::string table =
      out("gcconv convert --to csv --table settings --columns name,value,origin "
          "data/advice/flags.jfr.gz");
  EXPECT_THAT(
      table,
      AllOf(HasSubstr("\nMaxHeapSize,67108864,user\n"), HasSubstr("\nConcGCThreads,1,ergonomic\n"),
            HasSubstr("\nMaxRAMPercentage,25,default\n"), HasSubstr("\nUseG1GC,true,user\n")));
  // The first has no limit, and the second is not set.
  EXPECT_THAT(table, Not(AnyOf(HasSubstr("MaxMetaspaceSize"), HasSubstr("ActiveProcessorCount"))));
}

TEST_F(Alerts, DiagnoseFailsFromTheGivenSeverity) {
  const auto status = [&](const std::string& arguments) {
    return sh("gcconv diagnose " + arguments).status;
  };
  const std::string warned = " data/advice/humongous.before.log.gz";
  EXPECT_EQ(status(warned), 0);
  EXPECT_EQ(status("--fail-on note" + warned), 1);
  EXPECT_EQ(status("--fail-on warning" + warned), 1);
  EXPECT_EQ(status("--fail-on critical" + warned), 0);
  EXPECT_EQ(status("--fail-on note data/scenarios/healthy.log"), 0);
  EXPECT_EQ(status("--fail-on note data/field/empty.log"), 2);
  expect_error("gcconv diagnose --fail-on fatal" + warned, "critical");
}

TEST_F(Alerts, HaveSharesOfTheRunAndOfTheLimit) {
  const std::string log = "data/scenarios/slow-safepoints.log";
  const Json run = runs(log).at(0);
  const double stopped_s =
      std::stod(out("awk '/Safepoint \"/ { ns += $(NF-1) } END { print ns / 1e9 }' " + log));
  EXPECT_NEAR(run["stopped_pct"].number(), 100 * stopped_s / run["duration_s"].number(), 0.01);
  EXPECT_NEAR(run["heap_after_last_pct"].number(),
              100 * run["heap_after_last_bytes"].number() / (96 << 20), 1e-6);
  const double most_kib =
      std::stod(out("grep -oP 'Metaspace: \\K\\d+' " + log + " | sort -n | tail -1"));
  EXPECT_EQ(run["metaspace_max_bytes"].number(), most_kib * 1024);
  EXPECT_TRUE(runs("data/scenarios/fleet/pod0.log.gz").at(0)["stopped_pct"].is_null());
}

TEST_F(Alerts, ManyRunsAreGroupedByCause) {
  EXPECT_THAT(
      out("cd data; gcconv diagnose scenarios/healthy.log service/{serial,g1,cms}-leak.log.gz"),
      AllOf(HasSubstr("and 1 healthy"), HasSubstr("memory-leak in 3 runs")));
}

TEST_F(Alerts, CompareCallsATinyChangeTheSame) {
  const auto verdict = [&](const std::string& millis) {
    const std::string line = "[1.0s] GC(0) Pause Young (Allocation Failure) 9M->1M(40M) ";
    write("base.log", line + "100.000ms\n");
    write("new.log", line + millis + "ms\n");
    return out(
        "gcconv compare --base base.log --new new.log --fail-if 'pauses>1' "
        "--format csv --columns metric,verdict | grep ^pause_max_ms");
  };
  EXPECT_EQ(verdict("100.300"), "pause_max_ms,same\n");
  EXPECT_EQ(verdict("102.000"), "pause_max_ms,worse\n");
}

}  // namespace
}  // namespace gcconv::test
