#include "model/time/dates.h"

#include <gtest/gtest.h>
#include <vector>

#include "model/records/time_text.h"
#include "model/time/durations.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

// date -u -d 2026-03-14T03:11:58Z +%s
constexpr WallTime kMoment{1773457918s};

TEST(Dates, ReadsEveryFormOfZone) {
  EXPECT_EQ(scan_date_time("2026-03-14T03:11:58Z")->time, kMoment);
  EXPECT_EQ(scan_date_time("2026-03-14T08:41:58.250+0530]")->time, kMoment + 250ms);
  EXPECT_EQ(scan_date_time("2026-03-13T22:11:58.000000001-05:00")->time, kMoment + 1ns);
  EXPECT_EQ(scan_date_time("2026-03-14T08:41:58.250+0530]")->length, 28U);
  EXPECT_EQ(scan_date_time("2026/03/14 03:11:58 |")->zone, Zone::unknown());
}

TEST(Dates, RefusesDatesThatDoNotExist) {
  for (const char* text : {"2026-02-30T03:11:58Z", "2026-03-14T24:11:58Z", "9999-03-14T03:11:58Z",
                           "2026-03-14T03:11:5", "2026-0x-14T03:11:58Z"}) {
    EXPECT_FALSE(scan_date_time(text)) << text;
  }
}

TEST(Dates, ReadsAClockThatWasNeverSet) {
  EXPECT_EQ(scan_date_time("1969-12-31T19:00:05.000-0500")->time, WallTime(5s));
  EXPECT_FALSE(scan_date_time("1926-03-14T03:11:58Z"));
}

TEST(Dates, ReadsEachLayout) {
  for (const std::string_view text :
       {"2026-03-14 03:11:58 UTC", "2026-03-14\t04:11:58+01", "14/Mar/2026:08:41:58 +0530",
        "Mar 14, 2026 @ 03:11:58.000", "Mar 13, 2026 10:11:58 PM -0500", "2026/03/14 3:11:58"}) {
    const std::optional<WrittenDate> date = scan_written_date(text);
    ASSERT_TRUE(date) << text;
    EXPECT_EQ(date->time, kMoment) << text;
    EXPECT_EQ(date->length, text.size()) << text;
  }
  EXPECT_EQ(scan_written_date("03:12")->resolution, 1min);
  EXPECT_EQ(scan_written_date("03:12:00.25")->resolution, 10ms);
  for (const char* text : {"31/Feb/2026:03:11:58", "2026-03-14 25:11", "10.0.0.1:8080", "took 3:5"})
    EXPECT_FALSE(scan_written_date(text)) << text;
}

TEST(Dates, WithoutAYearGoOnOverTheEndOfAnyMonth) {
  const auto between = [](std::initializer_list<const char*> dates) {
    YearlessClock clock;
    std::vector<Nanos> readings;
    for (const char* date : dates) readings.push_back(clock.reading_at(*scan_written_date(date)));
    return readings.back() - readings.front();
  };
  EXPECT_EQ(between({"02-28 23:59:50", "03-01 00:00:10"}), 20s);
  EXPECT_EQ(between({"02-28 23:59:50", "02-29 12:00:00", "03-01 00:00:10"}), 24h + 20s);
  EXPECT_EQ(between({"Dec 31 23:59:50", "Jan  1 00:00:10"}), 20s);
  EXPECT_EQ(between({"01-01 00:00:01", "12-31 23:59:59", "01-01 00:00:02"}), 1s);
}

TEST(Durations, HaveOneGrammar) {
  EXPECT_EQ(scan_duration("500us")->length, 500us);
  EXPECT_EQ(scan_duration("1h30m")->length, 90min);
  EXPECT_EQ(scan_duration("1.5S")->resolution, 100ms);
  for (const char* text : {"", "5", "-5s", "5 s", "5x", "s", "99999d"})
    EXPECT_FALSE(scan_duration(text)) << text;
}

TEST(Dates, WritesAsManyDecimalsAsNeeded) {
  EXPECT_EQ(time_text(kMoment), "2026-03-14T03:11:58.000Z");
  EXPECT_EQ(time_text(kMoment + 1500us), "2026-03-14T03:11:58.001500Z");
  EXPECT_EQ(time_text(kMoment - 1ns), "2026-03-14T03:11:57.999999999Z");
}

}  // namespace
}  // namespace gcconv
