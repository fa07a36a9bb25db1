// What an input does not show reaches every output and every gate.
#include <fmt/format.h>

#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class DoubtsOfRuns : public Shell {
 protected:
  // A collection of 500 ms in each of 20 seconds, so a throughput of about 50%. `holes.log` lacks
  // all but the first two and the last two.
  DoubtsOfRuns() {
    std::string whole;
    std::string holes;
    for (int id = 0; id < 20; ++id) {
      const std::string line = fmt::format(
          "[{}.000s][info][gc] GC({}) Pause Young (Allocation Failure) 11M->1M(40M) 500.000ms\n",
          id + 1, id);
      whole += line;
      if (id < 2 || id >= 18) holes += line;
    }
    write("whole.log", whole);
    write("holes.log", holes);
  }

  int status(const std::string& arguments) const { return sh("gcconv " + arguments).status; }

  // Each of `collections` finds 10 MiB more in the heap.
  void write_allocating(const std::string& name, int collections,
                        const std::string& ending = "") const {
    std::string log = "[0.004s][info][gc] Using Serial\n";
    for (int id = 0; id < collections; ++id)
      log += fmt::format(
          "[{}.000s][info][gc] GC({}) Pause Young (Allocation Failure) 10M->0M(40M) 1.000ms\n",
          id + 1, id);
    write(name, log + ending);
  }
};

TEST_F(DoubtsOfRuns, AGateFailsOnWhatWasSeenAndPassesOnlyOnThat) {
  EXPECT_EQ(status("check whole.log --fail-if 'throughput_pct<80'"), 1);
  EXPECT_EQ(status("check holes.log --fail-if 'throughput_pct<80'"), 2);
  EXPECT_EQ(status("check holes.log --fail-if 'throughput_pct<95'"), 1);
  EXPECT_EQ(status("check holes.log --fail-if 'pauses<4'"), 0);
  EXPECT_EQ(status("check holes.log --fail-if 'pauses>3' --fail-if 'pauses>10'"), 1);
  EXPECT_EQ(status("compare --base whole.log --new holes.log"), 2);
  EXPECT_EQ(status("diagnose holes.log --fail-on warning"), 1);
  out("sed -i s/500.000ms/5.000ms/ holes.log whole.log");
  EXPECT_EQ(status("diagnose holes.log --fail-on warning"), 2);
  EXPECT_EQ(status("diagnose whole.log --fail-on warning"), 0);
}

TEST_F(DoubtsOfRuns, TheWindowThatAGateNamesPasses) {
  for (const std::string input : {"holes.log", "data/field/async-dropped-g1-jdk17.log"}) {
    const std::string gate = "check " + input + " --fail-if 'pause_max_ms>1h' ";
    const Finished refused = sh("gcconv " + gate);
    ASSERT_EQ(refused.status, 2) << input;
    const std::size_t window = refused.err.find("window --");
    ASSERT_NE(window, std::string::npos) << refused.err;
    EXPECT_EQ(status(gate + refused.err.substr(refused.err.find("--", window))), 0) << refused.err;
  }
}

TEST_F(DoubtsOfRuns, ALogThatStartsLateOrEndsInMidLinePasses) {
  out("tail -n 5 whole.log > late.log; head -c -9 whole.log > cut.log");
  for (const std::string input :
       {"late.log", "cut.log", "data/field/ends-mid-line-parallel-jdk17.log",
        "data/field/starts-mid-line-g1-jdk17.log"})
    EXPECT_EQ(status("check --fail-if 'pause_max_ms>1s' " + input), 0) << input;
}

TEST_F(DoubtsOfRuns, TheNumbersOfRotatedFilesShowAGapThatNoIdDoes) {
  write("gc.log.0", "[1.000s][info][gc] GC(0) Pause Init Mark 0.100ms\n");
  write("gc.log.2", "[3.000s][info][gc] GC(0) Pause Final Update Refs 0.100ms\n");
  const std::string kinds =
      "gcconv convert -q --to csv --table losses --columns kind --no-header gc.log.*";
  EXPECT_THAT(out(kinds), HasSubstr("gap"));
  out("mv gc.log.2 gc.log.1");
  EXPECT_THAT(out(kinds), Not(HasSubstr("gap")));
}

