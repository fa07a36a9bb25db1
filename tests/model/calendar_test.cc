#include "model/records/calendar.h"

#include <gtest/gtest.h>

namespace gcconv {
namespace {

using namespace std::chrono_literals;

// date -u -d 2026-03-14T03:11:58Z +%s
constexpr WallTime kMoment{1773457918s};

TEST(Calendar, ReadsEveryFormOfZone) {
  EXPECT_EQ(scan_date_time("2026-03-14T03:11:58Z")->time, kMoment);
  EXPECT_EQ(scan_date_time("2026-03-14T08:41:58.250+0530]")->time, kMoment + 250ms);
  EXPECT_EQ(scan_date_time("2026-03-13T22:11:58.000000001-05:00")->time, kMoment + 1ns);
  EXPECT_EQ(scan_date_time("2026-03-14T08:41:58.250+0530]")->length, 28U);
  EXPECT_EQ(scan_date_time("2026/03/14 03:11:58 |")->zone, std::nullopt);
}

TEST(Calendar, RefusesDatesThatDoNotExist) {
  for (const char* text : {"2026-02-30T03:11:58Z", "2026-03-14T24:11:58Z", "9999-03-14T03:11:58Z",
                           "2026-03-14T03:11:5", "2026-0x-14T03:11:58Z"}) {
    EXPECT_FALSE(scan_date_time(text)) << text;
  }
}

TEST(Calendar, WritesAsManyDecimalsAsNeeded) {
  EXPECT_EQ(time_text(kMoment), "2026-03-14T03:11:58.000Z");
  EXPECT_EQ(time_text(kMoment + 1500us), "2026-03-14T03:11:58.001500Z");
  EXPECT_EQ(time_text(kMoment - 1ns), "2026-03-14T03:11:57.999999999Z");
}

}  // namespace
}  // namespace gcconv
