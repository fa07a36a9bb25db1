// Which finding leads, what follows from it, and which options it offers.
#include <gmock/gmock.h>

#include "model/rules/causes.h"
#include "tests/support/story.h"

namespace gcconv::test {
namespace {

using namespace hotspot;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// "rule" for a cause, and "rule<cause" for what follows from one.
std::vector<std::string> outline_of(const std::vector<Finding>& findings) {
  std::vector<std::string> outline;
  outline.reserve(findings.size());
  for (const Finding& finding : findings) {
    outline.push_back(std::string(word_for(finding.rule)) +
                      (finding.caused_by ? "<" + std::string(word_for(*finding.caused_by)) : ""));
  }
  return outline;
}

std::vector<std::string> leading_flags(Story& story) {
  const Flags flags = story.end().findings.at(0).advice.flags;
  std::vector<std::string> texts;
  texts.reserve(flags.size());
  for (const Flag& flag : flags) texts.push_back(flag.text());
  return texts;
}

auto leaving(Bytes mib, Nanos duration = 1ms) {
  return [=](Cycle& c) {
    c.heap = {.after = mib * kMiB, .committed = 1000 * kMiB};
    c.duration = duration;
  };
}

TEST(Causes, LeadWithTheSeverityOfWhatTheyExplain) {
  const std::vector<Finding> findings = arranged_by_cause({
      {.severity = Severity::kCritical,
       .rule = RuleId::kLongPause,
       .advice = {"more", {{"-Xmx", "1g", ""}}},
       .direct_cause = RuleId::kFullGc},
      {.severity = Severity::kWarning, .rule = RuleId::kCodeCache},
      {.severity = Severity::kNote, .rule = RuleId::kFullGc, .direct_cause = RuleId::kHeapTooFull},
      {.severity = Severity::kNote, .rule = RuleId::kHeapTooFull},
  });
  EXPECT_THAT(outline_of(findings), ElementsAre("heap-too-full", "long-pause<heap-too-full",
                                                "full-gc<heap-too-full", "code-cache"));
  EXPECT_EQ(findings[0].severity, Severity::kCritical);
  EXPECT_THAT(findings[1].advice.flags, IsEmpty());
}

TEST(Causes, ThatRunInACircleLoseNoFinding) {
  EXPECT_THAT(outline_of(arranged_by_cause(
                  {{.rule = RuleId::kFullGc, .direct_cause = RuleId::kMetaspace},
                   {.rule = RuleId::kMetaspace, .direct_cause = RuleId::kFullGc}})),
              ElementsAre("full-gc", "metaspace"));
}

TEST(Causes, TwoShortFailuresDoNotExplainABadMinuteMuchLater) {
  Story story(kG1);
  story.run.last.elapsed = 300s;
  story.young(2, [](Cycle& c) {
    c.duration = 2ms;
    c.failure = Failure::kEvacuation;
  });
  story.now = 150s;
  story.young(60, [](Cycle& c) { c.duration = 150ms; });
  const std::vector<Finding> findings = story.end().findings;
  ASSERT_THAT(outline_of(findings), ElementsAre("gc-overhead", "evacuation-failure"));
  EXPECT_EQ(findings[1].severity, Severity::kNote);
}

TEST(Causes, AForcedCollectionExplainsOnlyItsOwnPause) {
  const auto outline_with = [](int other_long_pauses) {
    Story story(kG1);
    story.run.last.elapsed = 1h;
    story.collect(1, CycleKind::kFull, "System.gc()", leaving(100, 600ms));
    for (int i = 0; i < other_long_pauses; ++i) {
      story.now += 2min;
      story.young(1, leaving(100, 250ms));
    }
    return outline_of(story.end().findings);
  };
  EXPECT_THAT(outline_with(0), testing::Contains("long-pause<explicit-gc"));
  EXPECT_THAT(outline_with(13), testing::Contains("long-pause"));
}

TEST(Causes, ALeakSilencesAllAdviceToRaiseTheHeap) {
  Story story(kG1);
  story.full(99, [&](Cycle& c) { leaving(9 * (story.now / 1s), story.now / 1s * 6ms)(c); });
  EXPECT_THAT(outline_of(story.end().findings),
              ElementsAre("memory-leak", "gc-overhead<memory-leak", "heap-too-full<memory-leak",
                          "full-gc<memory-leak", "long-pause<memory-leak"));
}

TEST(Causes, AStarvedPauseIsNotBlamedOnTheGoalToo) {
  Story story(kG1);
  story.young(1, [](Cycle& c) {
    c.duration = 9s;
    c.cpu = {100ms, 0ms, 9s};
  });
  EXPECT_THAT(
      outline_of(story.end().findings),
      ElementsAre("cpu-starvation", "long-pause<cpu-starvation", "gc-overhead<cpu-starvation"));
}

TEST(Causes, ALongPauseThatGotItsCpuKeepsItsOwnFinding) {
  Story story(kG1);
  story.young(1, [](Cycle& c) {
    c.duration = 900ms;
    c.cpu = {10ms, 0ms, 900ms};
  });
  story.young(1, [](Cycle& c) {
    c.duration = 800ms;
    c.cpu = {1600ms, 0ms, 800ms};
  });
  const std::vector<Finding> findings = story.end().findings;
  EXPECT_THAT(outline_of(findings), ElementsAre("cpu-starvation", "long-pause"));
  EXPECT_EQ(findings.at(1).worst.duration, 800ms);
}

TEST(Causes, PinnedRegionsDoNotExplainAFullCollection) {
  Story story(kG1);
  story.young(1, [](Cycle& c) { c.failure = Failure::kPinned; });
  story.full(1, leaving(100));
  EXPECT_THAT(outline_of(story.end().findings), ElementsAre("full-gc", "evacuation-failure"));
}

TEST(Causes, EachRulingPhaseHasItsOwnAdvice) {
  const auto advice_on = [](const std::vector<Story::Part>& phases) {
    Story story(kG1);
    story.long_pause(phases);
    const std::vector<Finding> findings = story.end().findings;
    EXPECT_THAT(outline_of(findings), ElementsAre("slow-phase", "long-pause<slow-phase"));
    return findings.at(0).advice.text;
  };
  EXPECT_THAT(advice_on({{"Reference Processing", 900ms}}), HasSubstr("finalizers"));
  EXPECT_THAT(advice_on({{"Scan RS", 900ms}}), HasSubstr("remembered sets"));
  EXPECT_THAT(advice_on({{"Object Copy", 900ms}}), HasSubstr("what survives"));
  EXPECT_THAT(advice_on({{"Class Unloading", 900ms}}), HasSubstr("class loaders"));
  // The other workers wait in termination while one is busy.
  EXPECT_THAT(advice_on({{"Object Copy", 950ms}, {"Termination", 900ms}}),
              HasSubstr("linked list"));
  EXPECT_THAT(advice_on({{"Ext Root Scanning", 900ms}, {"Termination", 950ms}}),
              HasSubstr("roots"));
}

TEST(Advice, StaysWithinTheMemory) {
  const auto flags_with = [](Bytes memory_mib) {
    Story story(kG1);
    story.full(1, leaving(900));
    story.set("container_memory_bytes", memory_mib * kMiB);
    story.set("MaxHeapSize", 1000 * kMiB, SettingOrigin::kUser);
    return leading_flags(story);
  };
  EXPECT_THAT(flags_with(8000), ElementsAre("-Xmx2816m"));
  EXPECT_THAT(flags_with(2000), ElementsAre("-Xmx1500m"));
  EXPECT_THAT(flags_with(1400), IsEmpty());
}

TEST(Advice, KeepsRegionsWithinWhatEveryJdkTakes) {
  const auto flags_with = [](Bytes region_mib) {
    Story story(kG1);
    story.run.heap_max = 30 * kGiB;
    story.collect(9, CycleKind::kYoung, "G1 Humongous Allocation");
    story.set("G1HeapRegionSize", region_mib * kMiB);
    return leading_flags(story);
  };
  EXPECT_THAT(flags_with(16), ElementsAre("-XX:G1HeapRegionSize=32m"));
  EXPECT_THAT(flags_with(32), IsEmpty());
}

TEST(Advice, NamesNoFlagThatIsSetOrThatNeedsAnUnknownVersion) {
  const auto flags_with = [](Name version, bool is_set) {
    Story story(kParallel);
    story.run.runtime_version = version;
    story.safepoint(2s, 1ms);
    if (is_set) story.turn("UseCountedLoopSafepoints", true);
    return leading_flags(story);
  };
  EXPECT_THAT(flags_with("21.0.1", false),
              ElementsAre("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"));
  EXPECT_THAT(flags_with("21.0.1", true), IsEmpty());
  EXPECT_THAT(flags_with("1.8.0_472", false), IsEmpty());
  EXPECT_THAT(flags_with("", false), IsEmpty());
}

TEST(Causes, TellAFullDotnetHeapFromOtherOutOfMemory) {
  const auto has_died = [](Bytes freed, bool goes_on) {
    Story story(dotnet::kServerGc);
    story.young(99);
    story.collect(1, CycleKind::kFull, "OutOfSpaceLOH",
                  [&](Cycle& c) { c.heap = {.before = 100 * kMiB, .after = 100 * kMiB - freed}; });
    if (goes_on) story.young(1);
    return std::ranges::count(story.end().findings, RuleId::kOutOfMemory, &Finding::rule) > 0;
  };
  EXPECT_TRUE(has_died(kMiB, false));
  EXPECT_FALSE(has_died(kMiB, true));
  EXPECT_FALSE(has_died(30 * kMiB, false));
}

TEST(Causes, TellPinnedObjectsFromLargeOnes) {
  Story story(dotnet::kServerGc);
  story.collect(5, CycleKind::kOld, "AllocLarge", [](Cycle& c) {
    c.figures[dotnet::kGeneration] = 2;
    c.spaces[dotnet::kLoh].before = 0;
    c.spaces[dotnet::kPoh].before = 3 * kMiB;
  });
  EXPECT_THAT(story.end().findings.at(0).message, HasSubstr("pinned object heap"));
}

TEST(Advice, TellsDotnetWhatInducedACollectionAndWhetherServerGcIsOff) {
  Story story(dotnet::kServerGc);
  story.collect(3, CycleKind::kOld, "InducedNotForced");
  story.young(90, [](Cycle& c) { c.duration = 110ms; });
  const std::vector<Finding> findings = story.end().findings;
  ASSERT_THAT(outline_of(findings), ElementsAre("gc-overhead", "explicit-gc"));
  EXPECT_THAT(findings[0].advice.text, testing::Not(HasSubstr("server GC")));
  EXPECT_THAT(findings[1].advice.text, HasSubstr("AddMemoryPressure"));
}

}  // namespace
}  // namespace gcconv::test
