// Live sets that are known because the runs are made up from them.
#include <gmock/gmock.h>

#include <numbers>

#include "model/analysis/core/heap_flow.h"
#include "model/analysis/liveset/live_set.h"
#include "model/rules/leak_rules.h"
#include "tests/support/service_story.h"

namespace gcconv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Verdict {
  LiveTrend trend;
  std::optional<Finding> leak;
  std::optional<Finding> rising_heap;
  bool is_cleared = false;
};

Verdict verdict_on(Story& story) {
  const Diagnosis diagnosis = story.end();
  Verdict verdict{story.sink.get<LiveSet>().trend()};
  for (const Finding& finding : diagnosis.findings) {
    if (finding.rule == RuleId::kMemoryLeak) verdict.leak = finding;
    if (finding.rule == RuleId::kRisingHeap) verdict.rising_heap = finding;
  }
  verdict.is_cleared =
      std::ranges::count(diagnosis.cleared, RuleId::kMemoryLeak, &Cleared::rule) > 0;
  return verdict;
}

Verdict verdict_on(const Service& service, Bytes limit = 1000 * kMiB) {
  Story story(hotspot::kSerial);
  story.run.heap_max = limit;
  service.tell(story);
  return verdict_on(story);
}

double wave_at(double cycles) { return (1 - std::cos(2 * std::numbers::pi * cycles)) / 2; }

TEST(LiveSet, TellsLeaksFromCachesStepsAndWaves) {
  const auto course = [](const std::function<double(double)>& live) {
    return verdict_on({.live_mib = live, .noise = 0.02}).trend.course;
  };
  EXPECT_EQ(course([](double) { return 200; }), LiveCourse::kSound);
  EXPECT_EQ(course([](double t) { return 100 + 300 * std::min(t, 0.6); }), LiveCourse::kSound);
  EXPECT_EQ(course([](double t) { return t < 0.55 ? 200 : 300; }), LiveCourse::kSound);
  // The run ends while the wave is rising.
  EXPECT_EQ(course([](double t) { return 200 + 100 * wave_at(3.3 * t); }), LiveCourse::kSound);

  EXPECT_EQ(course([](double t) { return 200 + 100 * t; }), LiveCourse::kLeak);
  EXPECT_EQ(course([](double t) { return 200 + 200 * std::max(t - 0.6, 0.0); }), LiveCourse::kLeak);
  EXPECT_EQ(course([](double t) { return 50 + 600 * std::min(t, 0.4) + 100 * t; }),
            LiveCourse::kLeak);
}

TEST(LiveSet, ALeakHasItsSlopeAndSizesThatWereSeen) {
  const Verdict late = verdict_on({[](double t) { return 200 + 200 * std::max(t - 0.6, 0.0); }});
  EXPECT_NEAR(late.trend.growth.value().bytes_per_second, 2.0 * kMiB, 0.01 * kMiB);
  EXPECT_THAT(late.leak.value().message, HasSubstr("from 200 MiB to 280 MiB in 40.0 s"));
}

TEST(LiveSet, IsNotCarriedOnPastTheLastFloor) {
  // Loading ends with the last full collection, at three quarters of the run.
  const Verdict loaded = verdict_on({.live_mib = [](double t) { return 800 * std::min(t, 0.75); },
                                     .collections = 199,
                                     .young_per_full = 49,
                                     .dead_mib_each = 0});
  EXPECT_EQ(loaded.trend.size.value().bytes, 600 * kMiB);
  EXPECT_TRUE(loaded.is_cleared);
  // The last floor is old, and what was live then may have died since.
  const LiveSize drained = verdict_on({.live_mib = [](double t) { return t < 0.6 ? 600 : 100; },
                                       .young_per_full = 100,
                                       .dead_mib_each = 0.1})
                               .trend.size.value();
  EXPECT_TRUE(drained.is_upper_bound);
  EXPECT_GE(drained.bytes, 609 * kMiB);
  // Here the heap goes on rising for half of the run, with nothing to examine it.
  const Verdict unseen =
      verdict_on({.live_mib = [](double t) { return 800 * t; }, .young_per_full = 100});
  EXPECT_FALSE(unseen.trend.size);
  EXPECT_FALSE(verdict_on({.live_mib = [](double t) { return 800 * std::max(t - 0.55, 0.0); },
                           .young_per_full = 100})
                   .trend.size);
}

