// Every value particular to a collector, against what `jfr print` gives for the same event.
#include <cmath>
#include <string>
#include <vector>

#include "tests/parsers/jfr/support.h"

namespace gcconv::jfr::test {
namespace {

constexpr double kMillis = 1e-6;  // from nanoseconds
constexpr double kPercent = 100;  // from a fraction

struct Source {
  std::string field;
  std::string sample;
  double scale = 1;
};

std::vector<Sample> samples_named(const RecordedRun& run, std::string_view name) {
  std::vector<Sample> found;
  for (const Sample& sample : run.samples) {
    if (sample.kind->name == name) found.push_back(sample);
  }
  return found;
}

void expect_as_printed(const std::string& stem, const std::string& type,
                       const std::vector<Source>& sources) {
  const RecordedRun run = only_run(recording(stem));
  const std::vector<Printed> events = printed(stem, type);
  for (const Source& source : sources) {
    SCOPED_TRACE(source.sample);
    const std::vector<Sample> samples = samples_named(run, source.sample);
    ASSERT_EQ(samples.size(), events.size());
    for (std::size_t i = 0; i < events.size(); ++i) {
      // Rates are kept in whole bytes a second, and fractions in millionths.
      const double rounding = source.sample.ends_with("_per_s") ? 0.5 : 1e-4;
      EXPECT_NEAR(samples[i].value, std::stod(events[i].text(source.field)) * source.scale,
                  rounding);
      for (const char* id : {"gcId", "statistics.gcId"}) {
        if (!events[i].fields.contains(id)) continue;
        EXPECT_EQ(samples[i].gc_id, events[i].number(id));
      }
      if (!events[i].fields.contains("id")) continue;
      EXPECT_EQ(samples[i].detail.view(), events[i].text("id"));
    }
  }
}

TEST(JfrSamples, G1Evacuation) {
  expect_as_printed("jdk21-g1-debug", "EvacuationInformation",
                    {{"cSetRegions", "g1_cset_regions"},
                     {"cSetUsedBefore", "g1_cset_used_before_bytes"},
                     {"cSetUsedAfter", "g1_cset_used_after_bytes"},
                     {"allocationRegions", "g1_allocation_regions"},
                     {"allocationRegionsUsedBefore", "g1_allocation_regions_used_before_bytes"},
                     {"allocationRegionsUsedAfter", "g1_allocation_regions_used_after_bytes"},
                     {"bytesCopied", "g1_copied_bytes"},
                     {"regionsFreed", "g1_regions_freed"}});
}

TEST(JfrSamples, G1EvacuationFailures) {
  expect_as_printed("jdk25-g1-evacfail", "EvacuationFailed",
                    {{"evacuationFailed.objectCount", "g1_failed_objects"},
                     {"evacuationFailed.firstSize", "g1_failed_first_bytes"},
                     {"evacuationFailed.smallestSize", "g1_failed_smallest_bytes"},
                     {"evacuationFailed.totalSize", "g1_failed_total_bytes"}});
}

TEST(JfrSamples, G1Plabs) {
  for (const auto& [type, prefix] :
       {std::pair<std::string, std::string>{"G1EvacuationYoungStatistics", "g1_young_plab_"},
        {"G1EvacuationOldStatistics", "g1_old_plab_"}}) {
    expect_as_printed("jdk21-g1-debug", type,
                      {{"statistics.allocated", prefix + "allocated_bytes"},
                       {"statistics.wasted", prefix + "wasted_bytes"},
                       {"statistics.used", prefix + "used_bytes"},
                       {"statistics.undoWaste", prefix + "undo_waste_bytes"},
                       {"statistics.regionEndWaste", prefix + "region_end_waste_bytes"},
                       {"statistics.regionsRefilled", prefix + "regions_refilled"},
                       {"statistics.directAllocated", prefix + "direct_allocated_bytes"},
                       {"statistics.failureUsed", prefix + "failure_used_bytes"},
                       {"statistics.failureWaste", prefix + "failure_waste_bytes"}});
  }
}

TEST(JfrSamples, G1Ihop) {
  expect_as_printed("jdk21-g1-debug", "G1BasicIHOP",
                    {{"threshold", "g1_ihop_threshold_bytes"},
                     {"thresholdPercentage", "g1_ihop_threshold_pct", kPercent},
                     {"targetOccupancy", "g1_ihop_target_occupancy_bytes"},
                     {"currentOccupancy", "g1_ihop_occupancy_bytes"},
                     {"recentMutatorAllocationSize", "g1_ihop_recent_allocation_bytes"},
                     {"recentMutatorDuration", "g1_ihop_recent_mutator_ms", kMillis},
                     {"recentAllocationRate", "g1_ihop_allocation_rate_bytes_per_s"},
                     {"lastMarkingDuration", "g1_ihop_marking_ms", kMillis}});
  expect_as_printed("jdk21-g1-debug", "G1AdaptiveIHOP",
                    {{"threshold", "g1_adaptive_ihop_threshold_bytes"},
                     {"thresholdPercentage", "g1_adaptive_ihop_threshold_pct", kPercent},
                     {"ihopTargetOccupancy", "g1_adaptive_ihop_target_occupancy_bytes"},
                     {"currentOccupancy", "g1_adaptive_ihop_occupancy_bytes"},
                     {"additionalBufferSize", "g1_adaptive_ihop_buffer_bytes"},
                     {"predictedAllocationRate", "g1_adaptive_ihop_allocation_rate_bytes_per_s"},
                     {"predictedMarkingDuration", "g1_adaptive_ihop_marking_ms", kMillis},
                     {"predictionActive", "g1_adaptive_ihop_active"}});
}

TEST(JfrSamples, G1Mmu) {
  const std::string stem = "jdk25-g1-evacfail";
  expect_as_printed(stem, "G1MMU",
                    {{"gcTime", "g1_mmu_gc_time_ms", kMillis},
                     {"pauseTarget", "g1_mmu_pause_target_ms", kMillis},
                     {"timeSlice", "g1_mmu_time_slice_ms", kMillis}});
  const RecordedRun run = only_run(recording(stem));
  EXPECT_TRUE(run.run.covers.mmu_violations);
  EXPECT_EQ(run.run.pause_goal, printed(stem, "G1MMU").front().span("pauseTarget"));
}

TEST(JfrSamples, G1Tenuring) {
  expect_as_printed("jdk21-g1-debug", "YoungGarbageCollection",
                    {{"tenuringThreshold", "g1_tenuring_threshold"}});
  std::vector<Printed> ages = printed("jdk21-g1-churn", "TenuringDistribution");
  std::erase_if(ages, [](const Printed& age) { return age.number("size") == 0; });
  const auto samples =
      samples_named(only_run(recording("jdk21-g1-churn")), "g1_tenuring_age_bytes");
  ASSERT_EQ(samples.size(), ages.size());
  for (std::size_t i = 0; i < ages.size(); ++i) {
    EXPECT_EQ(samples[i].detail.view(), ages[i].text("age"));
    EXPECT_EQ(std::llround(samples[i].value), ages[i].number("size"));
  }
}

TEST(JfrSamples, OtherCollectorsHaveNoG1Samples) {
  for (const Sample& sample : only_run(recording("jdk25-parallel-chunks")).samples)
    EXPECT_FALSE(sample.kind->name.starts_with("g1_")) << sample.kind->name;
}

TEST(JfrSamples, ZgcStatistics) {
  expect_as_printed("jdk25-zgc-details", "ZStatisticsCounter",
                    {{"increment", "zgc_statistic_counter"}});
  expect_as_printed("jdk25-zgc-details", "ZStatisticsSampler",
                    {{"value", "zgc_statistic_sampler"}});
}

TEST(JfrSamples, ZgcPages) {
  expect_as_printed("jdk25-zgc-details", "ZRelocationSetGroup",
                    {{"candidatePages", "zgc_pages"},
                     {"total", "zgc_pages_bytes"},
                     {"empty", "zgc_pages_empty_bytes"},
                     {"relocate", "zgc_pages_relocated_bytes"}});
  // The events name neither collection nor generation. The log has:
  //   GC(3) y: Small Pages: 29    GC(4) Y: Small Pages: 22    GC(4) O: Small Pages: 6
  std::map<std::pair<GcId, std::string_view>, double> pages;
  for (const Sample& sample :
       samples_named(only_run(recording("jdk25-zgc-details")), "zgc_pages")) {
    pages[{sample.gc_id.value_or(-1), sample.detail.view()}] = sample.value;
  }
  EXPECT_EQ(pages.at({3, "young small"}), 29);
  EXPECT_EQ(pages.at({4, "young small"}), 22);
  EXPECT_EQ(pages.at({4, "old small"}), 6);
}

}  // namespace
}  // namespace gcconv::jfr::test
