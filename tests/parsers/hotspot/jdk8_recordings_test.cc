// Real logs of JDK 8. testdata/jdk8/README.md tells where the expected values come from.
#include <gmock/gmock.h>

#include <initializer_list>
#include <ostream>
#include <vector>

#include "model/runtimes/hotspot/profile.h"
#include "tests/parsers/hotspot/jdk8_support.h"

namespace gcconv::test::jdk8 {
namespace {

using namespace std::chrono_literals;
using enum CycleKind;
using testing::ElementsAre;

struct Totals {
  std::string_view file;
  Collector collector;
  std::size_t pauses;
  Nanos total;
  Nanos longest;
  Count young;
  Count mixed;
  Count old;
  Count full;

  friend std::ostream& operator<<(std::ostream& out, const Totals& totals) {
    return out << totals.file;
  }
};

constexpr Totals kTotals[] = {
    {"serial-pressure.log", hotspot::kSerial, 44, 4558243400ns, 190387800ns, 6, 0, 0, 38},
    {"parallel-systemgc.log", hotspot::kParallel, 76, 2059126500ns, 153028300ns, 64, 0, 0, 12},
    {"parallel-console.log", Collector(), 81, 1616980000ns, 175705700ns, 72, 0, 0, 9},
    {"cms-churn.log", hotspot::kCms, 88, 1587101700ns, 96385800ns, 80, 0, 4, 0},
    {"cms-failure.log", hotspot::kCms, 68, 3808321500ns, 263336800ns, 42, 0, 0, 14},
    {"cms-promotion.log", hotspot::kCms, 54, 518408800ns, 80532000ns, 43, 0, 1, 6},
    {"cms-plain.log", hotspot::kCms, 73, 1246894800ns, 51587100ns, 67, 0, 2, 0},
    {"cms-scavenge-plain.log", hotspot::kCms, 42, 67310700ns, 5184600ns, 41, 0, 0, 0},
    {"cms-incremental.log", hotspot::kCms, 52, 62128300ns, 6991100ns, 44, 0, 8, 0},
    {"cms-foreground.log", hotspot::kCms, 50, 67682300ns, 11031900ns, 27, 0, 1, 12},
    {"cms-initiation-statistics.log", hotspot::kCms, 156, 264771200ns, 20752400ns, 152, 0, 2, 0},
    {"g1-plain.log", hotspot::kG1, 43, 720715900ns, 38518200ns, 23, 8, 6, 0},
    {"g1-details.log", hotspot::kG1, 23, 105512600ns, 13556400ns, 18, 0, 1, 1},
    {"g1-comma.log", hotspot::kG1, 40, 849547900ns, 65812300ns, 28, 0, 0, 12},
};

class Jdk8Totals : public testing::TestWithParam<Totals> {};

TEST_P(Jdk8Totals, MatchTheLog) {
  const Totals& expected = GetParam();
  const Recorded recorded = read(log_text(expected.file));
  ASSERT_EQ(recorded.runs.size(), 1);
  EXPECT_TRUE(recorded.diagnostics.empty());
  const RecordedRun& run = recorded.runs[0];
  EXPECT_EQ(run.run.format, hotspot::kJdk8Log);
  EXPECT_EQ(run.run.collector, expected.collector);

  Nanos total{};
  Nanos longest{};
  for (const Pause& pause : run.pauses) {
    total += pause.duration;
    longest = std::max(longest, pause.duration);
  }
  EXPECT_EQ(run.pauses.size(), expected.pauses);
  EXPECT_EQ(total, expected.total);
  EXPECT_EQ(longest, expected.longest);
  EXPECT_EQ(completed(run, kYoung), expected.young);
  EXPECT_EQ(completed(run, kMixed), expected.mixed);
  EXPECT_EQ(completed(run, kOld), expected.old);
  EXPECT_EQ(completed(run, kFull), expected.full);

  Count owned = 0;
  for (const Cycle& cycle : run.cycles) owned += cycle.pauses.value();
  EXPECT_EQ(owned, expected.pauses);
}

INSTANTIATE_TEST_SUITE_P(Recordings, Jdk8Totals, testing::ValuesIn(kTotals));

template <typename Record, typename Predicate>
const Record& first(const std::vector<Record>& records, Predicate matches) {
  return records.at(std::ranges::find_if(records, matches) - records.begin());
}

std::vector<std::string> outline(const std::vector<Phase>& phases, int deepest) {
  std::vector<std::string> lines;
  for (const Phase& phase : phases) {
    if (phase.depth > deepest) continue;
    lines.push_back(std::string(phase.depth - 1, ' ').append(phase.name.view()));
  }
  return lines;
}

TEST(Jdk8Recordings, HeaderDescribesTheRun) {
  const gcconv::Run run = run_of("g1-details.log").run;
  EXPECT_EQ(run.runtime_version, "1.8.0_472-b08");
  EXPECT_EQ(run.heap_max, 48 * kMiB);
  EXPECT_EQ(run.pause_goal, 50ms);
  EXPECT_TRUE(run.elapsed_is_uptime);
}

TEST(Jdk8Recordings, YoungCollectionImpliesTheOldGeneration) {
  // "2026-12-25T10:30:12.861+0000: 2.892: [GC (Allocation Failure) ... [ParNew:
  // 8192K->1024K(9216K), 0.0962482 secs] 8192K->1790K(64512K), 0.0963858 secs] [Times: user=0.01"
  const Cycle cycle = run_of("cms-churn.log").cycles.at(0);
  EXPECT_EQ(cycle.name, "Pause Young");
  EXPECT_EQ(cycle.cause, "Allocation Failure");
  EXPECT_EQ(cycle.start.elapsed, 2892ms);
  EXPECT_EQ(cycle.start.wall,
            std::chrono::sys_days(2026y / std::chrono::December / 25) + 10h + 30min + 12861ms);
  EXPECT_EQ(cycle.where.line, 4);
  EXPECT_EQ(cycle.heap.committed, 64512 * kKiB);
  EXPECT_EQ(cycle.spaces[kOldSpace].committed, (64512 - 9216) * kKiB);
  EXPECT_EQ(cycle.promoted, (1790 - 1024) * kKiB);
  EXPECT_EQ(cycle.allocated, 8192 * kKiB);
  EXPECT_EQ(cycle.cpu.value().user, 10ms);
}

TEST(Jdk8Recordings, CmsCycleRunsFromInitialMarkToReset) {
  const RecordedRun run = run_of("cms-churn.log");
  const Cycle& cycle = first(run.cycles, [](const Cycle& c) { return c.kind == kOld; });
  EXPECT_EQ(cycle.start.elapsed, 7376ms);
  EXPECT_EQ(cycle.duration, 7474ms - 7376ms);
  EXPECT_EQ(cycle.pauses, 2);
  EXPECT_THAT(outline(cycle.phases, 1),
              ElementsAre("Concurrent Mark", "Concurrent Preclean", "Concurrent Abortable Preclean",
                          "Concurrent Sweep", "Concurrent Reset"));
  // "7.437: [CMS-concurrent-abortable-preclean: 0.001/0.031 secs]"
  EXPECT_EQ(cycle.phases.at(2).start.elapsed, 7406ms);
  EXPECT_EQ(cycle.phases.at(2).duration, 31ms);
}

TEST(Jdk8Recordings, FailedPromotionIsOneFullCollection) {
  // "[ParNew (promotion failed): 14784K->14784K(14784K), ...][CMS: 40174K->40959K(40960K), ...]
  // 45402K->41062K(55744K), [Metaspace: 7671K->7671K(1056768K)], 0.0805320 secs]"
  const RecordedRun run = run_of("cms-promotion.log");
  const Cycle& cycle =
      first(run.cycles, [](const Cycle& c) { return c.failure == Failure::kPromotion; });
  EXPECT_EQ(cycle.kind, kFull);
  EXPECT_EQ(cycle.duration, 80532us);
  EXPECT_EQ(cycle.spaces[kOldSpace].before, (45402 - 14784) * kKiB);
  EXPECT_EQ(cycle.spaces[kYoungSpace].after, (41062 - 40959) * kKiB);
  EXPECT_EQ(cycle.spaces[hotspot::kMetaspace].after, 7671 * kKiB);
  EXPECT_EQ(cycle.spaces[hotspot::kMetaspace].committed, std::nullopt);
  EXPECT_EQ(cycle.promoted, std::nullopt);
}

TEST(Jdk8Recordings, OnlyNamedConcurrentModeFailuresCount) {
  const auto failures = [](std::string_view file) {
    return std::ranges::count(run_of(file).cycles, Failure::kConcurrentMode, &Cycle::failure);
  };
  EXPECT_EQ(failures("cms-failure.log"), 9);
  EXPECT_EQ(failures("cms-foreground.log"), 0);  // its nine are "interrupted"
}

TEST(Jdk8Recordings, CmsCycleWithoutDetailsHasNoDuration) {
  const RecordedRun run = run_of("cms-plain.log");
  const Cycle& cycle = first(run.cycles, [](const Cycle& c) { return c.kind == kOld; });
  EXPECT_TRUE(cycle.complete);
  EXPECT_EQ(cycle.duration, std::nullopt);
}

TEST(Jdk8Recordings, ScavengeIsPartOfItsRemark) {
  const RecordedRun run = run_of("cms-incremental.log");
  const Pause& remark = first(run.pauses, [](const Pause& p) { return p.name == "Pause Remark"; });
  EXPECT_EQ(remark.gc_id, 2);
  EXPECT_EQ(remark.duration, 1827300ns);
  EXPECT_THAT(
      outline(remark.phases, 1),
      testing::UnorderedElementsAre("Pause Young", "Rescan (parallel)", "Reference Processing",
                                    "Class Unloading", "Scrub Symbol Table", "Scrub String Table"));
  EXPECT_THAT(outline(remark.phases, 2), testing::Contains(" SoftReference"));

  const Cycle& young = first(run.cycles, [](const Cycle& c) { return c.gc_id == 9; });
  EXPECT_EQ(young.duration, 735600ns);
  EXPECT_EQ(young.pauses, 0);
}

TEST(Jdk8Recordings, G1DetailsGoToThePauseBeforeThem) {
  // "[Eden: 2048.0K(2048.0K)->0.0B(1024.0K) Survivors: 0.0B->1024.0K Heap:
  // 2048.0K(49152.0K)->1976.5K(49152.0K)]"
  const RecordedRun run = run_of("g1-details.log");
  const Cycle& cycle = run.cycles.at(0);
  EXPECT_EQ(cycle.name, "Pause Young (Normal)");
  EXPECT_EQ(cycle.duration, 9683900ns);
  EXPECT_EQ(cycle.heap.after, 1976 * kKiB + 512);
  EXPECT_EQ(cycle.spaces[hotspot::kEden].before, 2 * kMiB);
  EXPECT_EQ(cycle.spaces[hotspot::kSurvivor].after, kMiB);
  EXPECT_EQ(cycle.promoted, 952 * kKiB + 512);
  EXPECT_EQ(cycle.cpu.value().real, 20ms);

  const std::vector<Phase>& phases = run.pauses.at(0).phases;
  const auto named = [&](const char* name) {
    return first(phases, [&](const Phase& phase) { return phase.name == name; });
  };
  EXPECT_EQ(named("Evacuate Collection Set").duration, 8900us);
  EXPECT_EQ(named("Reference Processing").duration, 600us);
  EXPECT_EQ(named("Reference Processing").depth, 2);
}

TEST(Jdk8Recordings, G1CycleThatAFullCollectionAbortsKeepsItsPauses) {
  const RecordedRun run = run_of("g1-details.log");
  const Cycle& aborted = first(run.cycles, [](const Cycle& c) { return c.gc_id == 9; });
  EXPECT_FALSE(aborted.complete);
  EXPECT_EQ(aborted.pauses, 2);
  EXPECT_TRUE(first(run.cycles, [](const Cycle& c) { return c.gc_id == 17; }).complete);
  EXPECT_EQ(first(run.cycles, [](const Cycle& c) { return c.gc_id == 8; }).type,
            "Concurrent Start");
  EXPECT_EQ(std::ranges::count(run.pauses, Failure::kEvacuation, &Pause::failure), 2);
}

TEST(Jdk8Recordings, G1TenuringBecomesSamples) {
  const RecordedRun run = run_of("g1-details.log");
  const auto is_age = [](const Sample& s) { return s.kind->name == "g1_tenuring_age_bytes"; };
  EXPECT_EQ(std::ranges::count_if(run.samples, is_age), 16);
  EXPECT_EQ(run.samples.size(), 16 + 2 * 18);
  const Sample& age = first(run.samples, is_age);
  EXPECT_EQ(age.gc_id, 1);
  EXPECT_EQ(age.detail, "1");
  EXPECT_EQ(age.value, 991560);
}

TEST(Jdk8Recordings, StoppedTimeEndsAtItsStamp) {
  const RecordedRun run = run_of("g1-details.log");
  ASSERT_EQ(run.safepoints.size(), 23);
  EXPECT_EQ(run.safepoints[0].duration, 9837us);
  EXPECT_EQ(run.safepoints[0].time_to_safepoint, 18us);
  EXPECT_EQ(run.safepoints[0].start.elapsed, 129ms - 9837us);
}

Recorded read_set(std::initializer_list<std::string> files) {
  const auto reader = [&](BufferedInput& /*input*/, Reading& reading) {
    LogReader set(reading, {});
    for (const std::string& text : files) {
      MemorySource source(text);
      BufferedInput input(source);
      set.read(input);
    }
    set.finish();
  };
  return record(reader, "");
}

std::string part(std::string_view suffix) {
  return log_text(std::string("parallel-rotated/gc.log.").append(suffix));
}

TEST(Jdk8Rotation, RepeatedHeaderIsNoRestart) {
  const Recorded recorded = read_set({part("3"), part("0"), part("1"), part("2.current")});
  ASSERT_EQ(recorded.runs.size(), 1);
  EXPECT_EQ(recorded.runs[0].pauses.size(), 123);
  EXPECT_TRUE(recorded.diagnostics.empty());
  // What the JVM allocated before the oldest file is not this set's.
  EXPECT_EQ(recorded.runs[0].cycles.at(0).allocated, std::nullopt);
}

TEST(Jdk8Rotation, MissingFileIsAGap) {
  const Recorded recorded = read_set({part("3"), part("1")});
  ASSERT_EQ(recorded.runs.size(), 1);
  EXPECT_TRUE(recorded.has(Problem::kGap));
  ASSERT_EQ(recorded.runs[0].losses.size(), 1);
  // File 3 ends with a pause of 0.0176942 s at 9.705, and file 1 starts at 11.090.
  EXPECT_EQ(recorded.runs[0].losses[0].duration, 11090ms - 9705ms - 17694200ns);
  EXPECT_EQ(recorded.runs[0].cycles.at(41).allocated, std::nullopt);
}

TEST(Jdk8Rotation, FileOfALaterJvmTakesItsHeaderAlong) {
  const Recorded recorded = read_set({log_text("g1-plain.log"), log_text("cms-churn.log")});
  ASSERT_EQ(recorded.runs.size(), 2);
  EXPECT_EQ(recorded.runs[1].run.collector, hotspot::kCms);

  const Recorded wrapped = read_set({log_text("cms-failure.log"), part("3")});
  ASSERT_EQ(wrapped.runs.size(), 2);
  EXPECT_EQ(wrapped.runs[0].run.collector, hotspot::kCms);
  EXPECT_EQ(wrapped.runs[1].run.runtime_version, "1.8.0_472-b08");
  EXPECT_FALSE(wrapped.has(Problem::kGap));
}

}  // namespace
}  // namespace gcconv::test::jdk8
