#include "model/analysis/pauses/shared_stops.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace gcconv {
namespace {

using namespace std::chrono_literals;

// An hour each, with stops of 30 to 200 ms at random times.
std::vector<RunWithStops> unrelated_runs(std::mt19937& random, int runs, int stops) {
  std::vector<RunWithStops> fleet(runs, {.life = {WallTime(), WallTime(1h)}});
  for (RunWithStops& run : fleet) {
    for (int i = 0; i < stops; ++i) {
      const WallTime start(random() % 3'600'000 * 1ms);
      run.stops.push_back({start, start + 30ms + random() % 170 * 1ms});
    }
    std::ranges::sort(run.stops, {}, &WallSpan::start);
  }
  return fleet;
}

TEST(SharedStops, UnrelatedRunsSeldomSeemToStopTogether) {
  std::mt19937 random(19);
  int alarms = 0;
  for (int fleet = 0; fleet < 200; ++fleet) {
    const int runs = 2 + fleet % 20;
    alarms += find_shared_stops(unrelated_runs(random, runs, 3 + fleet)).empty() ? 0 : 1;
  }
  // Two of the three lengths that it tries apply here, each with one chance in a hundred.
  EXPECT_LE(alarms, 8);
}

TEST(SharedStops, AHostThatFreezesStandsOutAmongFrequentStops) {
  std::mt19937 random(19);
  std::vector<RunWithStops> fleet = unrelated_runs(random, 12, 1500);
  for (const int run : {2, 5, 7}) {
    const WallTime start(30min + run * 10ms);
    std::vector<WallSpan>& stops = fleet[run].stops;
    stops.insert(std::ranges::upper_bound(stops, start, {}, &WallSpan::start), {start, start + 2s});
  }
  const std::vector<SharedStop> found = find_shared_stops(fleet);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_THAT(found[0].runs, testing::ElementsAre(2, 5, 7));
  EXPECT_EQ(found[0].running, 12);
  EXPECT_EQ(found[0].span.start, WallTime(30min + 20ms));
}

}  // namespace
}  // namespace gcconv
