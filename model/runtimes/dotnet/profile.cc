#include "model/runtimes/dotnet/profile.h"

#include <fmt/format.h>

#include "model/analysis/core/summary.h"
#include "model/analysis/metrics/facts.h"
#include "model/rules/rule.h"
#include "model/runtimes/dotnet/metrics.h"
#include "model/runtimes/dotnet/rules/sizing.h"

namespace gcconv::dotnet {
namespace {

constexpr Format kFormats[] = {kNettrace, kEtl, kEtlXml};
constexpr Collector kCollectors[] = {kWorkstationGc, kServerGc};
constexpr Space kAllSpaces[] = {kYoungSpace, kOldSpace, kGen0, kGen1, kGen2, kLoh, kPoh};
constexpr Space kChartedSpaces[] = {kGen0, kGen1, kGen2, kLoh, kPoh};
constexpr CycleFigure kCycleFigures[] = {
    kGeneration,    kBackground,     kPinnedObjects,      kMemoryLoad,
    kGen0FreeAfter, kGen2FreeBefore, kGenerationReason,   kCompacted,
    kHeaps,         kHeapImbalance,  kGen1FreeAfter,      kGen2FreeAfter,
    kLohFreeAfter,  kPohFreeAfter,   kFinalizableObjects, kFinalizableBytes};

constexpr std::string_view kPlatformPackages[] = {
    "System.",          "Microsoft.AspNetCore.", "Microsoft.Extensions.",
    "Microsoft.Win32.", "Microsoft.FSharp.",     "Interop.",
    "Interop+",         "dynamicClass."};

std::string_view events_for(Lack lack, const Run& /*run*/) {
  if (lack == Lack::kStalls) return "the provider Microsoft-Windows-DotNETRuntimePrivate:1:4";
  if (lack == Lack::kCpuTimes) return "the kernel's CPU samples, in an ETW trace";
  if (lack == Lack::kHeapLimit || lack == Lack::kSettings)
    return "a rundown, which is written when a trace is stopped before its "
           "process is killed";
  // Only PerfView's XML has no dates.
  return lack == Lack::kDates ? "the .etl or .nettrace format"
                              : "the runtime's GC events (keyword 0x1)";
}

std::string_view how_to_get_allocations(AllocationLack lack, const Run& run) {
  switch (lack) {
    case AllocationLack::kSamples:
      return "record with `dotnet-trace collect --profile gc-verbose`";
    case AllocationLack::kStacks:
      return run.format == kNettrace
                 ? "the names of methods come in a rundown when the trace is stopped, so stop it "
                   "before the process is killed"
                 : "the stacks of an ETW trace are not read; use --by type, or record a .nettrace";
    case AllocationLack::kMoreSamples:
      return "record for longer";
    case AllocationLack::kLostSamples:
    case AllocationLack::kSizes:
      return {};
    case AllocationLack::kSurvivors:
    case AllocationLack::kStacksOfSurvivors:
    case AllocationLack::kPaths:
      return "no .NET trace does, but `dotnet-gcdump collect` takes a dump that will";
  }
  return {};
}

void add_facts(FactList& list, const Analyses& analyses) {
  const auto& counts = analyses.get<GenerationCounts>();
  // The metrics gen2_*_cycles go by how a collection was announced, and these by how it ran.
  const Count misannounced =
      counts.generations[2].background - summary_of(analyses).of(CycleKind::kOld).cycles;
  const std::string blocking =
      misannounced > 0
          ? fmt::format("{{cycles_full}} blocking gen2 ({} announced as background)", misannounced)
          : "{cycles_full} blocking gen2";
  list.add("Collections",
           {"{gen0_cycles} gen0", "{gen1_cycles} gen1", "{cycles_old} background gen2", blocking,
            "{compacting_cycles} in all compacted"});
  list.add_counts("Why gen1", counts.generations[1].reasons);
  list.add_counts("Why gen2", counts.generations[2].reasons);
  list.add("Last sizes",
           {"gen0 {gen0_last_bytes}", "gen1 {gen1_last_bytes}", "gen2 {gen2_last_bytes}",
            "LOH {loh_last_bytes}", "POH {poh_last_bytes}"});
  list.add("Free in those", {"gen0 {gen0_fragmentation_pct}", "gen1 {gen1_fragmentation_pct}",
                             "gen2 {gen2_fragmentation_pct}", "LOH {loh_fragmentation_pct}",
                             "POH {poh_fragmentation_pct}"});
  if (counts.most_heaps > 1) {
    list.add("Heaps", {counts.fewest_heaps == counts.most_heaps ? "{heaps_max}"
                                                                : "{heaps_min} to {heaps_max}",
                       "the busiest had {heap_imbalance_pct} more survivors than the mean"});
  }
  list.add("Mean pause",
           {"gen0 {gen0_pause_mean_ms}", "gen1 {gen1_pause_mean_ms}", "gen2 {gen2_pause_mean_ms}"});
  list.add("Per collection",
           {"paused {cycle_pause_mean_ms} on average", "{cycle_pause_max_ms} at most"});
  list.add("Process", {"peak working set {peak_working_set_bytes}",
                       "peak virtual memory {peak_virtual_bytes}"});
}

void add_missing_facts(MissingFacts& missing, const Analyses& analyses) {
  const Summary& summary = summary_of(analyses);
  if (!summary.allocated.value())
    missing.add("allocation", "verbose GC events (--profile gc-verbose)");
  if (!summary.gc_cpu.value()) missing.add("CPU time", Lack::kCpuTimes);
}

Name word_for_collection(CycleKind kind, Name name) {
  if (kind == CycleKind::kOld) return "background gen2";
  if (kind == CycleKind::kFull) return "blocking gen2";
  if (name == "Gen0" || name == "Gen1") return name == "Gen0" ? Name("gen0") : Name("gen1");
  // A pause that two collections began in.
  return name.view().starts_with("Gen0")   ? Name("gen0 and background gen2")
         : name.view().starts_with("Gen1") ? Name("gen1 and background gen2")
                                           : Name();
}

}  // namespace

constinit const RuntimeProfile kProfile{
    .name = "dotnet",
    .version_title = ".NET",
    .facts_title = ".NET",
    .out_of_memory_error = "OutOfMemoryException",
    .how_to_log = "for .NET, record `dotnet-trace collect --profile gc-collect`",
    .how_to_collect_fully = "dotnet-gcdump collect -p PID",
    .formats = kFormats,
    .collectors = kCollectors,
    .spaces = kAllSpaces,
    .cycle_figures = kCycleFigures,
    .free_in_heap_after = kFreeAfter,
    .samples = kSamples,
    .classify_cause = classify_cause,
    .names_runs_by_process = true,
    .old_cycles_measure_survivors = true,
    .collections_share_pauses = true,
    .samples_allocation = true,
    .how_to_record = events_for,
    .metrics = list_metrics,
    .add_metric_analyses = [](Analyses& analyses) { analyses.add<GenerationCounts>(); },
    .rules = list_rules,
    .size_heap = size_heap,

    .allocations = {kPlatformPackages, how_to_get_allocations},
    .leading_metric = "heap_committed_max_bytes",
    .add_facts = add_facts,
    .add_missing_facts = add_missing_facts,
    .charted_spaces = kChartedSpaces,
    .word_for_cycle = word_for_collection,
};

}  // namespace gcconv::dotnet
