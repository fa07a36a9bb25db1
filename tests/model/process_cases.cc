// The rules that rest on the samples of a process.
#include <gmock/gmock.h>

#include "model/analysis/core/run_settings.h"
#include "model/records/process_samples.h"
#include "model/registry/catalog.h"
#include "model/runtimes/go/profile.h"
#include "model/runtimes/v8/profile.h"
#include "tests/model/rule_cases.h"

namespace gcconv::test {
namespace {

using enum Severity;

// A second of a process that was idle, unless this says otherwise.
struct Second {
  Bytes memory = 200 * kMiB;
  double used_ms = 1;
  double waited_ms = 0;
  double others_pct = 0;
  double idle_pct = 0;
  double throttled_periods = 0;  // of ten
  double faults = 0;
  Bytes swapped = 0;
  std::optional<double> oom_kills = 0;
};

void sample_second(Story& s, const Second& second) {
  s.run.covers.process = true;
  s.sample(kSampledTime, 1000);
  s.sample(kResidentBytes, static_cast<double>(second.memory));
  s.sample(kPrivateBytes, static_cast<double>(second.memory));
  s.sample(kSwapBytes, static_cast<double>(second.swapped));
  s.sample(kMajorFaults, second.faults);
  s.sample(kCpuUsed, second.used_ms);
  s.sample(kCpuWait, second.waited_ms);
  s.sample(kCpuOthers, second.others_pct);
  s.sample(kCpuIdle, second.idle_pct);
  s.sample(kCpuPeriods, 10);
  s.sample(kThrottledPeriods, second.throttled_periods);
  if (second.oom_kills) s.sample(kOomKills, *second.oom_kills);
}

// Each with a young collection of a heap of `heap`.
void live_for(
    Story& s, int seconds, const std::function<Second(Count)>& second,
    const std::function<Bytes(Count)>& heap = [](Count) { return 50 * kMiB; }) {
  for (int i = 0; i < seconds; ++i) {
    s.young(1, [&](Cycle& c) { c.heap = {heap(i), kMiB, heap(i)}; });
    sample_second(s, second(i));
  }
}

auto always(const Second& second) {
  return [second](Count) { return second; };
}

constexpr Second kBesideNeighbour{.used_ms = 500, .waited_ms = 500, .others_pct = 50};

std::vector<RuleCase> cases_for(Collector collector) {
  const auto starved = [=](std::string_view advice, const Second& past, const Second& short_of) {
    return RuleCase{"cpu-starvation", collector, kWarning, advice, [=](Story& s, bool fires) {
                      live_for(s, 99, always(fires ? past : short_of));
                    }};
  };
  return {
      {"killed", collector, kCritical, "liveness probe",
       [](Story& s, bool fires) {
         live_for(s, 20, always({}));
         s.sample(kExitSignal, fires ? 9 : 15);
       }},
      {"killed", collector, kWarning, "can be next",
       [](Story& s, bool fires) {
         live_for(s, 20, [=](Count i) { return Second{.oom_kills = fires && i == 5 ? 1 : 0}; });
       }},
      starved("CPU limit", {.throttled_periods = 3}, {.throttled_periods = 2}),
      starved("turn swap off", {.faults = 20, .swapped = kMiB}, {.faults = 500}),
      starved("its neighbours", kBesideNeighbour,
              {.used_ms = 2000, .waited_ms = 6000, .others_pct = 19}),
      {"native-memory", collector, kWarning, "No heap size cures this",
       [](Story& s, bool fires) {
         live_for(s, 99, [=](Count i) {
           return Second{.memory = 200 * kMiB + i * (fires ? 1600 : 900) * kKiB};
         });
       }},
  };
}

const Finding* finding_of(RuleId rule, const Diagnosis& diagnosis) {
  const auto found = std::ranges::find(diagnosis.findings, rule, &Finding::rule);
  return found == diagnosis.findings.end() ? nullptr : &*found;
}

TEST(ProcessRules, PutAnOomKillDownToWhatGrew) {
  Story s(v8::kCollector);
  s.set(kContainerMemory, 600 * kMiB);
  live_for(s, 99, [](Count i) { return Second{.memory = (200 + 4 * i) * kMiB}; });
  s.sample(kOomKills, 1);
  s.sample(kExitSignal, 9);
  const Diagnosis found = s.end();
  EXPECT_EQ(finding_of(RuleId::kKilled, found)->message,
            "The kernel killed the process for want of memory. At its last sample it took 592 MiB, "
            "of its container's limit of 600 MiB.");
  EXPECT_EQ(finding_of(RuleId::kKilled, found)->caused_by, RuleId::kNativeMemory);
}

TEST(ProcessRules, DoNotClearADeathThatTheKernelDidNotExplain) {
  Story s(go::kCollector);
  live_for(s, 20, always({}));
  s.sample(kExitUnknown, 1);
  EXPECT_EQ(std::ranges::count(s.end().undecided, RuleId::kKilled, &Undecided::rule), 1);
}

TEST(ProcessRules, DoNotTakeAGrowingHeapForMemoryOutsideIt) {
  Story s(go::kCollector);
  const auto heap = [](Count i) { return (50 + 10 * i) * kMiB; };
  live_for(s, 99, [&](Count i) { return Second{.memory = heap(i) * 3 / 2}; }, heap);
  EXPECT_EQ(finding_of(RuleId::kNativeMemory, s.end()), nullptr);
}

TEST(ProcessRules, DoNotTakeAGen0ThatFillsForMemoryOutsideTheHeap) {
  Story s(dotnet::kServerGc);
  live_for(s, 1, always({}));
  for (Count i = 0; i < 98; ++i) {
    s.next();
    sample_second(s, {.memory = (200 + 8 * i) * kMiB});
  }
  EXPECT_EQ(finding_of(RuleId::kNativeMemory, s.end()), nullptr);
}

TEST(ProcessRules, SayWhatStarvedAJvmsPause) {
  const auto advice_beside = [](const Second& second) {
    Story s(hotspot::kG1);
    live_for(s, 50, always({}));
    s.young(1, [](Cycle& c) {
      c.duration = 400ms;
      c.cpu = {.user = 20ms, .real = 400ms};
    });
    s.next();
    sample_second(s, second);
    return finding_of(RuleId::kCpuStarvation, s.end())->advice.text;
  };
  EXPECT_THAT(advice_beside({.throttled_periods = 1}), testing::HasSubstr("CPU limit"));
  EXPECT_THAT(advice_beside(kBesideNeighbour), testing::HasSubstr("its neighbours"));
  EXPECT_THAT(advice_beside({.used_ms = 2000, .waited_ms = 6000}),
              testing::HasSubstr("fewer threads"));
  EXPECT_THAT(advice_beside({}), testing::HasSubstr("slow disk"));
}

TEST(ProcessRules, BlameALongPauseOnStarvationOnlyIfThatAccountsForIt) {
  const auto cause_of_pause = [](Nanos length) {
    Story s(v8::kCollector);
    live_for(s, 50, always(kBesideNeighbour));
    s.young(1, [&](Cycle& c) { c.duration = length; });
    s.next();
    sample_second(s, kBesideNeighbour);
    return finding_of(RuleId::kLongPause, s.end())->caused_by;
  };
  EXPECT_EQ(cause_of_pause(190ms), RuleId::kCpuStarvation);
  EXPECT_EQ(cause_of_pause(210ms), std::nullopt);
}

TEST(ProcessMetrics, AreSumsAndSharesOfTheSamples) {
  Story s(go::kCollector);
  live_for(s, 20, [](Count i) {
    return Second{.memory = (100 + 2 * i) * kMiB,
                  .used_ms = 600,
                  .waited_ms = 200,
                  .throttled_periods = 1,
                  .faults = 3};
  });
  s.end();
  const MetricRow row(all_metrics(), s.sink);
  EXPECT_EQ(number_in(row["resident_max_bytes"]), 138 * kMiB);
  EXPECT_NEAR(*number_in(row["resident_growth_bytes_per_s"]), 2 * kMiB, 1);
  EXPECT_EQ(number_in(row["cpu_used_pct"]), 60);
  EXPECT_EQ(number_in(row["cpu_wait_pct"]), 25);
  EXPECT_EQ(number_in(row["cpu_throttled_pct"]), 10);
  EXPECT_EQ(number_in(row["major_faults"]), 60);
  EXPECT_FALSE(is_known(row["exit_status"]));
}

}  // namespace

std::vector<RuleCase> process_cases() {
  std::vector<RuleCase> cases = joined({cases_for(hotspot::kG1), cases_for(dotnet::kWorkstationGc),
                                        cases_for(go::kCollector), cases_for(v8::kCollector)});
  cases.push_back(
      {"native-memory", go::kCollector, kNote, "Raise the memory", [](Story& s, bool fires) {
         s.set(kContainerMemory, 1000 * kMiB);
         live_for(s, 99, always({.memory = (fires ? 900 : 899) * kMiB}));
       }});
  return cases;
}

}  // namespace gcconv::test
