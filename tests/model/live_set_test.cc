// Live sets that are known because the runs are made up from them.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "model/analysis/core/heap_flow.h"
#include "model/analysis/liveset/live_set.h"
#include "tests/support/story.h"

namespace gcconv::test {
namespace {

using testing::HasSubstr;
using LiveMib = std::function<double(double seconds)>;

Bytes from_mib(double mib) { return std::llround(mib * kMiB); }

// A full collection every 4 s, each off by up to 1%. `load` scales the allocation.
LiveTrend trend_of(const LiveMib& live, const LiveMib& load = [](double) { return 1; }) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Story story(hotspot::kParallel);
  for (int round = 0; round < 24; ++round) {
    story.young(3, [&](Cycle& c) { c.allocated = from_mib(100 * load(to_seconds(story.now))); });
    story.full(1, [&](Cycle& c) {
      c.allocated = from_mib(100 * load(to_seconds(story.now)));
      c.heap.after = from_mib(live(to_seconds(story.now)) *
                              (0.99 + static_cast<double>(random() % 21) / 1000));
    });
  }
  story.end();
  return story.sink.get<LiveSet>().trend().value();
}

TEST(LiveSet, TellsLeaksFromCachesStepsAndWaves) {
  const auto wave = [](double s) {
    return 1 + 0.5 * std::sin(2 * std::numbers::pi * (s - 85) / 60);
  };
  EXPECT_EQ(trend_of([](double) { return 200; }).course, LiveCourse::kSound);
  EXPECT_EQ(trend_of([](double s) { return 100 + 3 * std::min(s, 60.0); }).course,
            LiveCourse::kSound);
  EXPECT_EQ(trend_of([](double s) { return s < 55 ? 200 : 300; }).course, LiveCourse::kSound);
  // The run ends while the load is still rising.
  EXPECT_EQ(trend_of([&](double s) { return 100 + 100 * wave(s - 2); }, wave).course,
            LiveCourse::kSound);

  const LiveTrend leak = trend_of([](double s) { return 200 + s; });
  EXPECT_EQ(leak.course, LiveCourse::kLeak);
  EXPECT_NEAR(leak.bytes_per_second.value(), 1.0 * kMiB, 0.05 * kMiB);
  EXPECT_NEAR(static_cast<double>(leak.last.bytes), 300.0 * kMiB, 3.0 * kMiB);
  EXPECT_EQ(trend_of([](double s) { return 200 + 2 * std::max(s - 60, 0.0); }).course,
            LiveCourse::kLeak);
  EXPECT_EQ(trend_of([](double s) { return 50 + 6 * std::min(s, 40.0) + s; }).course,
            LiveCourse::kLeak);
}

TEST(LiveSet, ARiseThatEndsAtTheLimitIsALeak) {
  EXPECT_EQ(trend_of([](double s) { return std::min(300 + 20 * s, 950.0); }).course,
            LiveCourse::kFilledHeap);
  EXPECT_EQ(trend_of([](double s) { return std::min(300 + 20 * s, 700.0); }).course,
            LiveCourse::kSound);
  EXPECT_EQ(trend_of([](double) { return 950; }).course, LiveCourse::kSound);
}

// 300 MiB are live, each young collection adds 10 MiB that soon die, and G1 leaves 40 MiB of
// garbage.
TEST(LiveSet, TakesWhatArrivedDuringAMarkingOffItsFloor) {
  Story story(hotspot::kG1);
  Bytes heap = 340 * kMiB;
  const auto collect = [&](CycleKind kind, Bytes freed) {
    story.collect(1, kind, "G1 Evacuation Pause", [&](Cycle& c) {
      c.allocated = 100 * kMiB;
      c.heap = {
          .before = heap + 100 * kMiB, .after = heap + 10 * kMiB - freed, .committed = 1000 * kMiB};
      heap = *c.heap.after;
    });
  };
  for (int round = 0; round < 7; ++round) {
    for (int i = 0; i < 6; ++i) collect(CycleKind::kYoung, 0);
    const Bytes garbage = heap - 340 * kMiB;
    const Stamp start{.elapsed = story.now + 1ms};
    for (int i = 0; i < 4; ++i) collect(CycleKind::kYoung, 0);
    story.collect(1, CycleKind::kOld, "", [&](Cycle& c) { c.start = start; });
    collect(CycleKind::kYoung, 0);
    collect(CycleKind::kMixed, garbage);
  }
  story.end();
  const LiveTrend trend = story.sink.get<LiveSet>().trend().value();
  EXPECT_EQ(trend.course, LiveCourse::kSound);
  EXPECT_NEAR(static_cast<double>(trend.last.bytes), 300.0 * kMiB, 1.0 * kMiB);
}

TEST(LiveSet, WithoutAFloorOnlyALevelHeapDecides) {
  const auto is_undecided = [](Bytes growth) {
    Story story(hotspot::kG1);
    story.young(99, [&](Cycle& c) { c.heap.after = 200 * kMiB + story.now / 1s * growth; });
    return std::ranges::count(story.end().undecided, RuleId::kMemoryLeak, &Undecided::rule) == 1;
  };
  EXPECT_FALSE(is_undecided(0));
  EXPECT_TRUE(is_undecided(kMiB));
}

TEST(LiveSet, ALeakIsAsSevereAsItsConsequence) {
  const auto leak_in = [](Bytes limit) {
    Story story(hotspot::kSerial);
    story.run.heap_max = limit;
    story.full(99, [&](Cycle& c) { c.heap.after = (100 + story.now / 1s) * kMiB; });
    const std::vector<Finding> findings = story.end().findings;
    return *std::ranges::find(findings, RuleId::kMemoryLeak, &Finding::rule);
  };
  EXPECT_EQ(leak_in(1000 * kMiB).severity, Severity::kCritical);
  EXPECT_THAT(leak_in(1000 * kMiB).message, HasSubstr("at about 900 s of uptime (from 620 s"));
  EXPECT_EQ(leak_in(3 * kGiB).severity, Severity::kWarning);
  EXPECT_THAT(leak_in(3 * kGiB).message, HasSubstr("too far off to predict"));
  EXPECT_EQ(leak_in(8 * kGiB).severity, Severity::kNote);
}

TEST(Promotion, OfAMixedPauseFollowsTheYoungOnesBeforeIt) {
  PromotionEstimator estimator;
  Cycle mixed{.kind = CycleKind::kMixed, .complete = true, .allocated = 50 * kMiB};
  estimator.complete(mixed);
  EXPECT_FALSE(mixed.promoted);
  Cycle young{.complete = true, .allocated = 100 * kMiB, .promoted = 25 * kMiB};
  estimator.complete(young);
  estimator.complete(mixed);
  EXPECT_EQ(mixed.promoted, 50 * kMiB / 4);
}

}  // namespace
}  // namespace gcconv::test
