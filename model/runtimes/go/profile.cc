#include "model/runtimes/go/profile.h"

#include "model/analysis/metrics/facts.h"
#include "model/rules/rule.h"
#include "model/runtimes/go/pacing.h"
#include "model/runtimes/go/sizing.h"

namespace gcconv::go {
namespace {

constexpr Format kFormats[] = {kGcTrace};
constexpr Collector kCollectors[] = {kCollector};
constexpr SampleChart::Line kGoalLines[] = {{kHeapGoal, "Goal"}, {kStackScan, "Stacks"}};
constexpr SampleChart::Line kAssistLines[] = {{kAssistCpu, "Assists"},
                                              {kIdleMarkCpu, "Idle marking"}};
constexpr SampleChart kCharts[] = {{"Heap goal", kGoalLines},
                                   {"CPU time in each cycle", kAssistLines}};

std::vector<Metric> list_metrics() {
  std::vector<Metric> metrics = metrics_of(kSamples, "Go");
  metrics.insert(
      metrics.begin(),
      {.name = "go_gc_cpu_pct",
       .meaning = "gc_cpu_ms less go_uncounted_cpu_ms, as a share of duration_s times GOMAXPROCS",
       .read = [](const Analyses& a) -> Figure { return value_of(gc_cpu_pct(a)); },
       .worse = Worse::kHigher,
       .basis = Basis::kRate,
       .runtime = &kProfile,
       .group = "Go"});
  return metrics;
}

// Its pauses are short even when GC takes a third of the CPU.
void add_leading_facts(FactList& list) {
  list.add("GC's share of CPU", {"{go_gc_cpu_pct} of {go_procs} processors"});
}

void add_facts(FactList& list, const Analyses& /*analyses*/) {
  list.add("Marking", {"ran for {go_mark_ms}", "{go_assist_cpu_ms} of CPU in assists",
                       "{go_idle_mark_cpu_ms} on idle processors"});
  list.add("Last cycle", {"goal {go_heap_goal_bytes}", "stacks {go_stack_scan_bytes}"});
}

}  // namespace

constinit const RuntimeProfile kProfile{
    .name = "go",
    .version_title = "Go",
    .how_to_log = "Go with GODEBUG=gctrace=1",
    .formats = kFormats,
    .collectors = kCollectors,
    .samples = kSamples,
    .classify_cause = classify_cause,
    .old_cycles_measure_survivors = true,
    .measures_heap_before_at_end = true,
    .long_pause = std::chrono::milliseconds(10),
    .how_to_record =
        [](Lack lack, const Run& /*run*/) { return lack == Lack::kDates ? kDatesFromOutside : ""; },
    .metrics = list_metrics,
    .rules = list_rules,

    .size_heap = size_heap,
    .allocations = {.how_to_get = [](AllocationLack /*lack*/,
                                     const Run& /*run*/) -> std::string_view {
      return "for Go, use `go tool pprof -sample_index=alloc_space` on a heap profile";
    }},
    .leading_metric = "go_gc_cpu_pct",
    .gc_cpu_pct = gc_cpu_pct,
    .add_leading_facts = add_leading_facts,
    .add_facts = add_facts,
    .sample_charts = kCharts,
    .word_for_cycle =
        [](CycleKind kind, Name /*name*/) {
          return kind == CycleKind::kOld ? Name("concurrent") : Name();
        },
};

}  // namespace gcconv::go
