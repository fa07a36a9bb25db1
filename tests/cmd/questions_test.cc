// top, diagnose, check, compare and time windows, on the runs of testdata/README.md.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;
using Top = Shell;
using Diagnose = Shell;
using Check = Shell;

TEST_F(Top, FindsTheStopsThatPausesHide) {
  const Json top = json("gcconv top --format json data/scenarios/slow-safepoints.log");
  const std::array expected{1321.5, 1153.5, 1036.1};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Json& stop = top["stops"].at(i);
    EXPECT_EQ(stop["kind"], "safepoint");
    EXPECT_NEAR(stop["duration_ms"].number(), expected[i], 0.05);
    EXPECT_GT(stop["time_to_safepoint_ms"].number(), 0.98 * expected[i]);
    EXPECT_THAT(out("sed -n " + stop["line"].text + "p " + stop["file"].text),
                HasSubstr("Reaching safepoint"));
  }
  EXPECT_LT(top["stops"].at(3)["duration_ms"].number(), 65);
  EXPECT_THAT(top["verdict"].text,
              AllOf(StartsWith("There are stops"), HasSubstr("reaching the safepoint")));
}

TEST_F(Top, CountsASafepointAndItsPauseOnce) {
  const std::string log = " data/scenarios/slow-safepoints.log";
  EXPECT_EQ(out("gcconv top --limit 1000 --format jsonl" + log + " | wc -l"),
            out("grep -c 'Safepoint \"'" + log));
}

TEST_F(Top, GivesEachKindOfVerdict) {
  const auto verdict = [&](const std::string& arguments) {
    return json("gcconv top --format json " + arguments)["verdict"].text;
  };
  EXPECT_THAT(verdict("data/scenarios/zgc-stalls.log.gz"), HasSubstr("threads waited"));
  EXPECT_THAT(verdict("data/scenarios/fleet/pod0.log.gz"),
              AllOf(HasSubstr("cannot tell"), HasSubstr("safepoint")));
  EXPECT_THAT(verdict("data/scenarios/fleet/pod0.log.gz --spike 100ms"),
              StartsWith("There are stops"));
  EXPECT_THAT(verdict("data/service/zgc-steady.log.gz"), HasSubstr("shows no pauses"));
  EXPECT_THAT(verdict("data/scenarios/slow-safepoints.log --until +3s"), HasSubstr("Look outside"));
}

// One pause from 03:12:20.000 to .300, and three of 40 ms from 03:12:40.
constexpr std::string_view kLogWithOneLongPause = R"(
[2026-03-14T03:10:00.000+0000] Using G1
[2026-03-14T03:12:20.300+0000] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(40M) 300.000ms
[2026-03-14T03:12:20.300+0000] Safepoint "G1CollectForAllocation", Reaching safepoint: 0 ns, Total: 300000000 ns
[2026-03-14T03:12:40.040+0000] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(40M) 40.000ms
[2026-03-14T03:12:40.090+0000] GC(2) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(40M) 40.000ms
[2026-03-14T03:12:40.140+0000] GC(3) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(40M) 40.000ms
[2026-03-14T03:14:00.000+0000] GC(4) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(40M) 1.000ms
[2026-03-14T03:15:00.000+0000] GC(20) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(40M) 1.000ms
[2026-03-14T03:17:00.000+0000] GC(21) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(40M) 1.000ms
)";

TEST_F(Top, ExplainsADelayOnlyByStopsThatOverlapIt) {
  write("gc.log", kLogWithOneLongPause.substr(1));
  const auto verdict = [&](const std::string& time) {
    return json("gcconv top -q --format json gc.log --spike 200ms --around " + time)["verdict"]
        .text;
  };
  for (const char* time : {"03:12", "03:12:20", "03:12:20.150", "03:12:19.950", "+140s",
                           "1773457940", "03:12:40.000"}) {
    EXPECT_THAT(verdict(time), StartsWith("GC explains this")) << time;
  }
  EXPECT_THAT(verdict("03:12:20.310"),
              StartsWith("GC may explain this, if that time is when the delay ended"));
  for (const char* time :
       {"03:11", "03:12:21", "03:12:20.500", "03:12:19.850", "+142s", "1773457940500"}) {
    EXPECT_THAT(verdict(time), StartsWith("GC does not explain this")) << time;
  }
  for (const char* time : {"03:14:30", "03:17:10", "03:09:50"}) {
    EXPECT_THAT(verdict(time), StartsWith("This log cannot tell")) << time;
  }
}

