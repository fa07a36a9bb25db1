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
