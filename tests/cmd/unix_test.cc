// Usage, exit codes, pipes, signals, and input past the stated limits.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;
using Unix = Shell;

TEST_F(Unix, RefusesBadUsageAndSaysWhatWouldDo) {
  expect_error("gcconv", "gcconv summary gc.log");
  expect_error("gcconv sumary", "did you mean summary?");
  expect_error("gcconv summary --form json x", "did you mean --format?");
  expect_error("gcconv summary --format xml x", "--format takes text, json");
  expect_error("gcconv summary -j 0 x", "whole number from 1");
  expect_error("gcconv convert x", "needs --to");
  expect_error("gcconv convert --to csv --table all x", "needs --to jsonl");
  expect_error("gcconv convert --to csv --columns durration_ms x", "did you mean duration_ms?");
  EXPECT_EQ(sh("gcconv summary --format json --limit x y").out, "");
}

TEST_F(Unix, TakesOptionsAfterInputsAndNamesAfterTwoDashes) {
  EXPECT_EQ(out("cp data/scenarios/healthy.log ./-x; gcconv summary data/scenarios/healthy.log "
                "--format=tsv --columns pauses --no-header -- -x"),
            "28\n28\n");
}

TEST_F(Unix, HasHelpWithExamplesAndAManualForEveryCommand) {
  const std::string overview = out("gcconv --help");
  const std::string manual = out("gcconv generate --for man");
  for (const std::string command : {"summary", "convert", "top", "diagnose", "check", "compare",
                                    "iterations", "report", "metrics"}) {
    EXPECT_THAT(overview, HasSubstr("  " + command));
    EXPECT_THAT(manual, HasSubstr(".SS " + command));
    EXPECT_THAT(out("gcconv " + command + " --help"),
                ContainsRegex("Examples:.*gcconv " + command));
  }
  EXPECT_THAT(out("gcconv --version"), MatchesRegex("gcconv [0-9.]+\n"));
}

TEST_F(Unix, CompletesInBash) {
  const std::string complete =
      R"(source <(gcconv generate --for bash); try() { COMP_WORDS=(gcconv "$@"); COMP_CWORD=$#; _gcconv; echo "${COMPREPLY[*]}"; }; )";
  EXPECT_EQ(out(complete + "try su; try convert --to ch; try top --sp"),
            "summary\nchrome-trace\n--spike\n");
}

TEST_F(Unix, EndsQuietlyOnAClosedPipe) {
  const Finished finished =
      sh("set -o pipefail; gcconv convert --to chrome-trace data/scenarios/zgc-stalls.log.gz | "
         "head -c 1");
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.err, "");
}

TEST_F(Unix, ReportsAFullDisk) {
  expect_error("gcconv summary data/scenarios/healthy.log > /dev/full", "No space left");
  expect_error(
      "echo old > out; ulimit -f 1; gcconv convert --to csv data/scenarios/healthy.log -o out",
      "cannot write to out");
  EXPECT_EQ(out("cat out; ls -A"), "old\ndata\nout\n");
}

TEST_F(Unix, NeverOverwritesAnInput) {
  out("mkdir logs; cp data/scenarios/healthy.log logs/gc.log; ln -s logs/gc.log link");
  for (const std::string arguments :
       {"logs/gc.log -o logs/gc.log", "logs -o link", "-o logs/gc.log < link"}) {
    expect_error("gcconv summary " + arguments, "would overwrite the input");
  }
  out("cmp logs/gc.log data/scenarios/healthy.log");
}

TEST_F(Unix, KeepsTheOldOutputWhenNothingWasRead) {
  expect_error("echo old > out; gcconv summary --format json missing.log -o out", "missing.log");
  EXPECT_EQ(out("cat out"), "old\n");
  EXPECT_EQ(out("gcconv summary --format csv --columns pauses data/scenarios/healthy.log -o out; "
                "cat out"),
            "pauses\n28\n");
}

TEST_F(Unix, KeepsTheOldOutputWhenEveryRunWasRefused) {
  out(std::string(kWaitForRows) + R"({ pause 1; pause 90000000; } > long.log
    printf 'time,duration_ms\n2026-03-14T03:00:00.123Z,5\n' > requests.csv)");
  for (const std::string command :
       {"summary --every 1s", "summary --every 1s --format json", "convert --to openmetrics",
        "convert --to pprof", "allocations", "iterations", "report --from requests.csv"}) {
    EXPECT_EQ(sh("echo old > out; gcconv " + command + " long.log -o out; echo $?; cat out").out,
              "2\nold\n")
        << command;
  }
}

