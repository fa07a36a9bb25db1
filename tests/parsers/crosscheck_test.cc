// A process's log and its flight recording are written by different code in the JVM, and are read
// by different code here, so each is a check on the other.
#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "model/runtimes/hotspot/profile.h"
#include "parsers/jfr/binary_reader.h"
#include "parsers/text/log_reader.h"
#include "tests/support/recorded.h"

namespace gcconv::test {
namespace {

struct Pair {
  explicit Pair(const std::string& stem)
      : log(record([](BufferedInput& in, Reading& reading) { read_log(in, reading); },
                   testdata("jfr/" + stem + ".log"))
                .runs.at(0)),
        recording(record(jfr::read_binary, testdata("jfr/" + stem + ".jfr")).runs.at(0)) {}

  RecordedRun log;
  RecordedRun recording;
};

// JDK 8 logs have no ids, and on JDK 11 a nested full collection is logged under the id before its
// own.
const Cycle* counterpart(const Cycle& recorded, const RecordedRun& log) {
  const Cycle* nearest = nullptr;
  const auto distance = [&](const Cycle& cycle) {
    return std::chrono::abs(*cycle.start.wall - *recorded.start.wall);
  };
  for (const Cycle& cycle : log.cycles) {
    if (cycle.gc_id == recorded.gc_id && cycle.kind == recorded.kind) return &cycle;
    const bool may_be =
        cycle.gc_id ? *cycle.gc_id + 1 == recorded.gc_id && recorded.kind == CycleKind::kFull
                    : cycle.start.wall.has_value();
    if (may_be && cycle.kind == recorded.kind &&
        (nearest == nullptr || distance(cycle) < distance(*nearest)))
      nearest = &cycle;
  }
  return nearest;
}

class LogAndRecording : public testing::TestWithParam<const char*> {};

TEST_P(LogAndRecording, AgreeCycleByCycle) {
  const Pair pair(GetParam());
  ASSERT_EQ(pair.log.run.collector, pair.recording.run.collector);
  const Collector collector = pair.log.run.collector;
  int compared = 0;
  for (const Cycle& recorded : pair.recording.cycles) {
    // The log has a failed promotion and the full collection after it as one cycle.
    if (!recorded.complete ||
        (recorded.failure == Failure::kPromotion && collector == hotspot::kCms))
      continue;
    SCOPED_TRACE(*recorded.gc_id);
    const Cycle* logged = counterpart(recorded, pair.log);
    ASSERT_NE(logged, nullptr);
    ++compared;
    EXPECT_TRUE(logged->complete);
    // Logs give no cause for marking, and Shenandoah's give its trigger instead.
    if (!logged->cause.empty() && collector != hotspot::kShenandoah) {
      EXPECT_EQ(logged->cause.view(), recorded.cause.view());
    }

    // Logs round down to MiB. ZGC's two readings are a page apart, and Shenandoah's further.
    if (collector == hotspot::kShenandoah && recorded.failure == Failure::kNone) continue;
    const Bytes slack = collector == hotspot::kZgc ? 4 * kMiB : kMiB;
    for (const auto size : {&Occupancy::before, &Occupancy::after}) {
      const bool after_young_attempt = size == &Occupancy::before && collector == hotspot::kCms &&
                                       recorded.kind == CycleKind::kFull;
      if (logged->heap.*size && recorded.heap.*size && !after_young_attempt) {
        EXPECT_LE(std::abs(*(logged->heap.*size) - *(recorded.heap.*size)), slack);
      }
    }
  }
  // The recording starts a few collections late.
  EXPECT_GE(compared, std::ranges::count(pair.log.cycles, true, &Cycle::complete) - 6);
}

INSTANTIATE_TEST_SUITE_P(Collectors, LogAndRecording,
                         testing::Values("jdk25-serial-pressure", "jdk25-parallel-chunks",
                                         "jdk8-cms-failure", "jdk11-cms-failure",
                                         "jdk17-g1-humongous", "jdk21-g1-churn",
                                         "jdk25-g1-evacfail", "jdk17-zgc-stalls",
                                         "jdk25-zgc-details", "jdk17-shenandoah-degenerated",
                                         "jdk25-shenandoah-generational"));

TEST(G1Values, AgreeBetweenADebugLogAndItsRecording) {
  const Pair pair("jdk21-g1-debug");
  std::multimap<std::tuple<GcId, std::string_view, std::string_view>, double> logged;
  const auto key = [](const Sample& sample) {
    return std::tuple(sample.gc_id.value_or(-1), sample.kind->name, sample.detail.view());
  };
  for (const Sample& sample : pair.log.samples) logged.emplace(key(sample), sample.value);

  std::map<std::string_view, int> compared;
  for (const Sample& recorded : pair.recording.samples) {
    const std::string_view name = recorded.kind->name;
    const auto [from, to] = logged.equal_range(key(recorded));
    if (from == to) continue;
    ++compared[name];
    // The log has two decimals, and the recording whole milliseconds and rates.
    const double slack = name.ends_with("_ms") || name.ends_with("_per_s") ? 1
                         : name.ends_with("_bytes")                        ? 0
                                                                           : 0.01;
    EXPECT_TRUE(std::any_of(
        from, to,
        [&](const auto& entry) { return std::abs(entry.second - recorded.value) <= slack; }))
        << name << " of GC " << *recorded.gc_id << ": " << from->second << " logged, "
        << recorded.value << " recorded";
  }
  for (const char* name :
       {"g1_ihop_threshold_bytes", "g1_ihop_allocation_rate_bytes_per_s",
        "g1_adaptive_ihop_marking_ms", "g1_adaptive_ihop_active", "g1_young_plab_allocated_bytes",
        "g1_old_plab_wasted_bytes", "g1_mmu_gc_time_ms", "g1_copied_bytes"}) {
    EXPECT_GT(compared[name], 10) << name;
  }
}

}  // namespace
}  // namespace gcconv::test
