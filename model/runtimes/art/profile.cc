#include "model/runtimes/art/profile.h"

#include "model/analysis/metrics/facts.h"
#include "model/rules/rule.h"

namespace gcconv::art {
namespace {

constexpr Format kFormats[] = {kLogcat};
constexpr Collector kCollectors[] = {kMarkSweep, kCopying, kMarkCompact};

std::string_view option_for(Lack lack, const Run& /*run*/) {
  return lack == Lack::kTimestamps || lack == Lack::kDates
             ? "`-v threadtime -v year -v zone` to logcat"
             : "";
}

void add_leading_facts(FactList& list) {
  list.add("Only a sample",
           {"Android logs only slow or explicit collections, so counts and totals are "
            "lower bounds, and percentiles and throughput are unknown"});
}

void add_facts(FactList& list, const Analyses& /*analyses*/) {
  list.add("Freed", {"{art_freed_bytes}", "and {art_large_freed_bytes} of large objects"});
  list.add("Free afterwards", {"as little as {art_free_min_pct} of the heap"});
}

Name own_word(CycleKind kind, Name /*name*/) {
  return kind == CycleKind::kOld    ? Name("concurrent")
         : kind == CycleKind::kFull ? Name("blocking")
                                    : Name("young");
}

}  // namespace

constinit const RuntimeProfile kProfile{
    .name = "art",
    .version_title = "Android",
    .facts_title = "Android",
    .out_of_memory_error = "OutOfMemoryError",
    .how_to_log = "Android always, into `adb logcat`",
    .formats = kFormats,
    .collectors = kCollectors,
    .samples = kSamples,
    .classify_cause = classify_cause,
    .old_cycles_measure_survivors = true,
    .long_pause = kFrame,
    .how_to_record = option_for,
    .metrics = [] { return metrics_of(kSamples, "Android"); },
    .rules = list_rules,
    .how_to_size = "The device sets an app's limit, which ActivityManager.getMemoryClass() gives.",
    .allocations = {.how_to_get = [](AllocationLack /*lack*/,
                                     const Run& /*run*/) -> std::string_view {
      return "for Android, record allocations in Android Studio's Memory Profiler";
    }},

    .leading_metric = "art_alloc_cycles",
    .add_leading_facts = add_leading_facts,
    .add_facts = add_facts,
    .word_for_cycle = own_word,
};

}  // namespace gcconv::art