TEST_F(Unix, NeverOverwritesItsListOfInputs) {
  expect_error("echo data/scenarios/healthy.log > list; gcconv summary --files-from list -o list",
               "would overwrite");
}

TEST_F(Unix, LeavesNoHalfFileWhenInterrupted) {
  const Finished finished = sh(R"(mkfifo pipe; gcconv convert --to csv -o out < pipe & exec 3> pipe
    zcat data/scenarios/zgc-stalls.log.gz >&3; kill $!; wait $!; echo $?; ls -A)");
  EXPECT_EQ(finished.out, "143\ndata\npipe\n");
}

TEST_F(Unix, WarnsOfDamageWithItsLineUnlessQuietOrStrict) {
  write("gc.log",
        "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(40M) 1.000ms\n"
        "[2.000s][info][gc] GC(1) Pause Young (Allocation Fai#### 1.0\n");
  const Finished finished =
      sh("gcconv summary --format csv --columns pauses,unrecognized_lines --no-header gc.log");
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.out, "1,1\n");
  EXPECT_THAT(finished.err, StartsWith("gcconv: gc.log:2: "));
  EXPECT_EQ(sh("gcconv summary -q gc.log").err, "");
  expect_error("gcconv summary -q --strict gc.log", "gc.log:2");
}

class Limits : public Shell {
 protected:
  // Sanitizers reserve more address space than any cap allows.
  static std::string capped(const std::string& arguments) {
#ifdef GCCONV_SANITIZED
    return "gcconv " + arguments;
#else
    return "(ulimit -v 400000 -t 30; gcconv " + arguments + ")";
#endif
  }
};

TEST_F(Limits, TwoGigabytesWithNoNewline) {
  expect_error("head -c 2000000000 /dev/zero | tr '\\0' x | " + capped("summary"),
               "line 1 is longer than the limit of 16 MiB");
}

TEST_F(Limits, AHeaderThatClaimsATerabyte) {
  out(R"(cp data/jfr/jdk21-g1-churn.jfr big.jfr; printf '\0\0\1\0\0\0\0\0' | dd of=big.jfr bs=1 seek=8 conv=notrunc)");
  expect_error(capped("summary big.jfr"), "limit");
}

TEST_F(Limits, AMillionCyclesThatNeverEnd) {
  EXPECT_EQ(
      out(R"(seq 1000000 | awk 'NR == 1 { print "[0.001s][info][gc] Using G1" } { print "[" $1 ".000s][info][gc] GC(" $1 ") Concurrent Mark Cycle" }' | )" +
          capped("summary --format csv --no-header --columns cycles,cycles_unfinished")),
      "0,1000000\n");
}

TEST_F(Limits, ArchivesInsideArchives) {
  out("cp data/scenarios/healthy.log 0; for i in 1 2 3 4 5; do tar czf $i $((i - 1)); done");
  EXPECT_EQ(runs("4").at(0)["source"], "4/3/2/1/0");
  expect_error(capped("summary 5"), "nested more than 4 deep");
  expect_error("gzip < 0 | gzip | gzip | gzip | gzip | gzip | " + capped("summary"),
               "compressed more than 5 times");
}

TEST_F(Limits, EndlessNamesAndProcesses) {
  const auto each_of_20000 = [](const std::string& line) {
    return "seq 20000 | awk '{ print \"" + line + " 9M->1M(40M) 1.000ms\" }' | ";
  };
  expect_error(
      each_of_20000(R"([1.000s] GC(" $1 ") Pause Young (cause " $1 "))") + capped("summary"),
      "distinct names");
  expect_error(
      each_of_20000(R"([pod/" $1 "/app] [1.000s] GC(0) Pause Young (Allocation Failure))") +
          "gcconv convert --to csv",
      "limit of 10000 pods");
}

TEST_F(Limits, AbsurdNumbersNeverBecomePlausible) {
  write(
      "gc.log",
      "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(40M) 1.000ms\n"
      "[2.000s][info][gc] GC(1) Pause Young (Allocation Failure) 17592186044425M->1M(40M) 1.000ms\n"
      "[3.000s][info][gc] GC(2) Pause Young (Allocation Failure) 9M->1M(40M) "
      "18446744073710.551ms\n");
  const Json run = runs("gc.log").at(0);
  EXPECT_EQ(run["unrecognized_lines"], "2");
  EXPECT_EQ(run["pause_total_ms"].number(), 1);

  out(R"(seq 40 | awk '{ print "[" $1 ".000s] GC(" $1 ") Pause Full (Ergonomics) 9M->1M(40M) 600000000000.000ms" }' > long.log)");
  EXPECT_TRUE(runs("long.log").at(0)["pause_total_ms"].is_null());
}

}  // namespace
}  // namespace gcconv::test
