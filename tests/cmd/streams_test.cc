// What is a repeat, a restart or the program's own output, in a stream of any format.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Streams : public Shell {
 protected:
  Streams() { out("ln -s data/runtimes/* .; cp data/scenarios/healthy.log java.log"); }

  std::string figures(const std::string& columns, const std::string& input) const {
    return out("gcconv summary -q --format csv --no-header --columns " + columns + " " + input);
  }
  bool ran_out(const std::string& script) const {
    return out("{ " + script + "; } | gcconv diagnose -q --columns rule").find("out-of-memory") !=
           std::string::npos;
  }
};

TEST_F(Streams, ALogJoinedToItsCopyCountsOnce) {
  for (const std::string log :
       {"java.log", "data/jdk8/g1-details.log", "go-forced.log", "node-workers.log", "node-nvp.log",
        "written-graal.log", "written-openj9.log", "written-art.log",
        "data/fragments/jstat-jdk17-g1.txt", "data/fragments/safepoints-jdk8.log",
        "data/fragments/hs-err-jdk17-g1.log"}) {
    const std::string columns = "cycles,pauses,safepoints,duration_s,allocated_bytes";
    out("cat " + log + " " + log + " > twice");
    EXPECT_EQ(figures(columns, "twice"), figures(columns, log)) << log;
    expect_error("gcconv summary --strict twice", "stands twice");
  }
}

TEST_F(Streams, ARepeatIsKnownInsideAnEnvelopeAndBehindMuchOutput) {
  out(R"(sed -E 's/^\[(20[^]]*)\+0000\]/\1Z /' java.log > dated.log; head -150 dated.log | cat - dated.log > twice)");
  EXPECT_EQ(figures("start_time,duration_s,pauses", "twice"),
            figures("start_time,duration_s,pauses", "dated.log"));
  out(R"(sed -E 's/^\[20[^]]*\]//' java.log > undated.log; { head -1 undated.log; seq 9000; tail -n +2 undated.log; } > chatty.log
    head -9150 chatty.log | cat - chatty.log > twice)");
  EXPECT_EQ(figures("pauses", "twice"), figures("pauses", "java.log"));
}

TEST_F(Streams, ARepeatIsKnownLongAfterwards) {
  out(R"(seq 40000 | awk '{ print "gc " $1 " @" $1 ".000s 1%: 1+8+2 ms clock, 2+1/3/9+4 ms cpu, 4->6->2 MB, 5 MB goal, 2 P" }' > go.log
    { head -30000 go.log; tail -n +5 go.log; } > twice)");
  EXPECT_EQ(figures("cycles", "twice"), "40000\n");
}

TEST_F(Streams, ARepeatOfADeathDoesNotKillTheNextRun) {
  out("{ cat java.log; echo 'java.lang.OutOfMemoryError: Java heap space'; cat "
      "data/jfr/jdk21-g1-churn.log; } > once; cat once once > twice");
  EXPECT_EQ(out("gcconv diagnose -q --format csv --columns run,rule twice | grep out-of-memory"),
            "1,out-of-memory\n");
  EXPECT_EQ(figures("pauses", "twice"), figures("pauses", "once"));
}

TEST_F(Streams, RunsOnOtherDatesAreNoRepeat) {
  for (const std::string log :
       {"java.log", "data/jdk8/cms-failure.log", "data/jfr/jdk17-zgc-stalls.log"}) {
    out("sed 's/2026-/2027-/' " + log + " | cat " + log + " - > both");
    const std::string once = figures("pauses,safepoints", log);
    EXPECT_EQ(figures("pauses,safepoints", "--strict both"), once + once) << log;
  }
}

TEST_F(Streams, TwoOutputsWithOtherDecoratorsCountOnce) {
  out(R"(sed -E 'p; s/^\[20[^]]*\]//' java.log > both)");
  EXPECT_EQ(figures("pauses,safepoints", "both"), figures("pauses,safepoints", "java.log"));
}

TEST_F(Streams, OneEqualPauseAfterARestartIsChance) {
  const auto life = [](const std::string& second) {
    return "[0.004s][info][gc] Using Serial\n[0.100s][info][gc] GC(0) Pause Young (Allocation "
           "Failure) 9M->1M(40M) 2.000ms\n"
           "[0.200s][info][gc] GC(1) Pause Young (Allocation Failure) 9M->1M(40M) " +
           second + "ms\n";
  };
  write("gc.log", life("3.000") + life("4.000"));
  EXPECT_EQ(figures("pause_total_ms", "--strict gc.log"), "5.000\n6.000\n");
}

