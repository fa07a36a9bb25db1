// Each rule is tried twice on a made-up run: just past its threshold, and just short of it.
#include <gmock/gmock.h>

#include "model/analysis/liveset/live_set.h"
#include "tests/model/rule_cases.h"

namespace gcconv::test {
namespace {

using namespace hotspot;
using dotnet::kServerGc;
using enum CycleKind;
using enum Severity;

std::vector<RuleCase> all_rule_cases() {
  return joined<RuleCase>({hotspot_cases(), dotnet_cases(), jvm_trouble_cases(),
                           other_runtimes_cases(), process_cases()});
}

template <typename Outcome>
const Outcome* outcome_of(std::string_view rule, const std::vector<Outcome>& outcomes) {
  const auto found = std::ranges::find(outcomes, enum_for<RuleId>(rule).value(), &Outcome::rule);
  return found == outcomes.end() ? nullptr : &*found;
}

// The parameter is a place in all_rule_cases().
class EachRule : public testing::TestWithParam<std::size_t> {
 protected:
  Diagnosis diagnosis(bool fires) const {
    Story story(known_.collector);
    known_.tell(story, fires);
    return story.end();
  }

  const RuleCase known_ = all_rule_cases()[GetParam()];
};

TEST_P(EachRule, FiresJustPastItsThresholdAndNotJustShortOfIt) {
  EXPECT_EQ(outcome_of(known_.rule, diagnosis(false).findings), nullptr);
  const Diagnosis past = diagnosis(true);
  const Finding* found = outcome_of(known_.rule, past.findings);
  ASSERT_NE(found, nullptr);
  EXPECT_TRUE(found->worst.start.elapsed);
  EXPECT_EQ(word_for(found->severity), word_for(known_.severity));
  EXPECT_THAT(found->advice.text,
              testing::AllOf(testing::HasSubstr(known_.advice), testing::Ne("")));
  EXPECT_TRUE(std::ranges::any_of(found->evidence, [](const Measurement& one) {
    return one.limit && one.limit->passed_by(one.value);
  }));
}

TEST(DefaultCollector, IsNotSerialFromJdk27) {
  for (const Name version : {Name("26.0.1"), Name("27")}) {
    Story story(kSerial);
    story.run.runtime_version = version;
    story.set("memory_bytes", 512 * kMiB);
    const Diagnosis diagnosis = story.end();
    EXPECT_EQ(outcome_of("default-collector", diagnosis.cleared) != nullptr, version == "27");
  }
}

// So that docs/reference/rule-list.md has each of them.
TEST_P(EachRule, UsesOnlyTheLimitsThatItsRowsList) {
  for (const bool fires : {true, false}) {
    const Diagnosis all = diagnosis(fires);
    const auto expect_listed = [&](const auto& outcome) {
      for (const Measurement& one : outcome.evidence) {
        if (!one.limit || one.limit->why == Trial::kOnceIsEnough) continue;
        EXPECT_TRUE(std::ranges::any_of(rules_of(runtime_with(known_.collector)),
                                        [&](const RuleSpec& row) {
                                          return std::ranges::count(row.thresholds, one.limit->why,
                                                                    &Threshold::why) > 0;
                                        }))
            << word_for(outcome.rule) << ": " << one.limit->why;
      }
    };
    std::ranges::for_each(all.findings, expect_listed);
    std::ranges::for_each(all.cleared, expect_listed);
    for (const Cleared& rule : all.cleared)
      EXPECT_FALSE(rule.evidence.empty()) << word_for(rule.rule);
  }
}

// Analyses::get() throws for one that only another rule's row had added.
TEST_P(EachRule, ReadsOnlyTheAnalysesThatItsRowsList) {
  Story story(known_.collector);
  std::vector<RuleSpec> rows;
  std::ranges::copy_if(story.rules, std::back_inserter(rows),
                       [&](const RuleSpec& row) { return word_for(row.id) == known_.rule; });
  story.rules = rows;
  story.restart();
  known_.tell(story, true);
  EXPECT_EQ(story.end().findings.size(), 1);
}

std::string name_of_case(const testing::TestParamInfo<std::size_t>& test) {
  const std::vector<RuleCase> cases = all_rule_cases();
  const RuleCase& own = cases[test.param];
  const auto earlier =
      std::ranges::count_if(std::span(cases).first(test.param), [&](const RuleCase& other) {
        return other.rule == own.rule && other.collector == own.collector;
      });
  std::string name = std::string(own.rule) + "_" + std::string(own.collector->name) + "_" +
                     std::to_string(earlier + 1);
  std::ranges::replace(name, '-', '_');
  return name;
}
INSTANTIATE_TEST_SUITE_P(Cases, EachRule, testing::Range<std::size_t>(0, all_rule_cases().size()),
                         name_of_case);

// The severity of `rule`'s finding, or an empty word.
std::string_view severity_of(std::string_view rule, Collector collector,
                             const std::function<void(Story&)>& tell) {
  Story story(collector);
  tell(story);
  const std::vector<Finding> findings = story.end().findings;
  const Finding* found = outcome_of(rule, findings);
  return found == nullptr ? "" : word_for(found->severity);
}

auto pausing(int times, Nanos each) {
  return [=](Story& s) { s.young(times, [&](Cycle& c) { c.duration = each; }); };
}

TEST(Rules, GrowMoreSevereAtTheDocumentedSteps) {
  EXPECT_EQ(severity_of("long-pause", kG1, pausing(1, 999ms)), "warning");
  EXPECT_EQ(severity_of("long-pause", kG1, pausing(1, 1s)), "critical");
  // Of the worst minute.
  EXPECT_EQ(severity_of("gc-overhead", kG1, pausing(99, 99ms)), "note");
  EXPECT_EQ(severity_of("gc-overhead", kServerGc, pausing(99, 99ms)), "note");
  EXPECT_EQ(severity_of("gc-overhead", kG1, pausing(99, 101ms)), "warning");
  EXPECT_EQ(severity_of("gc-overhead", kG1, pausing(99, 301ms)), "critical");
  EXPECT_EQ(severity_of("slow-safepoint", kG1, [](Story& s) { s.safepoint(50ms, 1ms); }),
            "warning");
  EXPECT_EQ(severity_of("slow-safepoint", kG1, [](Story& s) { s.safepoint(1s, 1ms); }), "critical");
  EXPECT_EQ(severity_of("evacuation-failure", kG1,
                        [](Story& s) { s.young(1, failing(Failure::kEvacuation)); }),
            "note");
  EXPECT_EQ(severity_of("evacuation-failure", kG1,
                        [](Story& s) { s.young(1, failing(Failure::kPinned)); }),
            "note");
  EXPECT_EQ(
      severity_of("full-gc", kG1, [](Story& s) { s.collect(1, kFull, "G1 Periodic Collection"); }),
      "note");
  EXPECT_EQ(severity_of("heap-too-full", kG1,
                        [](Story& s) {
                          s.full(1, [](Cycle& c) {
                            c.heap = {.after = 950 * kMiB, .committed = 1000 * kMiB};
                          });
                        }),
            "critical");
}

TEST(Rules, SayThatFullCollectionsAfterAFailureAreCountedApart) {
  const auto message_on_full_gc = [](Failure failure) {
    Story story(kG1);
    story.young(1, failing(failure));
    story.full(1, leaving(100));
    story.young(60);
    story.full(1, leaving(100));
    const std::vector<Finding> findings = story.end().findings;
    const Finding* found = outcome_of("full-gc", findings);
    return found == nullptr ? std::string() : found->message;
  };
  EXPECT_THAT(message_on_full_gc(Failure::kEvacuation),
              testing::StartsWith("Apart from those after a failure, G1 fell back"));
  EXPECT_THAT(message_on_full_gc(Failure::kNone),
              testing::StartsWith("G1 fell back on a full collection twice"));
}

TEST(Rules, GiveNoJvmAdviceToDotnet) {
  Story story(kServerGc);
  story.sink.on_marker({.start = story.next(), .kind = MarkerKind::kOutOfMemory});
  story.safepoint(1s, 1ms);
  story.full(97, [&](Cycle& c) {
    c.duration = 500ms;
    c.heap.after = story.now / 1s * 10 * kMiB;
  });
  const std::vector<Finding> findings = story.end().findings;
  EXPECT_GE(findings.size(), 6U);
  for (const Finding& finding : findings) {
    EXPECT_THAT(finding.message + finding.advice.text,
                testing::Not(testing::ContainsRegex("-X|jcmd|JFR|OutOfMemoryError")));
  }
}

TEST(Rules, OfEveryRuntimeAllHaveACase) {
  const std::vector<RuleCase> cases = all_rule_cases();
  for (const RuntimeProfile* runtime : all_runtimes()) {
    for (const RuleSpec& row : rules_of(*runtime)) {
      EXPECT_TRUE(std::ranges::any_of(cases,
                                      [&](const RuleCase& known) {
                                        return known.rule == word_for(row.id) &&
                                               &runtime_with(known.collector) == runtime;
                                      }))
          << runtime->name << ": " << word_for(row.id);
    }
  }
}

TEST(Rules, NeverTakeADeathForACause) {
  for (const RuntimeProfile* runtime : all_runtimes()) {
    for (const RuleSpec& row : rules_of(*runtime))
      EXPECT_EQ(std::ranges::count(row.causes, RuleId::kOutOfMemory, &Cause::rule), 0)
          << runtime->name << ": " << word_for(row.id);
  }
}

TEST(Rules, GradeOnePauseByItsShareOfTheRun) {
  const auto in_a_run_of = [](Nanos length) {
    return severity_of("long-pause", kG1, [&](Story& s) {
      s.run.last.elapsed = length;
      pausing(1, 1200ms)(s);
    });
  };
  EXPECT_EQ(in_a_run_of(19min), "critical");
  EXPECT_EQ(in_a_run_of(21min), "warning");
}

TEST(Rules, AreClearedOnlyByEnoughOfAWholeInput) {
  const auto clears = [](int collections, bool has_loss) {
    Story story(kG1);
    story.now = *(story.run.first.elapsed = 50s);
    story.young(collections);
    if (has_loss) story.sink.on_loss({.kind = LossKind::kCollections, .count = 1});
    return outcome_of("long-pause", story.end().cleared) != nullptr;
  };
  EXPECT_TRUE(clears(10, false));
  EXPECT_FALSE(clears(9, false));
  EXPECT_FALSE(clears(10, true));
}

TEST(Rules, DoNotClearALeakInAHeapThatWasFullAllAlong) {
  const auto clears = [](Bytes live_mib, bool dies) {
    Story story(kSerial);
    story.full(98, [&](Cycle& c) { c.heap.after = live_mib * kMiB; });
    if (dies) story.mark(MarkerKind::kOutOfMemory);
    return outcome_of("memory-leak", story.end().cleared) != nullptr;
  };
  EXPECT_TRUE(clears(890, false));
  EXPECT_FALSE(clears(910, false));
  EXPECT_FALSE(clears(500, true));
}

TEST(Rules, TakeNoLiveSetFromWhatADyingProgramLetGoOf) {
  Story story(kSerial);
  story.full(97, [](Cycle& c) { c.heap.after = 800 * kMiB; });
  story.full(1, [](Cycle& c) { c.heap.after = kMiB; });
  story.mark(MarkerKind::kOutOfMemory);
  story.end();
  EXPECT_EQ(story.sink.get<LiveSet>().trend().size->bytes, 800 * kMiB);
}

TEST(Rules, CannotReadAnAnalysisThatWasNotAdded) {
  EXPECT_THROW(Analyses().get<BlamedPauses>(), std::logic_error);
}

TEST(Rules, AreUndecidedRatherThanSilentWhenTheInputLacksTheirData) {
  Story story(kG1);
  story.run.covers.safepoints = false;
  story.young(3);
  std::vector<std::string_view> undecided;
  for (const Undecided& rule : story.end().undecided) undecided.push_back(word_for(rule.rule));
  EXPECT_THAT(undecided,
              testing::IsSupersetOf({"slow-safepoint", "cpu-starvation", "memory-leak"}));
}

}  // namespace
}  // namespace gcconv::test
