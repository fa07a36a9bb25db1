#include "model/runtimes/hotspot/profile.h"

#include <charconv>
#include <memory>
#include <utility>

#include "model/runtimes/hotspot/derived_samples.h"
#include "model/runtimes/hotspot/facts.h"
#include "model/runtimes/hotspot/metrics.h"
#include "model/runtimes/hotspot/rules.h"

namespace gcconv::hotspot {
namespace {

constexpr Format kFormats[] = {kUnifiedLog,         kJdk8Log, kJfr, kJfrJson, kJstat, kHeapHistory,
                               kSafepointStatistics};
constexpr Collector kCollectors[] = {kSerial, kParallel, kCms, kG1, kZgc, kShenandoah, kEpsilon};
constexpr Space kSpaces[] = {kYoungSpace, kEden, kSurvivor, kOldSpace, kHumongous, kMetaspace};
constexpr Space kChartedSpaces[] = {kOldSpace, kHumongous, kMetaspace};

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

std::string_view unified_option_for(Lack lack, Collector collector) {
  switch (lack) {
    case Lack::kTimestamps:
      return "the time and uptime decorators of -Xlog";
    case Lack::kDates:
      return "the time decorator of -Xlog";
    case Lack::kSafepoints:
      return "-Xlog:safepoint";
    case Lack::kCpuTimes:
      return collector == kZgc || collector == kShenandoah ? "" : "-Xlog:gc*";
    default:
      return "-Xlog:gc*";
  }
}

std::string_view jdk8_option_for(Lack lack) {
  switch (lack) {
    case Lack::kTimestamps:
    case Lack::kDates:
      return "-XX:+PrintGCDateStamps";
    case Lack::kCauses:
      return "-XX:+PrintGCCause";
    case Lack::kSafepoints:
      return "-XX:+PrintGCApplicationStoppedTime";
    default:
      return "-XX:+PrintGCDetails";
  }
}

std::string_view jfr_event_for(Lack lack) {
  switch (lack) {
    case Lack::kSafepoints:
      return "the JFR events jdk.SafepointBegin and jdk.SafepointEnd";
    case Lack::kCpuTimes:
      return "the JFR event jdk.GCCPUTime";
    case Lack::kPauses:
      return "the JFR event jdk.GCPhasePause";
    default:
      return "the JFR event jdk.GCHeapSummary";
  }
}

// No option makes a fragment tell more, so the remedy is a real log.
std::string_view fragment_remedy_for(Lack lack, const Run& run) {
  if (lack == Lack::kTimestamps && run.format == kJstat) return "jstat's option -t";
  if (run.runtime_version.empty()) {
    return "a GC log, with -Xlog:gc*,safepoint:file=gc.log:time,uptime,tags (JDK 9 and later) or "
           "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps "
           "-XX:+PrintGCApplicationStoppedTime (JDK 8)";
  }
  return java_version(run) >= 9 ? "a GC log, with -Xlog:gc*,safepoint:file=gc.log:time,uptime,tags"
                                : "a GC log, with -Xloggc:gc.log -XX:+PrintGCDetails "
                                  "-XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime";
}

std::string_view option_for(Lack lack, const Run& run) {
  if (run.format->is_fragment()) return fragment_remedy_for(lack, run);
  if (is_recording(run.format)) return jfr_event_for(lack);
  return run.format == kJdk8Log ? jdk8_option_for(lack) : unified_option_for(lack, run.collector);
}

std::unique_ptr<RunSink> with_derived_samples(const Run& run, std::unique_ptr<RunSink> next) {
  if (run.format->is_fragment()) return next;
  return std::make_unique<DerivedSamples>(run, std::move(next));
}

// Generational ZGC's first level of phases only names the generation.
bool names_a_generation(const Phase& phase) {
  return phase.name.view().starts_with("Young Generation") || phase.name == "Old Generation";
}

}  // namespace

constinit const RuntimeProfile kProfile{
    .name = "hotspot",
    .version_title = "JDK",
    .out_of_memory_error = "OutOfMemoryError",
    .how_to_log =
        "a JVM writes it with -Xlog:gc*,safepoint:file=gc.log (JDK 9 and later) or -Xloggc:gc.log "
        "-XX:+PrintGCDetails (JDK 8)",
    .formats = kFormats,
    .collectors = kCollectors,
    .spaces = kSpaces,
    .samples = kSamples,
    .classify_cause = classify_cause,
    .stops_for_more_than_gc = true,
    .committed_nears_limit = true,
    .how_to_record = option_for,
    .with_derived_samples = with_derived_samples,
    .metrics = list_metrics,
    .add_metric_analyses = [](Analyses& analyses) { analyses.add<CollectorCounts>(); },
    .rules = list_rules,
    .add_rule_analyses = add_evidence,
    .add_facts = add_collector_facts,
    .add_missing_facts = add_missing_facts,
    .charted_spaces = kChartedSpaces,
    .sample_charts = kSampleCharts,
    .is_heading_phase = names_a_generation,
};

int java_version(const Run& run) {
  std::string_view text = run.runtime_version.view();
  if (text.starts_with("1.")) text.remove_prefix(2);
  int version = run.format == kUnifiedLog ? 9 : 8;
  if (run.format != kJdk8Log) std::from_chars(text.data(), text.data() + text.size(), version);
  return version;
}

}  // namespace gcconv::hotspot