TEST_F(DoubtsOfRuns, APauseIsLostIfTheNextFileHasOnlyTheHeapAtExit) {
  out("head -n 3 whole.log > gc.log.0; echo '[4.000s][info][gc,start] GC(3) Pause Young "
      "(Allocation Failure)' >> gc.log.0");
  write("gc.log",
        "[9.000s][info][gc,heap,exit] Heap\n[9.000s][info][gc,heap,exit]  garbage-first heap   "
        "total 40960K, used 9216K\n");
  EXPECT_EQ(status("check gc.log.0 --fail-if 'pauses>5'"), 0);
  EXPECT_EQ(status("check gc.log.0 gc.log --fail-if 'pauses>5'"), 2);
}

TEST_F(DoubtsOfRuns, ALineOfNodeThatFollowsATornOneIsRead) {
  write("node.log",
        "[7:0x1000] 100 ms: Scavenge 9.0 (20.0) -> 4.0 (20.0) MB, 2.00 / 0.00 ms  (aver"
        "[7:0x1000] 200 ms: Scavenge 9.0 (20.0) -> 4.0 (20.0) MB, 30.00 / 0.00 ms  (average mu = "
        "1.000, current mu = 1.000) task;\n");
  EXPECT_EQ(runs("node.log").at(0)["pause_max_ms"].number(), 30);
}

TEST_F(DoubtsOfRuns, EveryOutputShowsThem) {
  const Json run = runs("holes.log").at(0);
  EXPECT_EQ(run["bounds"]["pauses"], "at_least");
  EXPECT_EQ(run["bounds"]["throughput_pct"], "at_most");
  EXPECT_FALSE(run["bounds"].has("duration_s"));
  EXPECT_FALSE(runs("whole.log").at(0)["bounds"].has("pauses"));
  EXPECT_THAT(out("gcconv summary holes.log --format csv --columns bounds"),
              HasSubstr("pauses=at_least"));
  for (const std::string command :
       {"summary holes.log", "summary holes.log whole.log", "summary holes.log --every 1m",
        "check --fail-if 'pauses<1' holes.log"})
    EXPECT_THAT(out("gcconv " + command), HasSubstr("at least 4")) << command;
  EXPECT_EQ(
      out("gcconv convert --to csv --table losses --columns kind,count --no-header holes.log"),
      "collections,16\n");
  EXPECT_THAT(out("gcconv convert --to chrome-trace holes.log"), HasSubstr(R"("cat":"loss")"));
  const std::string series =
      " --format prometheus | grep -E '^gcconv_(losses_total|incomplete)' | cut -d' ' -f2";
  EXPECT_EQ(out("gcconv summary holes.log" + series), "1\n1\n");
  EXPECT_EQ(out("gcconv summary whole.log" + series), "0\n0\n");
}

TEST_F(DoubtsOfRuns, OnlyTheIntervalsOfALossHaveBounds) {
  out("sed -i 10d whole.log");
  EXPECT_EQ(out("gcconv summary whole.log --every 4s --format csv --columns losses --no-header"),
            "0\n0\n1\n0\n0\n");
}

TEST_F(DoubtsOfRuns, ASummarySavedWithoutBoundsGetsThoseThatItShows) {
  write(
      "old.json",
      R"({"schema":1,"runs":[{"source":"a","format":"hotspot-unified","pauses":4,"dropped_messages":2}]})");
  EXPECT_EQ(runs("old.json").at(0)["bounds"]["pauses"], "at_least");
  EXPECT_EQ(status("check old.json --fail-if 'pauses>10'"), 2);
  out(R"(sed -i 's/"dropped_messages":2/"dropped_messages":0/' old.json)");
  EXPECT_EQ(status("check old.json --fail-if 'pauses>10'"), 0);
}

TEST_F(DoubtsOfRuns, RecordsSavedWithMarkersForLossesKeepThem) {
  out(R"sh(gcconv convert -q --to jsonl --table all holes.log |
    jq -c 'del(.saves_losses) | if .record == "loss" then .record = "marker" | .kind = "lost" | del(.count) else . end' > old.jsonl)sh");
  EXPECT_EQ(runs("--strict old.jsonl").at(0)["bounds"]["pauses"], "at_least");
}

// Both heaps were full at 46 MiB, until the error let the program drop its data.
TEST_F(DoubtsOfRuns, TheLiveSetOfADeadJvmIsFromBeforeItLetGo) {
  out("zcat data/advice/out-of-memory-serial.before.log.gz | grep '^\\[' | tail -60 > serial.log\n"
      "zcat data/unified/jdk17-g1-oom-console.log.gz | grep '^\\[' | tail -80 > g1.log");
  const Json tails = runs("serial.log g1.log");
  ASSERT_EQ(tails.items.size(), 2U);
  for (const Json& run : tails.items)
    EXPECT_NEAR(run["live_bytes"].number() / (1 << 20), 46, 1) << run["source"];
}

