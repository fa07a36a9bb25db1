// All that is particular to one runtime. Code outside parsers/ and model/runtimes/ never asks which
// runtime or collector it has: it asks the run's profile.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/records/sink.h"

namespace gcconv {

class Analyses;
class FactList;
class MissingFacts;
struct Metric;
struct RuleSpec;
struct Sizing;

// What an input can be without.
enum class Lack : std::uint8_t {
  kTimestamps,
  kDates,
  kPauses,
  kSafepoints,
  kCpuTimes,
  kSizes,
  kHeapLimit,
  kPhases,
  kCauses,
  kStalls,
  kFailures,
  kGenerations,
  kSettings,
  kMetaspace,
  // No option gives those below, so how_to_record() is not asked for them.
  kFullLog,      // it is a fragment
  kCollections,  // it has too few
  kRunningTime,  // it is too short
  kLostRecords,
  kAllCollections,  // the runtime logs only some
  kEndOfPause,
  kProgramOutput,  // where errors are printed
  kLiveSet,
  kFloors,  // enough of them for a trend
  kLateFloor,
  kClearTrend,
  kLongRise,
  kSteepRise,
  kRoomToRise,  // the heap ran out, so a level live set proves nothing
  kFullCollection,
  kUnloading,      // no collection has looked for classes to unload
  kProcessMemory,  // what lies outside the heap
  kTouchedHeap,    // how much of the heap is resident
  kLevelMemory,
  kStacks,      // their size
  kExceptions,  // that the program got
  kEndOfProcess,
  kWayOfEnding,
  kWaitForCpu,
};

enum class AllocationLack : std::uint8_t {
  kSamples,
  kStacks,
  kMoreSamples,
  kLostSamples,  // they add up to far less than was allocated
  kSizes,        // of the sampled objects
  kSurvivors,
  kStacksOfSurvivors,
  kPaths
};

// A chart of samples in the report.
struct SampleChart {
  struct Line {
    SampleKind kind;
    std::string_view label;
  };
  std::string_view title;
  std::span<const Line> lines;  // all in one unit
};

// The charts that any runtime's run can have.
std::span<const SampleChart> process_charts();

// What a runtime's recordings can say of allocation.
struct AllocationTerms {
  // How the names of its own libraries' classes begin. A site in those is shown with its caller.
  std::span<const std::string_view> platform_packages;
  // Each is a clause that says what to do, for a run that lacks this.
  std::string_view (*how_to_get)(AllocationLack lack, const Run& run) = nullptr;  // may be null
};

// A function that may be null says so. The others must be set.
struct RuntimeProfile {
  // Its words.
  std::string_view name;           // the value of the `runtime` metric
  std::string_view version_title;  // what stands before a version, such as "JDK"
  // The heading over its own facts. Where this is empty, the collector's name is.
  std::string_view facts_title;
  std::string_view out_of_memory_error = "out-of-memory error";
  // Says how to get an input that gcconv reads, such as "a JVM writes it with ...".
  std::string_view how_to_log;
  // A command that has a running program collect its whole heap. Empty if there is none.
  std::string_view how_to_collect_fully;
  std::span<const Format> formats;
  std::span<const Collector> collectors;
  std::span<const Space> spaces;
  std::span<const CycleFigure> cycle_figures;
  std::span<const CycleFigure> free_in_heap_after;  // those that give the free space in that size
  std::span<const SampleInfo> samples;
  CauseClass (*classify_cause)(std::string_view cause) = nullptr;
  // Why a full collection ran, where its cause does not tell. May be null.
  CauseClass (*trigger_of)(const Cycle& cycle, Format format) = nullptr;
  // Whether the pauses of the next concurrent cycle have this one's cause. May be null.
  bool (*starts_marking)(const Pause& pause) = nullptr;
  Work (*work_of)(std::string_view phase) = nullptr;  // may be null
  // Whether a safepoint of this name is the collector's. May be null.
  bool (*is_gc_operation)(std::string_view name) = nullptr;