TEST_F(Streams, TheProgramsOwnRepeatedLinesAreNoDoubledLog) {
  out(R"sh(awk '{ print "[pod/web/app] " $0 } NR == 1 || NR == 60 { for (i = 0; i < 20; i++) print "[pod/web/app] \tat Tree.walk(Tree.java:10)" }' java.log > pod.log)sh");
  EXPECT_EQ(figures("pauses", "--strict pod.log"), figures("pauses", "java.log"));
  out("for i in 1 2 3 4 5 6; do echo '[pod/web/app] Total time for which application threads were "
      "stopped: 0.0000270 seconds'; done > stops.log");
  EXPECT_EQ(figures("safepoints", "--strict stops.log"), "6\n");
}

TEST_F(Streams, KeepManyProcessesApartUpToTheLimit) {
  const std::string isolates =
      R"( | awk '{ print "[" $1 ":0x55f851b25000] " t " ms: Scavenge 4.1 (5.0) -> 3.2 (6.0) MB, 1.00 / 0.00 ms" }' t=)";
  out("{ seq 300" + isolates + "10; seq 300" + isolates + "20; } > many.log");
  EXPECT_THAT(figures("cycles", "many.log | uniq -c"), MatchesRegex(" *300 2\n"));
  expect_error("seq 10001" + isolates + "10 | gcconv summary --columns pid",
               "limit of 10000 processes");
}

TEST_F(Streams, RunningOutOfMemoryIsToldToTheRightRuntime) {
  EXPECT_TRUE(
      ran_out("cat java.log; grep -m1 '^gc 1' go-forced.log; echo 'java.lang.OutOfMemoryError: "
              "Java heap space'"));
  EXPECT_FALSE(ran_out("cat go-forced.log; echo 'java.lang.OutOfMemoryError: Java heap space'"));
  EXPECT_TRUE(ran_out("cat go-forced.log; echo 'fatal error: out of memory (stackalloc)'"));
  EXPECT_TRUE(
      ran_out("cat node-forced.log; echo '# Fatal JavaScript out of memory: Reached heap limit'"));
  EXPECT_TRUE(
      ran_out("sed -n '/GC(5)/q; p' java.log | sed 's/^.[^]]*]//'; echo '[9.000s][info][gc] GC "
              "Overhead Limit exceeded too often (5).'"));
}

TEST_F(Streams, AProcessThatGoesOnCollectingHasNotDied) {
  EXPECT_FALSE(ran_out(
      "sed '5a child said: Allocation failed - JavaScript heap out of memory' node-forced.log"));
}

TEST_F(Streams, ReadTheLinesOfOldAndNewRuntimes) {
  write(
      "node.log",
      "[7:0x55f851b25000] 974 ms: Scavenge (during sweeping) 15.4 (16.0) -> 7.7 (16.5) MB, pooled: "
      "0.0 MB, 2.90 / 0.00 ms (average mu = 0.210, current mu = 0.180) allocation failure;\n");
  write(
      "nvp.log",
      R"([7:0x55f851b25000:0] 200 ms: GC: {"pause":150,"gc":"s","start_object_size":30,"end_object_size":20,"allocated":18446744073709551096,"promoted":0,"x":1})"
      "\n");
  write("go15.log",
        "gc 1 @0.400s 1%: 0.84+1.7+0.031+3.2+0.47 ms clock, 3.4+1.7+0+0.41/2.9/1.1+1.9 ms cpu, "
        "8->9->4 MB, 9 MB goal, 4 P\n");
  write("cms.log",
        "1.0: [GC 9K->1K(30K), 0.0010000 secs] [Times: user=17.30 sys=-0.04, real=2.21 secs]\n");
  EXPECT_EQ(figures("pause_total_ms", "--strict node.log nvp.log go15.log cms.log"),
            "2.900\n150.000\n1.310\n1.000\n");
  write("ihop.log",
        "[0.004s][info][gc] Using G1\n[1.000s][debug][gc,ihop] GC(0) Basic information (value "
        "update), old-gen threshold: 45B (45.00%), "
        "target occupancy: 100B, old-gen occupancy: 34B (34.00%), \n");
  EXPECT_THAT(out("gcconv convert --to csv --table samples ihop.log"),
              HasSubstr("g1_ihop_occupancy_bytes,bytes,34"));
}