// Its lines say "Metaspace: 0M used".
TEST_F(DoubtsOfRuns, UnderOneMebibyteOfMetaspaceIsNotZero) {
  const Json run = runs("data/advice/stalls-zgc.before.log.gz").at(0);
  EXPECT_EQ(run["metaspace_max_bytes"], "1048576");
  EXPECT_EQ(run["bounds"]["metaspace_max_bytes"], "at_most");
}

TEST_F(DoubtsOfRuns, EventsThatWereNotPrintedAreUnknown) {
  out("jfr print --json --events GarbageCollection,GCPhasePause data/jfr/jdk25-g1-evacfail.jfr "
      "> some.json; gcconv convert --to jsonl --table all some.json -o saved.jsonl");
  const Json both = runs("some.json saved.jsonl");
  ASSERT_EQ(both.items.size(), 2U);
  for (const Json& run : both.items) {
    EXPECT_GT(run["pauses"].number(), 0);
    EXPECT_TRUE(run["evacuation_failures"].is_null());
    EXPECT_TRUE(run["cycles_mixed"].is_null());
  }
}

TEST_F(DoubtsOfRuns, CompareCannotTellWhereOneEdenCouldHideAFailure) {
  write_allocating("short.log", 4);
  write_allocating("long.log", 40);
  write_allocating("more.log", 50);
  EXPECT_EQ(status("compare --base short.log --new short.log"), 2);
  EXPECT_EQ(status("compare --base long.log --new long.log"), 0);
  EXPECT_EQ(status("compare --base long.log --new more.log"), 1);
  EXPECT_EQ(status("check short.log --fail-if 'allocated_bytes>45MiB'"), 0);
}

TEST_F(DoubtsOfRuns, AllocationRunsToTheHeapAtExit) {
  const auto exit_with = [](int eden_kib) {
    return fmt::format(
        "[5.000s][info][gc,heap,exit] Heap\n"
        "[5.000s][info][gc,heap,exit]  def new generation   total 12288K, used {}K "
        "[0x00000000fd800000, 0x00000000fe550000, 0x00000000fe550000)\n"
        "[5.000s][info][gc,heap,exit]  tenured generation   total 27328K, used 0K "
        "[0x00000000fe550000, 0x0000000100000000, 0x0000000100000000)\n"
        "[5.000s][info][gc,heap,exit]  Metaspace       used 159K, committed 384K, reserved "
        "1114112K\n",
        eden_kib);
  };
  write_allocating("base.log", 4, exit_with(1024));
  write_allocating("new.log", 4, exit_with(9216));
  // A log cuts sizes down to whole MiB, for which up to one is added to each collection's.
  EXPECT_NEAR(runs("new.log").at(0)["allocated_bytes"].number(), 49 << 20, 1 << 20);
  EXPECT_EQ(status("compare --base base.log --new base.log"), 0);
  EXPECT_EQ(status("compare --base base.log --new new.log"), 1);
}

TEST_F(DoubtsOfRuns, TopCannotTellOfALogThatEndsInsideAPause) {
  const std::string top = "gcconv top --spike 10s --format json ";
  out("cp data/jfr/jdk21-g1-churn.log gc.log");
  EXPECT_EQ(json(top + "gc.log")["verdict_kind"], "does-not-explain");
  out("head -n $(grep -n 'gc,start' gc.log | tail -n 1 | cut -d: -f1) gc.log > cut.log");
  EXPECT_EQ(json(top + "cut.log")["verdict_kind"], "cannot-tell");
}

TEST_F(DoubtsOfRuns, NoOutputHasANumberWhereTheSummaryHasNone) {
  EXPECT_TRUE(runs("data/runtimes/go-forced.log").at(0)["evacuation_failures"].is_null());
  const Json fragments = runs("-q data/fragments");
  int unknown = 0;
  for (const Json& run : fragments.items) {
    if (!run["cycles_full"].is_null()) continue;
    ++unknown;
    EXPECT_THAT(out("gcconv summary --format prometheus " + run["source"].text),
                Not(HasSubstr(R"(kind="full")")))
        << run["source"];
  }
  EXPECT_GT(unknown, 0);
}

