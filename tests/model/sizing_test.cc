// The heap and the container that are recommended for made-up services.
#include "model/analysis/liveset/sizing.h"

#include <gmock/gmock.h>

#include "model/runtimes/hotspot/samples.h"
#include "tests/support/service_story.h"

namespace gcconv::test {
namespace {

struct Sized {
  Sizing sizing;
  HeapForecast best;
  Diagnosis diagnosis;

  std::string notes() const { return testing::PrintToString(sizing.notes); }
};

Sized sized(const Service& service, Bytes limit, const std::function<void(Story&)>& more = {},
            Collector collector = hotspot::kG1) {
  Story story(collector);
  story.run.heap_max = limit;
  service.tell(story);
  if (more) more(story);
  Sized result{.diagnosis = story.end()};
  result.sizing = story.run.runtime->size_heap(story.sink, {});
  result.best = *std::ranges::find(result.sizing.heaps, true, &HeapForecast::recommended);
  return result;
}

// Its full collections are no sign of trouble under G1.
Service level_at(double mib) {
  return {.live_mib = [=](double) { return mib; },
          .cause_of_full = "Diagnostic Command",
          .dead_mib_each = 0};
}

TEST(RecommendedHeap, CoversAPeakBetweenFloors) {
  // 500 MiB come and go between two full collections.
  Service service{.live_mib = [](double t) { return t > 0.42 && t < 0.46 ? 600 : 100; },
                  .young_per_full = 19};
  for (const Name cause : {Name("Diagnostic Command"), Name("Allocation Failure")}) {
    service.cause_of_full = cause;
    const Sized result = sized(service, 2 * kGiB, {}, hotspot::kSerial);
    EXPECT_GE(result.best.heap, 2 * 600 * kMiB) << cause.view();
    EXPECT_THAT(result.notes(), testing::HasSubstr("Up to 100 MiB was live"));
  }
}

TEST(RecommendedHeap, LeavesOutWhatCollectionsForRoomShowToBeGarbage) {
  Service service{.live_mib = [](double) { return 300; },
                  .young_per_full = 19,
                  .dead_mib_each = 50,
                  .eden_mib = [](double) { return 550; }};
  EXPECT_LT(sized(service, 2 * kGiB, {}, hotspot::kSerial).best.heap, 1500 * kMiB);
  // A job that asks for a collection when it is done draws the same line.
  service.cause_of_full = "System.gc()";
  EXPECT_EQ(sized(service, 2 * kGiB, {}, hotspot::kSerial).best.heap, 2 * kGiB);
}

TEST(RecommendedHeap, HoldsAnArrayThatDiedBetweenCollections) {
  const auto with_humongous = [](Story& story) {
    story.young(1, [](Cycle& c) {
      c.heap = {.before = 400 * kMiB, .after = 20 * kMiB};
      c.spaces[hotspot::kHumongous] = {.before = 300 * kMiB, .after = 0};
    });
  };
  EXPECT_GT(sized(level_at(20), kGiB, with_humongous).best.heap, 600 * kMiB);

  // Serial shows no sign of one, so two thirds of the heap must take all that eden held.
  Service service = level_at(20);
  service.eden_mib = [](double) { return 270; };
  EXPECT_GT(sized(service, kGiB, {}, hotspot::kSerial).best.heap, (20 + 270) * kMiB * 3 / 2);
}

TEST(RecommendedHeap, DoesNotCountTheGarbageOfAFailedEvacuation) {
  const Sized result = sized(level_at(100), kGiB, [](Story& story) {
    story.young(1, [](Cycle& c) {
      c.heap.after = 900 * kMiB;
      c.failure = Failure::kEvacuation;
    });
    story.young(1, [](Cycle& c) { c.heap.after = 850 * kMiB; });
  });
  EXPECT_EQ(result.best.heap, 1536 * kMiB);
  const auto found =
      std::ranges::find(result.diagnosis.findings, RuleId::kEvacuationFailure, &Finding::rule);
  ASSERT_NE(found, result.diagnosis.findings.end());
  EXPECT_EQ(flags_text(found->advice.flags), "-Xmx1536m -XX:G1ReservePercent=25");
}

TEST(RecommendedHeap, StaysNearTheHeapThatRanAndHasALeast) {
  const Sized step = sized(level_at(2), 3 * kGiB);
  EXPECT_EQ(step.best.heap, kGiB);
  EXPECT_THAT(step.notes(), testing::HasSubstr("measure again"));
  EXPECT_EQ(sized(level_at(2), 96 * kMiB).best.heap, 64 * kMiB);
  EXPECT_EQ(sized(level_at(2), 32 * kMiB).best.heap, 32 * kMiB);
}

TEST(RecommendedHeap, IsRecommendedAgainOnceItIsUsed) {
  for (const double live_mib : {70, 300, 4000, 20'000, 40'000}) {
    const auto with_alignment = [](Story& story) { story.set("ObjectAlignmentInBytes", 16); };
    const Bytes first =
        sized(level_at(live_mib), from_mib(1.25 * live_mib), with_alignment).best.heap;
    EXPECT_GT(first, from_mib(1.9 * live_mib));
    // Floors are a little higher in a larger heap.
    EXPECT_LE(sized(level_at(1.05 * live_mib), first, with_alignment).best.heap, first) << live_mib;
  }
}

TEST(RecommendedHeap, KeepsPointersCompressedOrAllowsForWideOnes) {
  const auto best_for = [](double live_gib) {
    return sized(level_at(live_gib * 1024), 28 * kGiB).best;
  };
  EXPECT_EQ(flags_text(best_for(14.5).flags), "-Xms28g -Xmx28g -XX:G1ReservePercent=25");
  const HeapForecast padded = best_for(20);
  EXPECT_THAT(flags_text(padded.flags), testing::EndsWith("-XX:ObjectAlignmentInBytes=16"));
  EXPECT_THAT(padded.heap, testing::AllOf(testing::Gt(42 * kGiB), testing::Lt(64 * kGiB)));
  EXPECT_EQ(sized(level_at(15 * 1024), 20 * kGiB).best.heap, 31 * kGiB);

  const HeapForecast wide = sized(level_at(30.5 * 1024), 31 * kGiB).best;
  EXPECT_GT(static_cast<double>(wide.heap), 1.9 * 1.5 * 30.5 * kGiB);
  EXPECT_THAT(flags_text(wide.flags), testing::Not(testing::HasSubstr("Alignment")));
}

TEST(RecommendedHeap, LiesAboveTheFixedStartOfMarkingOnJdk8) {
  const auto live_pct_on = [](Name version) {
    const auto set_version = [&](Story& story) { story.run.runtime_version = version; };
    return percent_of(400 * kMiB, sized(level_at(400), 500 * kMiB, set_version).best.heap);
  };
  EXPECT_GT(live_pct_on("17.0.2"), 42);
  EXPECT_LT(live_pct_on("1.8.0_402"), 36);
}

TEST(RecommendedHeap, HoldsOnlyForSoLongWhileTheHeapRises) {
  EXPECT_EQ(sized(level_at(100), kGiB).sizing.warning, "");
  Service rising = level_at(0);
  rising.live_mib = [](double t) { return 100 + 200 * t; };
  EXPECT_THAT(sized(rising, kGiB).sizing.warning, testing::HasSubstr("live set was still growing"));
  rising.young_per_full = 1000;
  EXPECT_THAT(sized(rising, kGiB).sizing.warning, testing::HasSubstr("was still rising"));
}

// A sample each second, of a process with a heap of 1 GiB.
std::function<void(Story&)> with_samples(SampleKind kind, double outside_mib,
                                         double more_mib_per_s) {
  return [=](Story& story) {
    for (int second = 1; second <= 100; ++second) {
      const Bytes total = kGiB + from_mib(outside_mib + more_mib_per_s * second);
      story.now = std::chrono::seconds(second);
      story.sample(kind, static_cast<double>(total));
      if (kind->name == "resident_bytes") story.run.peak_working_set = total;
    }
  };
}

TEST(ContainerLimit, CountsNoHeapAsOutsideIt) {
  const auto resident = with_samples(hotspot::SampleName("resident_bytes"), 400, 0);
  // Under a third of the heap was in use, but all of it may have been touched.
  const Sized touched = sized(level_at(200), kGiB, resident);
  EXPECT_NEAR(static_cast<double>(touched.best.container_limit.value() - touched.best.heap),
              532.0 * kMiB, 32.0 * kMiB);
  EXPECT_EQ(touched.sizing.container_bound, Bound::kAtLeast);

  Service zgc = level_at(200);
  zgc.young_per_full = 0;
  EXPECT_FALSE(sized(zgc, kGiB, resident, hotspot::kZgc).best.container_limit);
}

TEST(ContainerLimit, SeesARiseThatHidesInUntouchedHeap) {
  const Sized result =
      sized(level_at(200), kGiB, with_samples(hotspot::SampleName("resident_bytes"), -500, 2));
  EXPECT_THAT(result.notes(), testing::HasSubstr("No container limit is safe"));
}

TEST(ContainerLimit, IsNotGivenWhileMemoryOutsideTheHeapRises) {
  const hotspot::SampleName tracked("native_committed_bytes");
  const Sized level = sized(level_at(200), kGiB, with_samples(tracked, 100, 0));
  EXPECT_TRUE(level.best.container_limit);
  EXPECT_EQ(level.sizing.container_bound, Bound::kEstimate);
  for (const SampleKind kind : {tracked, hotspot::SampleName("resident_bytes")}) {
    const Sized rising = sized(level_at(200), kGiB, with_samples(kind, 100, 2));
    EXPECT_FALSE(rising.best.container_limit);
    EXPECT_THAT(rising.notes(), testing::HasSubstr("by 2.00 MiB/s to 300 MiB"));
  }
}

}  // namespace
}  // namespace gcconv::test