TEST_F(Streams, NameWhatIsNotRead) {
  const auto expect_named = [&](const std::string& script, const std::string& name) {
    expect_error("{ " + script + "; } | gcconv summary", name);
  };
  expect_named(R"(printf 'go 1.22 trace\0\0\0\1\1')", "Go execution trace");
  expect_named(R"(printf '\x32\x0binuse_space\x32\x05bytes' | gzip)", "Go profile");
  expect_named("echo '1TISIGINFO     Dump Event \"user\" (00004000) received'", "javacore");
  expect_named(R"(echo '{"traceEvents":[{"cat":"v8","name":"MinorGC","ts":1}]}')", "trace events");
  expect_named("fold -s -w 60 node-forced.log", "wrapped");
  expect_named("echo hello", "dotnet-trace");
  const std::string mono =
      "echo 'D/Mono( 801): GC_MINOR: (Nursery full) time 2.56ms, stw 3.56ms promoted 512K'";
  expect_named(mono, "Mono");
  EXPECT_THAT(sh("{ cat written-art.log; " + mono + "; } | gcconv summary").err, HasSubstr("Mono"));
}

TEST_F(Streams, AFirstLineThatIsTornIsALoss) {
  expect_error("sed '1s/ MB,/\\n/' node-forced.log | gcconv check --fail-if 'pause_max_ms>1000'",
               "cannot be checked");
}

class Zones : public Streams {};

TEST_F(Zones, ATimeWithoutOneIsNotUtc) {
  EXPECT_THAT(figures("start_time", "written-openj9.log"),
              MatchesRegex("2026-05-02T10:00:0[0-9.]*\n"));
  EXPECT_THAT(figures("start_time", "--zone +02:00 written-openj9.log"),
              MatchesRegex("2026-05-02T08:00:0[0-9.]*Z\n"));
  EXPECT_THAT(out("gcconv summary written-openj9.log"),
              AllOf(HasSubstr(" local"), Not(HasSubstr("UTC"))));
  EXPECT_EQ(figures("start_time", "--zone=-05:00 java.log"), figures("start_time", "java.log"));
  expect_error("gcconv summary --zone Berlin java.log", "+02:00");
}

TEST_F(Zones, AreNeededToPlaceAnInstant) {
  expect_error("gcconv summary --since 2026-05-02T08:00:02Z written-openj9.log", "--zone");
  expect_error("gcconv convert --to openmetrics written-openj9.log", "--zone");
  EXPECT_EQ(figures("pauses", "--zone +02 --since 2026-05-02T08:00:02Z written-openj9.log"),
            figures("pauses", "--since 10:00:02 written-openj9.log"));
}

TEST_F(Zones, StayUnknownInSavedFilesUntilGiven) {
  out("gcconv convert --to jsonl --table all written-openj9.log > records; gcconv summary --format "
      "json written-openj9.log > summary");
  for (const std::string options : {"", "--zone +02:00 "}) {
    for (const char* saved : {"records", "summary"})
      EXPECT_EQ(figures("start_time", options + saved),
                figures("start_time", options + "written-openj9.log"))
          << saved;
  }
}

TEST_F(Zones, ApplyToEnvelopesAndExports) {
  write("wrapper.log",
        "INFO   | jvm 1    | 2026/03/14 03:11:58 | [1.000s][info][gc] GC(0) Pause Young (Normal) "
        "9M->1M(40M) 250.000ms\n");
  write("export.csv",
        "time,message\n2026-03-14 03:11:58,[1.000s][info][gc] GC(0) Pause Young (Normal) "
        "9M->1M(40M) 250.000ms\n");
  for (const std::string log : {"wrapper.log", "export.csv"}) {
    EXPECT_EQ(figures("start_time", log), "2026-03-14T03:11:57.750\n");
    EXPECT_EQ(figures("start_time", "--zone +0100 " + log), "2026-03-14T02:11:57.750Z\n");
  }
}

}  // namespace
}  // namespace gcconv::test