TEST_F(DoubtsOfRuns, EachOutcomeOfARuleHasItsEvidence) {
  const Json diagnosis = json("gcconv diagnose whole.log --format json");
  const auto evidence_of = [&](const std::string& list, const std::string& rule) {
    const std::vector<std::string> rules = diagnosis[list].column("rule");
    return diagnosis[list].at(std::ranges::find(rules, rule) - rules.begin())["evidence"].at(0);
  };
  const Json longest = evidence_of("findings", "long-pause");
  EXPECT_EQ(longest["name"], "pause_max_ms");
  EXPECT_EQ(longest["value"].number(), 500);
  EXPECT_EQ(longest["limit"].number(), 200);
  EXPECT_EQ(evidence_of("cleared", "explicit-gc")["value"].number(), 0);
  EXPECT_THAT(out("gcconv diagnose whole.log --explain"), HasSubstr("pause_max_ms = 500 ms"));
  EXPECT_TRUE(json("tail -n 4 whole.log | gcconv diagnose --format json")["cleared"].items.empty());
}

TEST_F(DoubtsOfRuns, InAFolderEachRuntimeKeepsItsAdvice) {
  const std::string text =
      out("gcconv diagnose data/runtimes/{go,node}-forced.log "
          "data/advice/explicit-g1.{before,after}.log.gz");
  for (const char* advice : {"GOMEMLIMIT", "--expose-gc", "ExplicitGCInvokesConcurrent"})
    EXPECT_THAT(text, HasSubstr(advice));
}

TEST_F(DoubtsOfRuns, AFlagInCsvCanBePassedOnAsItIs) {
  EXPECT_EQ(out("echo $(gcconv diagnose data/advice/explicit-g1.before.log.gz --format csv "
                "--columns flags --no-header | sed -n 1p)"),
            "-XX:+ExplicitGCInvokesConcurrent\n");
}

TEST_F(DoubtsOfRuns, TimeCountsFromTheStartOfTheFirstRecord) {
  write("logcat.txt",
        "03-02 10:00:01.000  1200  1207 I app: Background concurrent copying GC freed 10(1MB) "
        "AllocSpace objects, 0(0B) LOS objects, 50% free, 4MB/8MB, paused 2ms total 300ms\n");
  EXPECT_EQ(out("gcconv convert -q --to csv --columns start_s --no-header logcat.txt"), "0.000\n");
}

// Lines are deleted from a recording. The whole one's figures lie within the bounds of what is
// left.
class HolesInRecordings : public Shell, public testing::WithParamInterface<const char*> {};

TEST_P(HolesInRecordings, LeaveEachFigureRightOrBounded) {
  out(std::string("gzip -cdf data/") + GetParam() + " > whole.log");
  const Json whole = runs("whole.log").at(0);
  // From and to, in percent of the lines.
  for (const auto& [from, to] : {std::pair(30, 40), std::pair(50, 85), std::pair(25, 75)}) {
    out(fmt::format(
        R"sh(n=$(wc -l < whole.log); sed "$((n * {} / 100)),$((n * {} / 100))d" whole.log > holes.log)sh",
        from, to));
    const Json holed = runs("holes.log").at(0);
    ASSERT_GT(holed["losses"].number(), 0);
    for (const auto& [name, truth] : whole.members) {
      const Json& seen = holed[name];
      const std::string bound = holed["bounds"].has(name) ? holed["bounds"][name].text : "exact";
      const bool is_about_input = name == "source" || name == "bounds" ||
                                  name.ends_with("losses") || name == "unrecognized_lines";
      if (is_about_input || truth.is_null() || seen.is_null() || seen.text == truth.text ||
          bound == "estimate" || whole["bounds"].has(name))
        continue;
      EXPECT_TRUE(bound != "exact" && (bound == "at_least") == (seen.number() < truth.number()))
          << name << " is " << bound << ' ' << seen << " without " << from << "% to " << to
          << "%, but " << truth;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(WithIds, HolesInRecordings,
                         testing::Values("jfr/jdk21-g1-churn.log", "jfr/jdk25-serial-pressure.log",
                                         "jfr/jdk11-cms-failure.log", "jfr/jdk17-zgc-stalls.log",
                                         "jfr/jdk25-shenandoah-generational.log",
                                         "unified/jdk21-g1-churn.plain.log",
                                         "runtimes/go-low-gogc.before.log.gz"));

}  // namespace

}  // namespace gcconv::test
