// What is a repeat, a restart or the program's own output, in a stream of any format.
#include <fmt/format.h>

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

TEST_F(Streams, TwoOutputsMayStartWithTheUndatedOne) {
  out(R"(sed -E 'h; s/^\[20[^]]*\]//; G' java.log > both)");
  EXPECT_EQ(figures("pauses,safepoints", "both"), figures("pauses,safepoints", "java.log"));
}

TEST_F(Streams, OneCopyMayBeInAnEnvelopeAndTheOtherNot) {
  for (const std::string log : {"java.log", "data/jdk8/g1-details.log"}) {
    out(R"(sed -E 's/^\[20[^]]*\]//; s/20[-0-9T:.]*\+0000: //g' )" + log + R"( > plain
      awk '{ printf "2026-03-14T03:11:%012.9fZ %s\n", NR / 1000, $0 }' plain > dated
      head -150 plain | cat - dated > first; head -150 dated | cat - plain > second)");
    EXPECT_EQ(figures("pauses", "first"), figures("pauses", log)) << log;
    EXPECT_EQ(figures("pauses", "second"), figures("pauses", log)) << log;
  }
}

TEST_F(Streams, TimesForHalfOfThePausesGiveNoThroughput) {
  out(R"(seq 6 | awk '{ print (NR > 3 ? NR ".000: " : "") "[GC 9K->" NR "K(30K), 0.5000000 secs]" }' > gc.log)");
  EXPECT_EQ(figures("pauses,duration_s,throughput_pct", "gc.log"), "6,,\n");
}

TEST_F(Streams, ALogWithoutDecoratorsLosesNothingInAnEnvelope) {
  out(R"(seq 3 | awk 'BEGIN { print "Using Serial" } { print "GC(" NR - 1 ") Pause Young (Allocation Failure) 9M->1M(40M) 2.000ms" }' > gc.log
    awk '{ print "2026-03-14T03:11:0" NR "Z " $0 }' gc.log > dated; sed '2,$s/^/.../' gc.log > dotted)");
  EXPECT_EQ(figures("pauses,losses", "--strict dated dotted"), "3,0\n3,0\n");
}

// Each life has two pauses of its own length, and the same uptimes as the others.
class CrashLoop : public Streams {
 protected:
  static std::string jdk8_life(int life, bool has_dates, const std::string& uptime = "2.") {
    std::string text;
    for (const int tenth : {1, 2}) {
      if (has_dates) text += fmt::format("2026-03-14T03:1{}:02.{}00+0000: ", life, tenth);
      text += fmt::format("{}{}00: [GC 9K->1K(30K), 0.00{}0000 secs]\n", uptime, tenth, life);
    }
    return text;
  }
  static std::string unified_line(int life, int id) {
    return fmt::format(
        "[2026-03-14T03:1{0}:00.{1}00+0000][0.{1}00s][info][gc] GC({2}) Pause Young (Allocation "
        "Failure) 9M->1M(40M) {0}.000ms\n",
        life, id + 1, id);
  }
  static std::string unified_header(int life) {
    return fmt::format("[2026-03-14T03:1{}:00.004+0000][0.004s][info][gc] Using Serial\n", life);
  }
};

TEST_F(CrashLoop, OfJdk8IsSplitThoughItsUptimeHardlyFalls) {
  for (const bool has_dates : {true, false}) {
    write("gc.log", jdk8_life(1, has_dates) + jdk8_life(2, has_dates) + jdk8_life(3, has_dates));
    EXPECT_EQ(figures("pause_total_ms", "--strict gc.log"), "2.000\n4.000\n6.000\n");
  }
}

TEST_F(CrashLoop, OfJdk8IsToldFromAThreadDumpAndFromSleep) {
  const std::string heap =
      "Heap\n garbage-first heap   total 49152K, used 3K [0x00000000fd000000, 0x00000000fd100180, "
      "0x0000000100000000)\n"
      " Metaspace       used 2729K, capacity 4486K, committed 4864K, reserved 1056768K\n";
  write("dump.log", jdk8_life(1, false) + heap + jdk8_life(2, false, "3."));
  write("sleep.log", jdk8_life(1, true) + jdk8_life(2, true, "3."));
  write("restart.log", jdk8_life(1, true) + heap + jdk8_life(2, true, "3."));
  EXPECT_EQ(figures("pauses", "dump.log sleep.log restart.log"), "4\n4\n2\n2\n");
}

TEST_F(CrashLoop, MayBeRepeatedFromTheMiddleOfAnEarlierLife) {
  const std::string first = unified_header(1) + unified_line(1, 0);
  const std::string repeated = unified_line(1, 1) + unified_header(2) + unified_line(2, 0);
  write("gc.log", first + repeated + repeated + unified_line(2, 1));
  EXPECT_EQ(figures("pause_total_ms,losses", "gc.log"), "2.000,0\n4.000,0\n");
}

TEST_F(Streams, AProgressCounterIsNoPartOfAnUptime) {
  write("gc.log",
        "\r[0%] 500\r[0%] 1000\r[1%] 15000.200: [GC 9K->1K(30K), 0.1000000 secs]\n"
        "\r[1%] 20009.700: [GC 9K->2K(30K), 0.1000000 secs]\n"
        "\r[2%] 2500\r[2%] 300010.100: [GC 9K->3K(30K), 0.1000000 secs]\n");
  EXPECT_EQ(figures("start_s,duration_s,pauses", "gc.log"), "0.200,10.000,3\n");
  expect_error("gcconv summary --strict gc.log", "run into the uptimes");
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
