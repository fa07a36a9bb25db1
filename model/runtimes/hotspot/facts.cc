#include "model/runtimes/hotspot/facts.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/analysis/core/latest_statistics.h"
#include "model/analysis/core/sample_folds.h"
#include "model/analysis/core/summary.h"
#include "model/records/quantities.h"
#include "model/runtimes/hotspot/hints.h"
#include "model/runtimes/hotspot/metrics.h"
#include "model/runtimes/hotspot/profile.h"

namespace gcconv::hotspot {
namespace {

void add_g1(FactList& list, const Analyses& a) {
  list.add_counts("Young types", a.get<CollectorCounts>().g1_young_types);
  list.add("Evacuation", {"{evacuation_failures} failed", "{g1_copied_bytes} copied",
                          "{g1_regions_freed} regions freed",
                          "{g1_failed_objects} objects ({g1_failed_total_bytes}) left in place"});
  list.add("PLABs", {"young {g1_young_plab_allocated_bytes} ({g1_young_plab_wasted_bytes} wasted)",
                     "old {g1_old_plab_allocated_bytes} ({g1_old_plab_wasted_bytes} wasted)"});
  list.add("IHOP",
           {"threshold {g1_ihop_threshold_bytes}", "occupancy {g1_ihop_occupancy_bytes}",
            "old grows {g1_ihop_allocation_rate_bytes_per_s}", "marking {g1_ihop_marking_ms}"});
  list.add("Adaptive IHOP", {list.is_above_zero("g1_adaptive_ihop_active")
                                 ? "active at {g1_adaptive_ihop_threshold_bytes}"
                                 : "not yet active at {g1_adaptive_ihop_threshold_bytes}",
                             "predicts {g1_adaptive_ihop_allocation_rate_bytes_per_s} and marking "
                             "in {g1_adaptive_ihop_marking_ms}"});
  list.add("Pause goal", {"{g1_mmu_pause_target_ms}", "{g1_mmu_violations} violations"});
  list.add("Regions", {list.is_above_zero("g1_humongous_regions_max")
                           ? "up to {g1_humongous_regions_max} humongous"
                           : "{g1_humongous_regions_max} humongous",
                       "up to {g1_cset_regions_max} in a collection set"});
  list.add("Tenuring", {"at age {g1_tenuring_threshold}"});
}

void add_zgc_statistics(FactList& list, const Analyses& a) {
  constexpr auto kHeadlines = words("Allocation Rate", "Garbage Collection Cycle",
                                    "Minor Collection", "Major Collection", "Allocation Stall");
  for (const Statistic& row : a.get<LatestStatistics>().rows) {
    if (row.unit == "ops/s" || std::ranges::find(kHeadlines, row.name.view()) == kHeadlines.end()) {
      continue;
    }
    const Statistic::Window& whole_run = row.windows.back();
    list.facts.push_back(
        {std::string(row.name == "Garbage Collection Cycle" ? "Collection Cycle" : row.name.view()),
         fmt::format("mean {} {unit}, max {} {unit}, by ZGC's statistics",
                     number_text(whole_run.average), number_text(whole_run.maximum),
                     fmt::arg("unit", row.unit.view()))});
  }
}

void add_zgc(FactList& list, const Analyses& a) {
  const std::string_view state = !is_known(list.metrics["zgc_is_warm"])
                                     ? "the log starts too late to tell if it is warm"
                                 : list.is_above_zero("zgc_is_warm") ? "warm"
                                 : list.is_above_zero("zgc_duration_trustable")
                                     ? "not yet warm, but its duration estimate is trusted"
                                     : "not yet warm, and its duration estimate is not trusted";
  if (summary_of(a).cycles > 0) list.add("Warm-up", {"{zgc_warmup_cycles} of the cycles", state});
  list.add("Whole-heap cycle",
           {"{zgc_cycle_duration_avg_ms} on decaying average (its boost is not logged)",
            "idle for the last {zgc_time_since_last_cycle_s}"});
  list.add("In a cycle", {"up to {zgc_live_max_bytes} live", "{zgc_allocated_max_bytes} allocated",
                          "{zgc_used_high_bytes} used"});
  list.add("Machine", {"load up to {zgc_load_1m_max}"});
  add_zgc_statistics(list, a);
}

void add_cms(FactList& list) {
  list.add("Young", {"every {cms_young_period_ms}", "for {cms_young_duration_ms}",
                     "promoting {cms_young_promoted_bytes}"});
  list.add("Old fills at",
           {"{cms_consumption_rate_bytes_per_s}", "{cms_promotion_rate_bytes_per_s} by promotion",
            "{cms_allocation_rate_bytes_per_s} directly"});
  list.add("Background", {"every {cms_cycle_period_ms}", "for {cms_cycle_duration_ms}",
                          "{cms_cycle_to_sweep_ms} up to the sweep"});
  list.add("The last one", {"began {cms_time_since_cycle_start_s} before the end",
                            "ended {cms_time_since_cycle_end_s} before it"});
}

// A GC Heap History has no pauses, so this is all that it says of how long collections took.
void add_longest_cycle(FactList& list, const Analyses& a) {
  if (const std::optional<Nanos> longest = a.get<CollectorCounts>().longest_cycle) {
    list.facts.push_back({"Longest cycle", span_text(*longest)});
  }
}

}  // namespace

void add_collector_facts(FactList& list, const Analyses& analyses) {
  if (summary_of(analyses).run.format->is_fragment()) return add_longest_cycle(list, analyses);
  const Collector collector = summary_of(analyses).run.collector;
  if (collector == kG1) add_g1(list, analyses);
  if (collector == kZgc) add_zgc(list, analyses);
  if (collector == kCms) add_cms(list);
  const auto& counts = analyses.get<CollectorCounts>();
  list.add_counts("Triggers", counts.shenandoah_triggers);
  list.add_counts("Degenerated", counts.shenandoah_degenerated, "at an unknown point");
  list.add_counts("Full", counts.shenandoah_full, "directly");
}

void add_missing_facts(MissingFacts& missing, const Analyses& analyses) {
  const Summary& s = summary_of(analyses);
  const Run& run = s.run;
  const bool is_unified = run.format == kUnifiedLog;
  const auto has = [&](SampleName kind) {
    return analyses.get<SampleFolds>().value_of(kind).has_value();
  };

  // With the heap's sizes, it still takes two cycles to see it grow between them.
  const bool has_too_few =
      s.heap_after_max && (is_recording(run.format) || run.collector == kShenandoah);
  if (!s.allocated.value() && !has_too_few) missing.add("allocation", Lack::kSizes);
  if (!is_recording(run.format) && run.collector != kShenandoah && !s.promoted.value() &&
      s.of(CycleKind::kYoung).cycles > 0) {
    missing.add("promotion", how_to_get_promotion(analyses));
  }
  if (!s.gc_cpu.value()) missing.add("CPU time", Lack::kCpuTimes);
  if (run.collector == kG1 && is_unified && !has("g1_ihop_threshold_bytes")) {
    missing.add("IHOP and PLAB figures", kHowToGetG1Tuning);
  }
}

}  // namespace gcconv::hotspot
