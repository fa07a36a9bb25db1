// Time windows by the clock on the wall.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Windows : public Shell {
 protected:
  // A pause on each half hour, from 19:30 on 14 March to 07:30 on the next day.
  Windows() {
    out(R"(for i in $(seq 0 12); do
             date -u -d "2026-03-14 19:30:00 UTC + $i hours" \
               "+[%FT%T.000+0000][info][gc] GC($i) Pause Young (Allocation Failure) 9M->1M(40M) 2.000ms"
           done > night.log)");
  }

  std::string ids_in(const std::string& window) const {
    return out("gcconv convert --to csv --no-header --columns gc_id night.log " + window +
               " | paste -sd ' '");
  }
};

// The safepoint goes from 2 s to 4 s after the log's start.
TEST_F(Windows, ASafepointThatStraddlesAnEdgeCountsOnBothSides) {
  out(R"(printf '%s\n' '[1.000s][gc] Using Serial' \
    '[5.000s][safepoint] Safepoint "ThreadDump", Time since last: 1 ns, Reaching safepoint: 1999000000 ns, At safepoint: 1000000 ns, Total: 2000000000 ns' \
    '[9.000s][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(40M) 0.000ms' > slow.log)");
  const std::string stopped =
      "gcconv summary slow.log --format csv --no-header --columns stopped_pct ";
  EXPECT_EQ(out(stopped + "--since +1s --until +3s"), "50.0\n");
  EXPECT_EQ(out(stopped + "--since +3s --until +7s"), "25.0\n");
  EXPECT_EQ(out(stopped + "--since +2.5s --until +3.5s"), "100.0\n");
  EXPECT_THAT(out(stopped + "--every 3s"), MatchesRegex("33.3+[0-9]*\n33.3+[0-9]*\n0.0\n"));
}

TEST_F(Windows, UntilFallsAfterSince) {
  EXPECT_EQ(ids_in("--since 22:00 --until 02:00"), "3 4 5 6\n");
  expect_error("gcconv summary night.log --since 06:00 --until 22:00", "on more than one day");
  out("sed -i 1,3d night.log");
  EXPECT_EQ(ids_in("--since 06:00 --until 22:00"), "11 12\n");
}

TEST_F(Windows, AnInvertedWindowIsRefused) {
  expect_error("gcconv summary night.log --since 2026-03-15T02:00Z --until 2026-03-14T22:00Z",
               "--until");
  expect_error("gcconv summary night.log --since +2h --until +1h", "--until");
}

TEST_F(Windows, TimesOfAccessLogsAndTheEpoch) {
  EXPECT_EQ(ids_in("--since '15/Mar/2026:07:00:00 +0100'"), "11 12\n");
  EXPECT_EQ(ids_in("--since $(date -u -d '2026-03-15 06:00' +%s)"), "11 12\n");
}

TEST_F(Windows, SyslogHasALeapDay) {
  out(R"(i=0; for day in 'Feb 28' 'Feb 29' 'Mar  1'; do
           echo "$day 12:00:00 h java[1]: GC($((i++))) Pause Young (Allocation Failure) 9M->1M(40M) 0.000ms"
         done > syslog)");
  EXPECT_EQ(std::stod(runs("--strict syslog").at(0)["duration_s"].text), 2 * 86400);
}

}  // namespace
}  // namespace gcconv::test