  // How it behaves.
  bool stops_for_more_than_gc = false;  // so a spike cannot be ruled out without its safepoints
  bool names_runs_by_process = false;   // one input holds several programs
  // The heap after a concurrent old cycle is what survived it, however much was allocated
  // meanwhile.
  bool old_cycles_measure_survivors = false;
  // The heap before a concurrent cycle is that at its end, just before it frees any.
  bool measures_heap_before_at_end = false;
  // Where the limit is not given, the most heap committed is a fair stand-in for it.
  bool committed_nears_limit = false;
  // Two collections can begin in one pause, and each then has its share of it.
  bool collections_share_pauses = false;
  // Its allocation is sampled all the time, so much of it can come after the last collection.
  bool samples_allocation = false;
  Nanos long_pause = std::chrono::milliseconds(200);  // for a run without a pause goal

  // What to tell it, such as "-Xlog:safepoint", so that its next recording has what this one lacks.
  // Empty where there is no way to get it.
  std::string_view (*how_to_record)(Lack lack, const Run& run) = nullptr;

  // Puts a sink before `next` that adds samples worked out from the records. May be null.
  std::unique_ptr<RunSink> (*with_derived_samples)(const Run& run, const Wants& wants,
                                                   std::unique_ptr<RunSink> next) = nullptr;

  // Its own metrics, and the analyses that they are read off. Both may be null.
  std::vector<Metric> (*metrics)() = nullptr;
  void (*add_metric_analyses)(Analyses& analyses) = nullptr;

  // All rules that judge its runs. Among findings that rank alike, those of earlier rows come
  // first. Null for a runtime that this release does not know.
  std::span<const RuleSpec> (*rules)() = nullptr;
  // From the analyses of the rules: a forecast for each of `heaps` and for the recommended heap, or
  // with no `heaps` for a few around that. May be null.
  Sizing (*size_heap)(const Analyses& analyses, std::span<const Bytes> heaps) = nullptr;

  // Where that is null: a sentence on how to choose its heap.
  std::string_view how_to_size;

  AllocationTerms allocations;

  // A metric of its own that matters as much as pauses, for a table of runs. May be empty.
  std::string_view leading_metric;
  // GC's share of the CPU, where pauses say little of what it costs. May be null.
  std::optional<double> (*gc_cpu_pct)(const Analyses&) = nullptr;

  // For the summary page and the report. The functions may be null. Missing facts are asked for
  // only if the run has a completed cycle.
  void (*add_leading_facts)(FactList& facts) = nullptr;  // before the common ones
  void (*add_facts)(FactList& facts, const Analyses& analyses) = nullptr;
  void (*add_missing_facts)(MissingFacts& missing, const Analyses& analyses) = nullptr;
  std::span<const Space> charted_spaces;
  std::span<const SampleChart> sample_charts;
  // Whether a phase is only a heading over others, so that its time would count twice.
  bool (*is_heading_phase)(const Phase& phase) = nullptr;
  // What a pause mainly does, for one whose phases leave most of its time out. Empty if unknown.
  Name (*main_work_of)(const Pause& pause) = nullptr;
  // Its own word for a cycle, or a pause of one, of this kind and name. Empty for the common word.
  Name (*word_for_cycle)(CycleKind kind, Name name) = nullptr;
};

inline std::string_view how_to_record(Lack lack, const Run& run) {
  return run.format->remedy.empty() ? run.runtime->how_to_record(lack, run) : run.format->remedy;
}

// "young", or the runtime's own word, such as "gen0".
inline std::string_view word_for_cycle(CycleKind kind, Name name, const RuntimeProfile& runtime) {
  const Name own = runtime.word_for_cycle != nullptr ? runtime.word_for_cycle(kind, name) : Name();
  return own.empty() ? word_for(kind) : own.view();
}

// "; add -Xlog:safepoint", or nothing where there is no way to get it.
inline std::string remedy_for(Lack lack, const Run& run) {
  const std::string_view remedy = how_to_record(lack, run);
  return remedy.empty() ? std::string() : std::string("; add ").append(remedy);
}

// `what`, then "; record for longer" if there is a way to get more.
inline std::string with_remedy(std::string_view what, AllocationLack lack, const Run& run) {
  const auto how_to_get = run.runtime->allocations.how_to_get;
  const std::string_view remedy = how_to_get != nullptr ? how_to_get(lack, run) : "";
  return std::string(what).append(remedy.empty() ? "" : "; ").append(remedy);
}

// For how_to_record(): the only way to date a log that its runtime writes without dates.
inline constexpr std::string_view kDatesFromOutside =
    "a date to each line, as `kubectl logs --timestamps` and `journalctl -o short-iso-precise` do";

}  // namespace gcconv