TEST(LiveSet, UnderAMibIsAtMostThat) {
  const LiveSize size = verdict_on({[](double) { return 0; }}).trend.size.value();
  EXPECT_EQ(size.bytes, kMiB);
  EXPECT_TRUE(size.is_upper_bound);
}

TEST(LiveSet, IsNotLevelOnTwoFloorsAfterAStepOrWhileItCreeps) {
  const auto course = [](const std::function<double(double)>& live) {
    return verdict_on({live}).trend.course;
  };
  EXPECT_EQ(course([](double t) { return t < 0.95 ? 200 : 300; }), LiveCourse::kUnclear);
  EXPECT_EQ(course([](double t) { return 500 + 40 * t; }), LiveCourse::kCreeping);
  EXPECT_EQ(course([](double t) { return 500 + 15 * t; }), LiveCourse::kCreeping);
}

TEST(LiveSet, ARiseThatEndsAtTheLimitIsALeak) {
  const auto up_to = [](double top) {
    return verdict_on({[=](double t) { return std::min(300 + 2000 * t, top); }}).trend.course;
  };
  EXPECT_EQ(up_to(950), LiveCourse::kFilledHeap);
  EXPECT_EQ(up_to(700), LiveCourse::kSound);
  EXPECT_EQ(verdict_on({[](double) { return 950; }}).trend.course, LiveCourse::kNoRoomToRise);
}

TEST(LiveSet, ARiseThatEndsInDeathIsALeakOnEveryRuntime) {
  for (const RuntimeProfile* runtime : all_runtimes()) {
    const auto course = [&](double rises_until) {
      Story story(runtime->collectors.front());
      story.run.heap_max.reset();
      Service{[=](double t) { return 500 * std::min(t, rises_until); }}.tell(story);
      story.mark(MarkerKind::kOutOfMemory);
      return verdict_on(story).trend.course;
    };
    EXPECT_EQ(course(0.8), LiveCourse::kFilledHeap) << runtime->name;
    // It was level for most of its life, so something else killed it.
    EXPECT_EQ(course(0.2), LiveCourse::kNoRoomToRise) << runtime->name;
  }
}

TEST(LiveSet, WhatADyingProgramLetsGoDoesNotHideItsLeak) {
  Story story(hotspot::kSerial);
  story.run.heap_max.reset();
  story.full(98, [&](Cycle& c) {
    c.heap.before = c.heap.after = story.now / 1s * 5 * kMiB;
    c.duration = story.now > 90s ? 900ms : 10ms;
  });
  story.full(1, [](Cycle& c) { c.heap = {.before = 490 * kMiB, .after = 400 * kMiB}; });
  const Verdict verdict = verdict_on(story);
  EXPECT_EQ(verdict.leak.value().severity, Severity::kCritical);
  EXPECT_EQ(verdict.trend.size.value().bytes, 490 * kMiB);
}

// As in a trace of .NET that has neither the limit nor the exception.
TEST(LiveSet, ARiseIntoLastResortCollectionsIsCritical) {
  const auto severity = [](Nanos last_pauses) {
    Story story(dotnet::kServerGc);
    story.run.heap_max.reset();
    const auto leaking = [&](Cycle& c) {
      c.heap = {.before = (10 + story.now / 1s) * kMiB, .after = (3 + story.now / 1s) * kMiB};
      if (c.kind == CycleKind::kFull) c.duration = last_pauses;
    };
    for (int round = 0; round < 4; ++round) {
      story.young(23, leaking);
      story.collect(1, CycleKind::kOld, "AllocSmall", leaking);
    }
    story.collect(3, CycleKind::kFull, "OutOfSpaceSOH", leaking);
    // By itself, as it would take on the severity of what follows from it.
    const std::array rules{tailored(memory_leak_rule(), {.advise = saying("")})};
    story.rules = rules;
    return verdict_on(story).leak.value().severity;
  };
  EXPECT_EQ(severity(400ms), Severity::kCritical);
  EXPECT_EQ(severity(100ms), Severity::kWarning);
}

