#include "model/analysis/core/time_series.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace gcconv {
namespace {

TEST(TimeSeries, APointThatComesLateKeepsItsOwnTime) {
  std::mt19937 random(19);
  Maxima series(50);
  for (int i = 0; i < 1000; ++i) {
    const auto second = static_cast<Bytes>(i + random() % 200);
    series.add({std::chrono::seconds(second), second});
  }
  ASSERT_GT(series.points().size(), 20U);
  EXPECT_TRUE(std::ranges::is_sorted(series.points(), {}, &TimedBytes::time));
  for (const TimedBytes& point : series.points())
    EXPECT_EQ(point.time, std::chrono::seconds(point.bytes));
}

}  // namespace
}  // namespace gcconv
