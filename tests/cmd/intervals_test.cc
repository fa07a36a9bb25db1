// `summary --every`.
#include <cmath>
#include <map>

#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Intervals : public Shell {
 protected:
  std::string rows(const std::string& columns, const std::string& arguments) const {
    return out("gcconv summary -q --format csv --no-header --columns " + columns + " " + arguments);
  }
};

constexpr std::string_view kThreeMinutes =
    "[2026-03-14T03:11:30.000+0530][0.100s][info][gc] Using Serial\n"
    "[2026-03-14T03:11:40.000+0530][10.100s][info][gc] GC(0) Pause Young (Allocation Failure) "
    "9M->1M(40M) 300.000ms\n"
    "[2026-03-14T03:12:06.000+0530][36.100s][info][gc] GC(1) Pause Full (System.gc()) "
    "9M->1M(40M) 9000.000ms\n"
    "[2026-03-14T03:14:15.000+0530][165.100s][info][gc] GC(2) Pause Young (Allocation Failure) "
    "9M->1M(40M) 150.000ms\n";

// The full pause has 3 s before the minute, and 6 s after it.
TEST_F(Intervals, SitOnTheClockAndShareAPauseThatStraddlesThem) {
  write("gc.log", kThreeMinutes);
  EXPECT_EQ(rows("start_time,duration_s,pauses,pause_total_ms,throughput_pct", "--every 1m gc.log"),
            "2026-03-13T21:41:30.000Z,30.000,2,9300.000,89.0\n"
            "2026-03-13T21:42:00.000Z,60.000,0,0.000,90.0\n"
            "2026-03-13T21:43:00.000Z,60.000,0,0.000,100.0\n"
            "2026-03-13T21:44:00.000Z,15.000,1,150.000,99.0\n");
}

TEST_F(Intervals, BeginOnTheHoursOfTheLogsOwnZone) {
  write("gc.log", kThreeMinutes);
  out("sed -i 's/T03:14:15/T04:00:30/; s/165.100s/2940.100s/' gc.log");
  EXPECT_EQ(rows("start_time", "--every 1h gc.log"),
            "2026-03-13T21:41:30.000Z\n2026-03-13T22:30:00.000Z\n");
}

TEST_F(Intervals, CountFromTheStartOfALogWithoutDates) {
  write("gc.log", kThreeMinutes);
  out("sed -i 's/^[^]]*]//' gc.log");
  EXPECT_EQ(rows("start_time,start_s,pauses", "--every 1m gc.log"),
            ",0.100,2\n,60.100,0\n,120.100,1\n");
  out("sed -i 's/^[^]]*]//' gc.log");
  EXPECT_EQ(rows("pauses", "--every 1m gc.log"), "3\n");
  EXPECT_THAT(sh("gcconv summary --every 1m gc.log").err, HasSubstr("no timestamps"));
}

// A pause of 1 ms ends each second, and the lines get their dates a hundred at a time.
TEST_F(Intervals, FollowTheUptimesWhereAShipperDatedLinesInBatches) {
  out(std::string(kWaitForRows) + R"sh(for i in $(seq 0 299); do
    echo "$(date -u -d @$((1773457200 + i / 100 * 100)) +%FT%T.001Z) $(pause $((i + 1)))"; done > gc.log)sh");
  EXPECT_EQ(rows("start_time,duration_s,pauses", "--every 1m gc.log"),
            "2026-03-14T03:00:00.000Z,60.000,60\n2026-03-14T03:01:00.000Z,60.000,60\n"
            "2026-03-14T03:02:00.000Z,60.000,60\n2026-03-14T03:03:00.000Z,60.000,60\n"
            "2026-03-14T03:04:00.000Z,59.001,60\n");
}

TEST_F(Intervals, HaveTheLogsDatesAfterTheMachineSlept) {
  write("gc.log", kThreeMinutes);
  out("sed -i 's/T03:14:15/T08:14:15/' gc.log");
  EXPECT_EQ(rows("start_time,duration_s", "--every 1m gc.log"),
            "2026-03-13T21:41:30.000Z,30.000\n2026-03-13T21:42:00.000Z,60.000\n"
            "2026-03-13T21:43:00.000Z,60.000\n2026-03-14T02:44:00.000Z,15.000\n");
}

TEST_F(Intervals, TakeRecordsFromBeforeTheFirstDate) {
  write("gc.log",
        "Total time for which application threads were stopped: 0.0002000 seconds\n"
        "2026-03-14T03:00:30.000+0000: 4.000: [GC 9000K->1000K(40000K), 0.0100000 secs]\n"
        "2026-03-14T03:01:30.000+0000: 64.000: [GC 9000K->1000K(40000K), 0.0200000 secs]\n");
  EXPECT_EQ(rows("start_time,pause_total_ms,safepoints", "--every 1m gc.log"),
            "2026-03-14T03:00:30.000Z,10.000,1\n2026-03-14T03:01:00.000Z,20.000,0\n");
}