TEST_F(Diagnose, FindsWhatWasBuiltIn) {
  const auto rules = [&](const std::string& log) {
    return json("gcconv diagnose --format json data/scenarios/" + log)["findings"].column("rule");
  };
  EXPECT_THAT(rules("slow-safepoints.log"), ElementsAre("slow-safepoint", "explicit-gc"));
  EXPECT_THAT(rules("zgc-stalls.log.gz"), Contains("allocation-stall"));
  EXPECT_THAT(rules("healthy.log"), IsEmpty());
  EXPECT_THAT(
      json("gcconv diagnose --format json data/scenarios/healthy.log")["undecided"].column("rule"),
      Contains("memory-leak"));
}

TEST_F(Diagnose, NamesTheLeaksAndOnlyThose) {
  EXPECT_EQ(
      out("cd data; gcconv diagnose scenarios/fleet service --format csv --columns source,rule | "
          "grep memory-leak | cut -d, -f1 | xargs basename -as .log.gz | xargs"),
      "pod3 pod8 cms-leak g1-leak parallel-leak serial-leak shenandoah-leak zgc-leak\n");
}

TEST_F(Diagnose, SeesNoLeakInStartUpAndNoLiveSetInGarbage) {
  EXPECT_THAT(out("gcconv diagnose data/jfr/*.log data/unified --columns rule"),
              Not(HasSubstr("memory-leak")));
  // The full log of this process has 10 MiB live; its plain one shows only a heap that is never
  // emptied.
  const Json plain = runs("data/unified/jdk21-zgc-generational.plain.log").at(0);
  EXPECT_TRUE(plain["live_bytes"].is_null() || plain["live_is_upper_bound"] == "1");
}

// JDK 17 prints only this where the heap is still full.
TEST_F(Diagnose, SeesAnOutOfMemoryErrorThatCouldNotBeReported) {
  write("error",
        "Exception: java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler in thread "
        "\"main\"\n");
  EXPECT_THAT(out("cat data/scenarios/healthy.log error | gcconv diagnose --columns rule"),
              HasSubstr("out-of-memory"));
}

TEST_F(Diagnose, SeesAnOutOfMemoryErrorInConsoleOutput) {
  EXPECT_EQ(out("gcconv diagnose data/unified/jdk17-g1-oom-console.log.gz --format csv --columns "
                "rule,caused_by | grep out-of"),
            "out-of-memory,heap-too-full\n");
}

TEST_F(Diagnose, MeasuresALeakUnderEveryCollector) {
  const Json fleet = runs("data/scenarios/fleet --sort live_growth_bytes_per_s --limit 2");
  EXPECT_THAT(fleet.column("source"), ElementsAre(HasSubstr("pod3"), HasSubstr("pod8")));
  EXPECT_NEAR(fleet.at(0)["live_growth_bytes_per_s"].number(), 0.48e6, 0.1e6);
  EXPECT_NEAR(fleet.at(1)["live_growth_bytes_per_s"].number(), 0.15e6, 0.05e6);

  const Json leaks = runs("data/service/*-leak.log.gz");
  ASSERT_EQ(leaks.items.size(), 6);
  for (const Json& run : leaks.items) {
    // The garbage that G1 leaves grows during this run too.
    const int tolerance = run["collector"] == "G1" ? 170 << 10 : 128 << 10;
    EXPECT_NEAR(run["live_growth_bytes_per_s"].number(), 512 << 10, tolerance) << run["source"];
  }
  EXPECT_EQ(runs("data/service/g1-leak.log.gz").at(0)["cycles_full"], "0");
}

TEST_F(Check, ExitsByItsConditions) {
  const std::string check = "gcconv check data/scenarios/healthy.log --fail-if ";
  EXPECT_EQ(
      sh(check + "'pause_max_ms>4.539' --fail-if 'collector!=G1' --fail-if 'allocated_bytes>1GiB'")
          .status,
      0);
  const Finished failed = sh(
      check + "'pause_max_ms>=4.539' --fail-if 'pauses>100' --format csv --columns value,result");
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(failed.out, "value,result\n4.539,fail\n28,pass\n");
  EXPECT_EQ(sh(check + "'pauses>1' | true; exit ${PIPESTATUS[0]}").status, 1);
}

TEST_F(Check, NeverPassesWhatItCannotTell) {
  const std::string check = "gcconv check data/scenarios/healthy.log --fail-if ";
  expect_error(check + "'live_bytes>1' --fail-if 'pauses>1'", "live_bytes is unknown");
  expect_error(check + "'pause_p99>200'", "did you mean pause_p99_ms?");
  expect_error(check + "'pauses>100' data/field/empty.log", "empty.log: holds no run");
  expect_error(check + "pauses", "quote it");
}

