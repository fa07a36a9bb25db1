#include "model/runtimes/openj9/profile.h"

#include "model/analysis/metrics/facts.h"
#include "model/rules/rule.h"

namespace gcconv::openj9 {
namespace {

constexpr Format kFormats[] = {kVerboseGc};
constexpr Space kSpaces[] = {kYoungSpace, kOldSpace};
constexpr Space kChartedSpaces[] = {kOldSpace};

std::string_view option_for(Lack lack, const Run& /*run*/) {
  return lack == Lack::kHeapLimit ? "the log's first lines, which have maxHeapSize" : "";
}

// Marking and scavenging are the whole of their pauses, and so tell nothing more.
Work work_of(std::string_view phase) {
  if (phase == "classunload") return Work::kClassUnloading;
  return phase == "compact" ? Work::kCompaction : Work::kUnknown;
}

void add_facts(FactList& list, const Analyses& /*analyses*/) {
  list.add("Quanta",
           {"{openj9_quanta}", "{openj9_quantum_total_ms} in all", "max {openj9_quantum_max_ms}"});
  list.add("Nursery", {"tenure age {openj9_tenure_age}", "{openj9_tilt_pct} for allocation"});
  if (list.is_above_zero("openj9_percolates") || list.is_above_zero("openj9_aborted_scavenges"))
    list.add("Scavenges", {"{openj9_aborted_scavenges} aborted", "{openj9_percolates} percolated"});
  if (list.is_above_zero("openj9_concurrent_halted"))
    list.add("Markings", {"{openj9_concurrent_halted} halted"});
  if (list.is_above_zero("openj9_compactions")) list.add("Compactions", {"{openj9_compactions}"});
}

Name own_word(CycleKind kind, Name name) {
  if (kind == CycleKind::kYoung) return name == "partial gc" ? Name("partial") : Name("scavenge");
  return kind == CycleKind::kOld    ? Name("concurrent global")
         : kind == CycleKind::kFull ? Name("global")
                                    : Name();
}

}  // namespace

constinit const RuntimeProfile kProfile{
    .name = "openj9",
    .version_title = "build",
    .facts_title = "OpenJ9",
    .out_of_memory_error = "OutOfMemoryError",
    .how_to_log = "OpenJ9 with -Xverbosegclog:gc.log",
    .how_to_collect_fully = "jcmd PID GC.run",
    .formats = kFormats,
    .collectors = kCollectors,
    .spaces = kSpaces,
    .samples = kSamples,
    .classify_cause = classify_cause,
    .work_of = work_of,
    .stops_for_more_than_gc = true,
    .committed_nears_limit = true,
    .how_to_record = option_for,
    .metrics = [] { return metrics_of(kSamples, "OpenJ9"); },
    .rules = list_rules,
    .how_to_size =
        "Set -Xmx so that the live set that gcconv summary gives is 30 to 50% of tenure.",
    .allocations = {.how_to_get = [](AllocationLack /*lack*/,
                                     const Run& /*run*/) -> std::string_view {
      return "for OpenJ9, record with async-profiler's `-e alloc -o jfr`, which gcconv reads";
    }},

    .add_facts = add_facts,
    .charted_spaces = kChartedSpaces,
    .word_for_cycle = own_word,
};

}  // namespace gcconv::openj9
