#include "model/runtimes/v8/profile.h"

#include "model/analysis/core/summary.h"
#include "model/analysis/metrics/facts.h"
#include "model/rules/rule.h"

namespace gcconv::v8 {
namespace {

constexpr Format kFormats[] = {kTraceGc, kTraceGcNvp};
constexpr Collector kCollectors[] = {kCollector};
constexpr SampleChart::Line kMarkingLines[] = {{kIncrementalMarking, "In all"},
                                               {kLongestStep, "Longest step"}};
constexpr SampleChart kCharts[] = {{"Incremental marking in each cycle", kMarkingLines}};

std::string_view option_for(Lack lack, const Run& /*run*/) {
  if (lack == Lack::kCauses) return "--trace-gc in place of --trace-gc-nvp";
  return lack == Lack::kDates ? kDatesFromOutside : "";
}

void add_facts(FactList& list, const Analyses& /*analyses*/) {
  if (list.is_above_zero("v8_incremental_marking_ms")) {
    list.add("Marking steps", {"{v8_incremental_marking_ms} besides the pauses",
                               "the longest {v8_incremental_step_max_ms}"});
  }
  list.add("Program's share", {"as low as {v8_mutator_utilization_pct} between two mark-compacts"});
  if (list.is_above_zero("v8_reduce_cycles"))
    list.add("Shrinking", {"{v8_reduce_cycles} of the collections tried to shrink the heap"});
}

void add_missing_facts(MissingFacts& missing, const Analyses& analyses) {
  if (summary_of(analyses).run.format == kTraceGc) missing.add("promotion", "--trace-gc-nvp");
}

Name own_word(CycleKind kind, Name name) {
  if (kind == CycleKind::kYoung)
    return name == kMinorMarkSweep ? Name("minor mark-sweep") : Name("scavenge");
  return kind == CycleKind::kOld ? Name("mark-compact") : Name("full mark-compact");
}

}  // namespace

constinit const RuntimeProfile kProfile{
    .name = "v8",
    .version_title = "V8",
    .how_to_log = "Node.js with --trace-gc, which NODE_OPTIONS refuses",
    .formats = kFormats,
    .collectors = kCollectors,
    .samples = kSamples,
    .classify_cause = classify_cause,
    .old_cycles_measure_survivors = true,
    .long_pause = std::chrono::milliseconds(100),
    .how_to_record = option_for,
    .metrics = [] { return metrics_of(kSamples, "V8"); },
    .rules = list_rules,
    .how_to_size =
        "Set --max-old-space-size to twice the live set that gcconv summary gives, or more.",
    .allocations = {.how_to_get = [](AllocationLack /*lack*/,
                                     const Run& /*run*/) -> std::string_view {
      return "for Node.js, run with --heap-prof, and open the profile in Chrome's DevTools";
    }},

    .leading_metric = "v8_incremental_marking_ms",
    .add_facts = add_facts,
    .add_missing_facts = add_missing_facts,
    .sample_charts = kCharts,
    .word_for_cycle = own_word,
};

}  // namespace gcconv::v8