class Compare : public Shell {
 protected:
  static std::string compare(const std::string& arguments) {
    return "cd data/scenarios/release; gcconv compare " + arguments;
  }
};

TEST_F(Compare, FailsTheRunsThatAllocateMore) {
  const Finished finished = sh(compare("--base base* --new cand* --format json"));
  EXPECT_EQ(finished.status, 1);
  for (const Json& change : Json(Json::parse(finished.out)["changes"]).items) {
    EXPECT_EQ(change["failed"] == "true", change["metric"] == "allocated_bytes") << change;
    if (change["metric"] == "allocated_bytes") {
      EXPECT_NEAR(change["change_pct"].number(), 30, 6);
    }
    if (change["metric"] == "pause_p99_ms") {
      EXPECT_EQ(change["verdict"], "inconclusive");
    }
  }
  EXPECT_EQ(sh(compare("--base cand* --new base*")).status, 0);
}

TEST_F(Compare, DoesNotCallTheSameWorkDoneSoonerWorse) {
  out("gcconv summary data/scenarios/healthy.log --format jsonl -o base.json");
  const auto verdict_after = [&](const std::string& change) {
    return out("jq -c '.allocation_rate_bytes_per_s *= 2 | " + change +
               "' base.json > new.json\n"
               "gcconv compare --base base.json --new new.json --fail-if 'allocated_bytes>+500%' "
               "--format json | jq -j '.changes[] | select(.metric == "
               "\"allocation_rate_bytes_per_s\") | .verdict'");
  };
  EXPECT_EQ(verdict_after(".duration_s /= 2"), "changed");
  EXPECT_EQ(verdict_after(".allocated_bytes *= 2"), "worse");
}

TEST_F(Compare, PassesAnySplitOfTheBaseline) {
  for (unsigned split = 1; split < 31; ++split) {
    std::array<std::string, 2> sides{"--base", " --new"};
    for (unsigned i = 0; i < 5; ++i) {
      sides[split >> i & 1] += " base" + std::to_string(i + 1) + ".log.gz";
    }
    EXPECT_EQ(sh(compare(sides[0] + sides[1])).status, 0) << sides[0] << sides[1];
  }
}

TEST_F(Compare, TakesASavedSummaryAndTheUsersConditions) {
  EXPECT_EQ(sh(compare("--base <(gcconv summary --format json base* | jq .) --new cand*")).out,
            sh(compare("--base base* --new cand*")).out);
  const std::string lenient =
      "--base base* --new cand* --fail-if 'allocated_bytes>+50%' --fail-if ";
  EXPECT_EQ(sh(compare(lenient + "'pause_p99_ms>+10%'")).status, 0) << "within the spread";
  EXPECT_EQ(sh(compare(lenient + "'pauses>+10%'")).status, 1);
  EXPECT_EQ(sh(compare(lenient + "'pauses>30'")).status, 1);
}

// The program died early, and so allocated less. testdata/advice/README.md has the truth.
TEST_F(Compare, FailsASideThatAloneRanOutOfMemory) {
  out("cp data/advice/out-of-memory-serial.after.log.gz lived.gz\n"
      "cp data/advice/out-of-memory-serial.before.log.gz died.gz\n"
      "gcconv summary died.gz --format json -o died.json");
  for (const std::string sides :
       {"--base lived.gz --new died.gz", "--base lived.gz --new died.json",
        "--base lived.gz --new died.gz --fail-if 'pause_max_ms>1s'"}) {
    const Finished finished = sh("gcconv compare " + sides);
    EXPECT_EQ(finished.status, 1) << sides;
    EXPECT_THAT(finished.out, HasSubstr("Regression: out_of_memory_logged>0")) << sides;
  }
  EXPECT_EQ(sh("gcconv compare --base died.gz --new died.json --fail-if 'pause_max_ms>1s'").status,
            0);
  EXPECT_EQ(
      sh("gcconv compare --base lived.gz --new died.gz --fail-if 'out_of_memory_logged>1'").status,
      0);
}

TEST_F(Compare, FailsASideThatAloneExitedWithAnError) {
  out("gcconv summary data/scenarios/healthy.log --format jsonl -o run.json");
  const auto status_for = [&](const std::string& base, const std::string& candidate) {
    return sh("jq -c '.exit_status = " + base +
              "' run.json > base.json\n"
              "jq -c '.exit_status = " +
              candidate +
              "' run.json > new.json\n"
              "gcconv compare --base base.json --new new.json")
        .status;
  };
  EXPECT_EQ(status_for("0", "1"), 1);
  EXPECT_EQ(status_for("0", "0"), 0);
  EXPECT_EQ(status_for("1", "1"), 0);
  EXPECT_EQ(status_for("0", "143"), 0);  // a JVM after SIGTERM
}

