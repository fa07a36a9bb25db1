#include "model/analysis/core/pause_log.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace gcconv {
namespace {

TEST(PauseLog, BusiestWindowEqualsBruteForce) {
  std::mt19937 random(6);
  for (int trial = 0; trial < 300; ++trial) {
    PauseLog log;
    std::vector<int> paused;  // one entry for each nanosecond
    for (auto pauses = random() % 12; pauses > 0; --pauses) {
      paused.resize(paused.size() + random() % 30);
      const std::size_t length = random() % 25;
      log.add({.elapsed = Nanos(paused.size())}, Nanos(length));
      paused.resize(paused.size() + length, 1);
    }
    paused.resize(paused.size() + 1 + random() % 30);
    if (trial % 2 == 0) log.percentiles();

    const auto window = static_cast<std::ptrdiff_t>(1 + random() % paused.size());
    int most = 0;
    for (auto from = paused.begin(); paused.end() - from >= window; ++from) {
      most = std::max(most, std::accumulate(from, from + window, 0));
    }
    EXPECT_EQ(log.busiest(Nanos(window))->paused.count(), most) << "trial " << trial;
  }
}

TEST(PauseLog, PercentilesAreTheLeastValuesThatCoverTheirShare) {
  std::mt19937 random(7);
  for (const int count : {1, 2, 9, 10, 11, 100, 101, 1000, 1001, 2500}) {
    std::vector<int> lengths(count);
    std::iota(lengths.begin(), lengths.end(), 1);
    std::ranges::shuffle(lengths, random);
    PauseLog log;
    for (const int length : lengths) log.add({}, Nanos(length));
    const Percentiles found = log.percentiles();
    for (const auto& [per_mille, value] :
         {std::pair(500, found.p50), {900, found.p90}, {990, found.p99}, {999, found.p999}}) {
      const Count length = std::get<Millis>(value.value).span.count();
      EXPECT_GE(length * 1000, per_mille * count);
      EXPECT_LT((length - 1) * 1000, per_mille * count);
    }
  }
}

TEST(PauseLog, HasNoWindowsWithoutAnOrderInTime) {
  PauseLog untimed;
  untimed.add({}, Nanos(1));
  EXPECT_FALSE(untimed.busiest(Nanos(5)));

  PauseLog backwards;
  backwards.add({.elapsed = std::chrono::minutes(5)}, Nanos(1));
  backwards.add({.elapsed = std::chrono::minutes(1)}, Nanos(1));
  EXPECT_FALSE(backwards.busiest(Nanos(5)));
}

}  // namespace
}  // namespace gcconv