TEST(LiveSet, AMarkingWhoseMixedCollectionsFailStillShowsATrend) {
  Story story(hotspot::kG1);
  const auto leaking = [&](Cycle& c) { c.heap.after = (300 + story.now / 1s * 3) * kMiB; };
  for (int round = 0; round < 14; ++round) {
    story.young(4, leaking);
    story.collect(1, CycleKind::kOld, "");
    story.young(1, leaking);
    story.collect(1, CycleKind::kMixed, "G1 Evacuation Pause", [](Cycle& c) {
      c.heap.after = 900 * kMiB;
      c.failure = Failure::kEvacuation;
    });
  }
  const Verdict verdict = verdict_on(story);
  EXPECT_NEAR(verdict.trend.growth.value().bytes_per_second, 3.0 * kMiB, 0.1 * kMiB);
  EXPECT_FALSE(verdict.trend.size);
}

TEST(LiveSet, CollectionsThatTakeAllTheTimeShowTheLimit) {
  const auto course = [](Bytes freed_mib) {
    Story story(hotspot::kSerial);
    story.run.heap_max.reset();
    story.full(99, [&](Cycle& c) {
      const Bytes live = std::min<Bytes>(story.now / 1s, 40) * 10 * kMiB;
      c.heap = {.before = live + freed_mib * kMiB, .after = live};
      c.duration = 600ms;
    });
    return verdict_on(story).trend.course;
  };
  EXPECT_EQ(course(4), LiveCourse::kFilledHeap);
  EXPECT_EQ(course(20), LiveCourse::kNoRoomToRise);
  EXPECT_EQ(course(100), LiveCourse::kSound);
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
  collect(CycleKind::kYoung, 0);
  story.end();
  const LiveTrend trend = story.sink.get<LiveSet>().trend();
  EXPECT_EQ(trend.course, LiveCourse::kSound);
  EXPECT_NEAR(static_cast<double>(trend.size.value().bytes), 300.0 * kMiB, 1.0 * kMiB);
}

TEST(LiveSet, WithoutAFloorALevelHeapClearsAndARisingOneIsANote) {
  const auto roomy = [](double dead_mib_each) {
    return verdict_on({.live_mib = [](double) { return 200; },
                       .length = 2000s,
                       .young_per_full = 1000,
                       .dead_mib_each = dead_mib_each});
  };
  const Verdict level = roomy(0);
  EXPECT_TRUE(level.is_cleared);
  EXPECT_TRUE(level.trend.size.value().is_upper_bound);
  EXPECT_FALSE(level.rising_heap);

  // 10 MiB in the whole run are too little for a note, but may be a leak.
  EXPECT_FALSE(roomy(0.05).is_cleared);

  // It ends at 400 MiB. The old generation holds 667, and 4% of the heap is added in 160 s.
  const Verdict rising = roomy(1);
  EXPECT_FALSE(rising.is_cleared || rising.leak || rising.trend.size);
  EXPECT_THAT(rising.rising_heap.value().message, HasSubstr("rises by 102 KiB/s"));
  EXPECT_THAT(rising.rising_heap->advice.text,
              AllOf(HasSubstr("due in about 44.4 min"),
                    HasSubstr("GC.run` three times, 3.00 min or more apart")));
}

TEST(LiveSet, TheThreeCollectionsThatTheNoteAsksForTell) {
  const auto after_them = [](bool leaks) {
    Story story(hotspot::kSerial);
    Service{.live_mib = [](double) { return 200; },
            .length = 2000s,
            .young_per_full = 1000,
            .dead_mib_each = 1}
        .tell(story);
    for (int i = 0; i < 3; ++i) {
      story.collect(1, CycleKind::kFull, "Diagnostic Command",
                    [&](Cycle& c) { c.heap.after = (leaks ? 400 + 18 * i : 200) * kMiB; });
      story.run.last.elapsed = story.now + 1s;
      story.now += 180s;
    }
    return verdict_on(story);
  };
  EXPECT_TRUE(after_them(true).leak);
  EXPECT_TRUE(after_them(false).is_cleared);
}