TEST_F(Intervals, AreNoFinerThanTheRowsOfJstat) {
  write("jstat.txt",
        "Timestamp S0 S1 E O M CCS YGC YGCT FGC FGCT GCT\n"
        " 0.0 0.00 0.00 6.00 10.00 17.86 20.05 0 0.000 0 0.000 0.000\n"
        " 8.0 0.00 0.00 6.00 10.00 17.86 20.05 3 0.800 0 0.000 0.800\n"
        " 16.0 0.00 0.00 6.00 10.00 17.86 20.05 7 2.400 0 0.000 2.400\n");
  const std::string columns = "duration_s,cycles_young,throughput_pct";
  EXPECT_EQ(rows(columns, "--every 3s jstat.txt"), "8.000,3,90.0\n8.000,4,80.0\n");
  EXPECT_EQ(rows(columns, "--every 10s jstat.txt"), "16.000,7,85.0\n");
}

TEST_F(Intervals, AreUnknownInAGap) {
  out(std::string(kWaitForRows) + R"(
    { pause 1; pause 2; } > gc.log.0
    { pause 50; pause 51; } > gc.log)");
  EXPECT_EQ(rows("pauses,cycles,duration_s", "--every 20s gc.log gc.log.0"),
            "2,2,1.001\n,,0.000\n2,2,1.000\n");
}

TEST_F(Intervals, AreTheWindowsOfSinceAndUntil) {
  const std::string columns =
      "pauses,cycles,cycles_old,pause_p99_ms,throughput_pct,allocated_bytes";
  const std::string log = " data/service/g1-leak.log.gz";
  EXPECT_THAT(rows(columns, "--every 10s" + log),
              HasSubstr('\n' + rows(columns, "--since 14:49:40 --until 14:49:50" + log)));
  EXPECT_EQ(rows("duration_s", "--every 10s --since 14:49:45 --until 14:50:02" + log),
            "5.000\n10.000\n2.000\n");
}

TEST_F(Intervals, AreATableWithAPlotForPeople) {
  write("gc.log", kThreeMinutes);
  const std::string text = out("gcconv summary --every 1m gc.log | tr -s ' '");
  EXPECT_THAT(text, HasSubstr("Times are +0530"));
  EXPECT_THAT(text,
              HasSubstr("03:11:30 2 1 9.00 s 9.30 s 1.00 MiB 580 KiB/s 11.0% ████████████████\n"));
  EXPECT_THAT(text, HasSubstr("03:13:00 0 0 0 ms 0 ms - - 0%\n"));
}

TEST_F(Intervals, RefuseWhatMakesNoSense) {
  const std::string summary = "gcconv summary data/scenarios/healthy.log ";
  expect_error(summary + "--every 0s", "from 100ms");
  expect_error(summary + "--follow", "--every");
  expect_error(summary + "--every 1m --format prometheus", "openmetrics");
  expect_error(summary + "--every 1m --follow --sort pauses", "--sort");
  expect_error(
      std::string(kWaitForRows) + "{ pause 1; pause 90000000; } | gcconv summary --every 1s",
      "limit of 1000000 intervals");
}

TEST_F(Intervals, HaveARowAsEachEndsInALiveLogThoughItIsQuiet) {
  out(std::string(kWaitForRows) + R"(
    pause 1 > gc.log
    gcconv summary --follow --every 200ms --format csv --no-header --columns pauses gc.log > rows &
    trap 'kill $! 2>/dev/null || :' EXIT
    rows 3; mv gc.log gc.log.0; pause 2 > gc.log
    timeout 20 bash -c 'until [ $(grep -c 1 rows) = 2 ]; do sleep 0.02; done'
    kill $!; wait $!)");
  EXPECT_THAT(out("cat rows"), MatchesRegex("1\n(0\n)+1\n(0\n)*"));
}

// More intervals than may wait for the run's end.
TEST_F(Intervals, LoseNothingOfALongRun) {
  out(std::string(kWaitForRows) + "for i in $(seq 2500); do pause $i; done > gc.log");
  EXPECT_EQ(
      out("gcconv summary --every 1s --format csv --no-header --columns pauses,cycles gc.log | "
          "uniq -c | tr -s ' '"),
      " 2500 1,1\n");
}

class IntervalsOfRecordings : public Shell, public WithParamInterface<std::string> {};

TEST_P(IntervalsOfRecordings, AddUpToTheirRuns) {
  const std::vector<std::string> sums{"duration_s",      "cycles",         "cycles_old",
                                      "pauses",          "pause_total_ms", "safepoints",
                                      "allocated_bytes", "gc_cpu_ms",      "unrecognized_lines"};
  std::string arguments = "-q --columns source,run";
  for (const std::string& name : sums) arguments += "," + name;
  for (const std::string& path : recordings_in(GetParam())) arguments += " " + path;

  std::map<std::string, double> totals;
  const auto key = [](const Json& row, const std::string& name) {
    return row["source"].text + " " + row["run"].text + " " + name;
  };
  for (const Json intervals = runs(arguments + " --every 700ms");
       const Json& row : intervals.items) {
    for (const std::string& name : sums) {
      if (!row[name].is_null()) totals[key(row, name)] += row[name].number();
    }
  }
  for (const Json whole = runs(arguments); const Json& run : whole.items) {
    for (const std::string& name : sums) {
      if (run[name].is_null()) continue;
      EXPECT_NEAR(totals[key(run, name)], run[name].number(), 1e-6) << key(run, name);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Folders, IntervalsOfRecordings, ValuesIn(recording_folders()),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace gcconv::test
