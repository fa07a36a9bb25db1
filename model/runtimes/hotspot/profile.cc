#include "model/runtimes/hotspot/profile.h"

#include <charconv>
#include <memory>
#include <utility>

#include "model/analysis/metrics/facts.h"
#include "model/runtimes/hotspot/derived_samples.h"
#include "model/runtimes/hotspot/evidence/phase_work.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/facts.h"
#include "model/runtimes/hotspot/hints.h"
#include "model/runtimes/hotspot/metrics.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/sizing/sizing.h"

namespace gcconv::hotspot {
namespace {

constexpr Format kFormats[] = {kUnifiedLog, kJdk8Log,  kJfr,         kJfrJson,
                               kJstat,      kPerfData, kHeapHistory, kSafepointStatistics};
constexpr Collector kCollectors[] = {kSerial, kParallel, kCms, kG1, kZgc, kShenandoah, kEpsilon};
constexpr Space kSpaces[] = {kYoungSpace, kEden, kSurvivor, kOldSpace, kHumongous, kMetaspace};
constexpr Space kChartedSpaces[] = {kOldSpace, kHumongous, kMetaspace};

constexpr std::string_view kPlatformPackages[] = {
    "java.",        "javax.",  "jdk.",  "sun.", "com.sun.crypto.", "com.sun.management.",
    "com.sun.org.", "kotlin.", "scala."};

constexpr SampleChart::Line kIhopLines[] = {
    {SampleName("g1_ihop_occupancy_bytes"), "occupancy"},
    {SampleName("g1_ihop_threshold_bytes"), "threshold (IHOP)"}};
constexpr SampleChart::Line kCopiedLines[] = {{SampleName("g1_copied_bytes"), "copied"}};
constexpr SampleChart::Line kLiveLines[] = {{SampleName("zgc_live_bytes"), "live"}};
constexpr SampleChart::Line kCycleLines[] = {{SampleName("zgc_allocated_bytes"), "allocated"},
                                             {SampleName("zgc_reclaimed_bytes"), "reclaimed"}};
constexpr SampleChart::Line kFillingLines[] = {
    {SampleName("cms_promotion_rate_bytes_per_s"), "by promotion"},
    {SampleName("cms_allocation_rate_bytes_per_s"), "directly"}};
constexpr SampleChart kSampleCharts[] = {
    {"When G1 starts marking", kIhopLines},
    {"Copied by evacuation", kCopiedLines},
    {"Found live by marking", kLiveLines},
    {"Allocated and reclaimed during a cycle", kCycleLines},
    {"How fast the old generation fills", kFillingLines},
};

std::unique_ptr<RunSink> with_derived_samples(const Run& run, const Wants& wants,
                                              std::unique_ptr<RunSink> next) {
  if (run.format->is_fragment()) return next;
  return std::make_unique<DerivedSamples>(run, wants, std::move(next));
}

// Generational ZGC's first level of phases only names the generation.
bool names_a_generation(const Phase& phase) {
  return phase.name.view().starts_with("Young Generation") || phase.name == "Old Generation";
}

void add_lifetime_facts(FactList& list) {
  list.add("Since its start", {"{lifetime_s}", "{lifetime_cycles_young} young",
                               "{lifetime_cycles_full} full", "paused for {lifetime_pause_ms}"});
}

// JFR times only the small parts of a young pause.
Name main_work_of(const Pause& pause) {
  const std::string_view name = pause.name.view();
  const bool copies = name.starts_with("Pause Young") || name.starts_with("Pause Mixed") ||
                      (name.starts_with("Pause Initial Mark") && pause.kind == CycleKind::kYoung);
  return copies ? Name("Evacuation (the rest of young pauses)") : Name();
}

}  // namespace

constinit const RuntimeProfile kProfile{
    .name = "hotspot",
    .version_title = "JDK",
    .out_of_memory_error = "OutOfMemoryError",
    .how_to_log =
        "a JVM writes it with -Xlog:gc*,safepoint:file=gc.log (JDK 9 and later) or -Xloggc:gc.log "
        "-XX:+PrintGCDetails (JDK 8)",
    .how_to_collect_fully = "jcmd PID GC.run",
    .formats = kFormats,
    .collectors = kCollectors,
    .spaces = kSpaces,
    .samples = kSamples,
    .classify_cause = classify_cause,
    .trigger_of = trigger_of,
    .starts_marking =
        [](const Pause& pause) { return pause.name == "Pause Young (Concurrent Start)"; },
    .work_of = work_of,
    .is_gc_operation = is_gc_operation,
    .stops_for_more_than_gc = true,
    .committed_nears_limit = true,
    .how_to_record = option_for,
    .with_derived_samples = with_derived_samples,
    .metrics = list_metrics,
    .add_metric_analyses = [](Analyses& analyses) { analyses.add<CollectorCounts>(); },
    .rules = list_rules,
    .size_heap = size_heap,
    .allocations = {kPlatformPackages, how_to_get_allocations},
    .add_leading_facts = add_lifetime_facts,
    .add_facts = add_collector_facts,
    .add_missing_facts = add_missing_facts,
    .charted_spaces = kChartedSpaces,
    .sample_charts = kSampleCharts,
    .is_heading_phase = names_a_generation,
    .main_work_of = main_work_of,
};

std::optional<int> java_version(const Run& run) {
  std::string_view text = run.runtime_version.view();
  if (text.starts_with("1.")) text.remove_prefix(2);
  int version = 0;
  const bool is_known =
      std::from_chars(text.data(), text.data() + text.size(), version).ec == std::errc();
  return is_known ? std::optional(version) : std::nullopt;
}

}  // namespace gcconv::hotspot