TEST_F(Compare, WarnsOfUnlikeRunsAndRefusesUnknowns) {
  EXPECT_THAT(sh("gcconv compare --base data/scenarios/release/base1.log.gz --new "
                 "data/service/serial-leak.log.gz")
                  .err,
              AllOf(HasSubstr("differ in length"), HasSubstr("differ in collector"),
                    HasSubstr("differ in heap size")));
  expect_error(
      "gcconv compare --base data/service/zgc-steady.log.gz --new data/service/zgc-leak.log.gz",
      "allocated_bytes is unknown");
}

// A pause starts at each full minute from 23:56 to 00:05, an hour east of UTC.
class Window : public Shell {
 protected:
  Window() {
    out(R"(echo '[2026-03-13T23:55:00.000+0100][0.000s][info][gc] Using Serial' > gc.log
           for i in $(seq 10); do
             echo "[$(date -ud "2026-03-13 23:55 UTC + $i min" +%FT%R):00.600+0100][$((i * 60)).600s][info][gc] GC($i) Pause Young (Allocation Failure) 9M->1M(40M) 600.000ms"
           done >> gc.log)");
  }
  std::string ids(const std::string& arguments) const {
    return out("gcconv convert --to csv --columns gc_id --no-header " + arguments + " | xargs");
  }
};

TEST_F(Window, TakesEachFormOfTime) {
  for (const std::string bounds :
       {"--since 2026-03-13T22:59:00Z --until 2026-03-13T23:02Z",
        "--since '2026-03-13 23:59' --until 2026-03-14T00:02:00", "--since 23:59 --until 0:02",
        "--since 22:59Z --until 23:02Z", "--since +4m --until +7m", "--since -6m30s --until -3.5m",
        "--around 00:00 --window 90s"}) {
    EXPECT_EQ(ids("gc.log " + bounds), "4 5 6\n") << bounds;
    EXPECT_EQ(ids("<(cat gc.log) " + bounds), "4 5 6\n") << bounds << ", piped";
  }
}

TEST_F(Window, GivesRatesOverTheWindow) {
  const Json run = runs("gc.log --since +3m30s --until +5m30s").at(0);
  EXPECT_EQ(run["start_time"], "2026-03-13T22:58:30.000Z");
  EXPECT_EQ(run["duration_s"].number(), 120);
  EXPECT_DOUBLE_EQ(run["throughput_pct"].number(), 99);
  EXPECT_DOUBLE_EQ(run["allocation_rate_bytes_per_s"].number(), (16 << 20) / 120.0);
}

TEST_F(Window, CountsThePartOfAPauseThatLiesInsideIt) {
  const auto figures = [&](const std::string& bounds) {
    return out(
        "gcconv summary gc.log --format csv --no-header --columns throughput_pct,mmu_1s_pct " +
        bounds);
  };
  EXPECT_EQ(figures("--since 00:00:00.1 --until 00:00:00.2"), "0.0,\n");
  EXPECT_EQ(figures("--since 00:00:00.4 --until 00:00:02.4"), "90.0,80.0\n");
  EXPECT_EQ(figures("--since 23:59:58.1 --until 00:00:00.1"), "95.0,90.0\n");
}

TEST_F(Window, ShowsTopAStopThatReachesIntoIt) {
  EXPECT_THAT(
      json("gcconv top gc.log --format json --around 00:00:00.5 --window 100ms")["stops"].column(
          "gc_id"),
      ElementsAre("5"));
}

TEST_F(Window, SaysWhyATimeCannotBePlaced) {
  expect_error("gcconv summary gc.log --since 5m", "+5m from the run's start, or -5m from its end");
  expect_error("gcconv summary gc.log --since 12:00", "nothing lies in the time window");
  expect_error("gcconv summary gc.log --since +2m --until +1m", "not before");
  expect_error("cut -d ']' -f 2- gc.log | gcconv summary --since 00:02", "no wall-clock times");
  expect_error("cut -d ' ' -f 2- gc.log | gcconv summary --since +1m", "no timestamps");
  expect_error("sed '$s/03-14/03-16/' gc.log | gcconv summary --since 00:02", "more than one day");
}

}  // namespace
}  // namespace gcconv::test