TEST(LiveSet, GrowthSinceStartUpIsCriticalOnlyInAHeapThatIsNearlyFull) {
  const Service filling{.live_mib = [](double t) { return 100 + 600 * t; }, .length = 1h};
  const Finding roomy = verdict_on(filling).leak.value();
  EXPECT_EQ(roomy.severity, Severity::kWarning);
  // 300 MiB are left, and 600 go in an hour.
  EXPECT_THAT(roomy.message, AllOf(HasSubstr("full 30.0 min after that, at about 5400 s of uptime"),
                                   HasSubstr("cache that is still filling")));
  EXPECT_EQ(verdict_on(filling, 850 * kMiB).leak.value().severity, Severity::kCritical);
  EXPECT_EQ(verdict_on({filling.live_mib}, 50 * kGiB).leak.value().severity, Severity::kNote);
}

TEST(LiveSet, ALastingRiseAfterALevelStretchUnderLoadIsCritical) {
  Service service{.live_mib = [](double t) { return 200 + 800 * std::max(t - 0.5, 0.0); },
                  .length = 1h};
  EXPECT_EQ(verdict_on(service).leak.value().severity, Severity::kCritical);
  EXPECT_EQ(verdict_on(service, 2000 * kMiB).leak.value().severity, Severity::kWarning);
  service.length = 5min;
  EXPECT_EQ(verdict_on(service).leak.value().severity, Severity::kWarning);
  // It was idle, and a cache fills once the load has come.
  service.length = 1h;
  service.eden_mib = [](double t) { return t < 0.5 ? 10 : 100; };
  EXPECT_EQ(verdict_on(service).leak.value().severity, Severity::kWarning);
}

// The parameter is a seed, which chooses the sizes, the noise, the length and the count of floors.
class AnyService : public testing::TestWithParam<unsigned> {
 protected:
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() % 1000) / 1000;
  }
  Verdict verdict_with(const std::function<double(double)>& live_mib) {
    const Service service{.live_mib = live_mib,
                          .length = std::chrono::seconds(std::lround(std::exp(between(4, 12)))),
                          .collections = static_cast<int>(between(100, 400)),
                          .young_per_full = static_cast<int>(std::exp(between(0, 4))),
                          .dead_mib_each = between(0, 3),
                          .noise = between(0, 0.04),
                          .seed = GetParam()};
    Story story(hotspot::kSerial);
    story.run.heap_max = 2000 * kMiB;
    service.tell(story);
    const Verdict verdict = verdict_on(story);
    EXPECT_LE(verdict.trend.size.value_or(LiveSize()).bytes,
              summary_of(story.sink).heap_after_last);
    return verdict;
  }

 private:
  std::mt19937 random_{GetParam()};
};

TEST_P(AnyService, ASteadyLeakIsNeverCleared) {
  for (int round = 0; round < 20; ++round) {
    const double base = between(50, 500);
    const double leaked = base * between(0.25, 1.5);
    EXPECT_FALSE(verdict_with([=](double t) { return base + leaked * t; }).is_cleared) << round;
  }
}

TEST_P(AnyService, AHealthyOneIsNeverACriticalLeak) {
  for (int round = 0; round < 5; ++round) {
    const double base = between(50, 400);
    const double extra = between(50, 600);
    const double until = between(0.2, 1);
    const double repeats = between(2, 9);
    const std::function<double(double)> shapes[] = {
        [=](double) { return 0.0; },
        [=](double t) { return std::min(t / until, 1.0); },
        [=](double t) { return 1 - std::exp(-3 * t / until); },
        [=](double t) { return wave_at(repeats * t); },
        [=](double t) { return std::fmod(repeats * t, 1); },
        [=](double t) { return std::max(1 - std::abs(t - 0.8 * until) * 10, 0.0); }};
    for (const auto& shape : shapes) {
      const std::optional<Finding> leak =
          verdict_with([&](double t) { return base + extra * shape(t); }).leak;
      EXPECT_FALSE(leak && leak->severity == Severity::kCritical)
          << round << ' ' << &shape - shapes << ": " << leak->message;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, AnyService, testing::Range(1U, 9U));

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
