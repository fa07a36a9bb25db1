// The rules about a JVM's settings that did not suit its run.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/liveset/live_set.h"
#include "model/records/quantities.h"
#include "model/rules/grading.h"
#include "model/rules/leak_rules.h"
#include "model/rules/pause_rules.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"

namespace gcconv::hotspot {
namespace {

constexpr Threshold kOneCpu{"cpus", Past::kUnder, 2, "The JVM picks Serial by itself with one CPU"};
constexpr Threshold kLittleMemory{"memory_bytes", Past::kUnder, 1792 * kMiB,
                                  "Or with this little memory"};

constexpr Threshold kNearDefault{
    "off_default_pct", Past::kUnder, 2,
    "How far the limit is from the JVM's default for its memory, which it rounds up"};
constexpr Threshold kWidePointers{"heap_max_bytes", Past::kFrom, kWidePointersFrom,
                                  "Pointers are twice as wide from here"};
constexpr Threshold kNoGain{"heap_max_bytes", Past::kUnder, kWidePointersPayFrom,
                            "That makes a typical program's objects half as large again"};

constexpr Threshold kMoreThreadsThanCpus{"gc_threads", Past::kOver, 0,
                                         "The limit is the number of CPUs"};
constexpr Threshold kSeveralRegrowths{"regrowths", Past::kFrom, 3,
                                      "Once or twice is a change of load"};

constexpr Threshold kWorthSaving{"spare_bytes", Past::kFrom, 512 * kMiB,
                                 "Committed, beyond what keeps pauses under 5%"};
constexpr Threshold kManyTimesNeed{"committed_of_need_pct", Past::kFrom, 300,
                                   "The model is too rough to tell less"};
constexpr Threshold kPastStartUp{"duration_s", Past::kFrom, 30,
                                 "A shorter run may not have seen its load"};

Judgement measure_default_collector(Trial& t) {
  const Settings& settings = settings_of(t.analyses);
  const std::optional<Count> cpus = settings.number(kCpus);
  const bool was_asked_for =
      settings.is_users("UseSerialGC") || is_at_least(Jdk::kG1OnAnyMachine, t.run);
  if (t.saw("collector_options", was_asked_for ? 1 : 0)) return Cleared{};
  const bool has_one_cpu = cpus && t.passes(kOneCpu, *cpus);
  const bool has_little_memory = settings.memory() && t.passes(kLittleMemory, *settings.memory());
  if (t.run.collector != kSerial || !(has_one_cpu || has_little_memory)) {
    if (!cpus || !settings.memory() || t.run.collector != kSerial)
      return Undecided{Lack::kSettings};
    return Cleared{};
  }
  return note_on_setting(
      has_one_cpu ? kCpus : kMemory, t,
      fmt::format("The collector is Serial, which the JVM picks by itself with {}.",
                  has_one_cpu ? "one CPU" : size_text(*settings.memory()) + " of memory"),
      t.passes(long_pause_threshold(t.summary), t.summary.of(CycleKind::kFull).pauses.longest));
}

Advice advice_on_default_collector(const Analyses& a, const Finding& found) {
  if (!found.can_be_a_cause)
    return {
        "Its full collections were short in this run, so it can stay. "
        "They grow with what is live."};
  const Advice to_g1 = switch_to_g1(summary_of(a).run);
  return {fmt::format("It collects the old generation in one long pause. Use G1: {}.{}", to_g1.text,
                      settings_of(a).number(kCpus) == 1 ? " Give it a second CPU too." : ""),
          to_g1.flags};
}

// A quarter of the memory, but no less than 125 MiB or else half of it. It stops where compressed
// pointers would end, or for ZGC at a quarter of the 128 GiB that MaxRAM was up to JDK 25.
Bytes default_heap_in(Bytes memory, Collector collector) {
  constexpr Bytes kUsualLeast = 125 * kMiB;
  constexpr Bytes kMostIfCompressed = 30 * kGiB;
  constexpr Bytes kPartOfMemory = 4;
  return std::clamp(memory / kPartOfMemory, std::min(memory / 2, kUsualLeast),
                    collector == kZgc ? kWidePointersFrom : kMostIfCompressed);
}

Judgement measure_default_heap_size(Trial& t) {
  const Settings& settings = settings_of(t.analyses);
  const Name options[] = {"MaxHeapSize", "MaxRAMPercentage", "MaxRAMFraction", "MaxRAM"};
  if (t.saw("heap_options",
            std::ranges::count_if(options, [&](Name flag) { return settings.is_users(flag); })))
    return Cleared{};
  if (!t.run.heap_max || !settings.memory()) return Undecided{Lack::kSettings};
  const Bytes by_default = default_heap_in(*settings.memory(), t.run.collector);
  if (!t.passes(kNearDefault, std::abs(percent_of(*t.run.heap_max, by_default) - 100)))
    return Cleared{};
  if (const std::optional<Fullest> live = most_live(t.analyses))
    t.passes(kWantsMore, live->percent());
  const bool was_too_little = wants_more_heap(t.analyses);
  if (!was_too_little && !settings.is_in_container()) return Cleared{};
  return note_on_setting(
      "MaxHeapSize", t,
      fmt::format("The heap's limit is the JVM's default of {} for {} of memory.",
                  size_text(*t.run.heap_max), size_text(*settings.memory())),
      was_too_little);
}

Advice advice_on_default_heap_size(const Analyses& a, const Finding& found) {
  if (!found.can_be_a_cause)
    return {
        "This run needed no more, so most of the container's memory is idle. Shrink the container, "
        "and raise -XX:MaxRAMPercentage to match."};
  Advice advice = larger_heap(a, "That was too little for this run.");
  if (settings_of(a).is_in_container() && is_at_least(Jdk::kContainerAware, summary_of(a).run)) {
    advice.text += fmt::format(
        " In its place, -XX:MaxRAMPercentage={} follows the container's limit.", kMostOfMemoryPct);
  }
  return advice;
}

Judgement measure_memory_left(Trial& t) {
  const std::optional<Bytes> memory = settings_of(t.analyses).memory();
  if (!t.run.heap_max || !memory) return Undecided{Lack::kSettings};
  const Bytes limit = *t.run.heap_max;
  if (!t.passes(kMostOfMemory, percent_of(limit, *memory)) ||
      !t.passes(kLittleLeft, *memory - limit))
    return Cleared{};

  const Bytes committed = t.summary.heap_committed_max.value_or(0);
  t.note("heap_committed_bytes", committed);
  const bool is_taken = is_near_memory(committed, *memory);
  // A container is killed, and not swapped out, so there it slows nothing down.
  Finding finding =
      note_on_setting("MaxHeapSize", t,
                      fmt::format("The heap may take {}, {:.0f}% of the {} of memory.",
                                  size_text(limit), percent_of(limit, *memory), size_text(*memory)),
                      is_taken && !settings_of(t.analyses).is_in_container());
  if (is_taken) finding.severity = Severity::kWarning;
  return finding;
}

Advice advice_on_memory_left(const Analyses& a, const Finding& /*found*/) {
  constexpr std::string_view kRisk =
      "The JVM needs memory outside the heap too, and is killed or swapped "
      "out when that runs short.";
  const Bytes lower = *most_heap(a);
  if (!would_fit_in(lower, a) || lower == 0) {
    return {fmt::format("{} The run needs its heap, so raise the memory to {}.", kRisk,
                        size_text(memory_for_heap(*summary_of(a).run.heap_max, a)))};
  }
  const Flags flags = lower_heap_limit(lower, a);
  return {fmt::format("{} Use {}, which leaves room for that.", kRisk, flags_text(flags)), flags};
}

Judgement measure_pointers(Trial& t) {
  const Settings& settings = settings_of(t.analyses);
  if (!t.run.heap_max) return Undecided{Lack::kSettings};
  if (!t.passes(kWidePointers, *t.run.heap_max) || !t.passes(kNoGain, *t.run.heap_max))
    return Cleared{};
  if (settings.is_on("UseCompressedOops") == true || settings.is_users("UseCompressedOops") ||
      (settings.find("UseCompressedOops") == nullptr &&
       settings.number("ObjectAlignmentInBytes") > kDefaultAlignment))
    return Cleared{};
  // A JDK 8 header lists that flag whenever it is on.
  if (settings.find("UseCompressedOops") == nullptr && t.run.format != kJdk8Log)
    return Undecided{Lack::kSettings};
  // Then heap-near-memory-limit asks for a smaller heap still.
  if (most_heap(t.analyses).value_or(kMaxBytes) < kMostWithCompressedPointers) return Cleared{};
  return note_on_setting("MaxHeapSize", t,
                         fmt::format("A heap of {} is just too large for compressed pointers, so "
                                     "each pointer takes twice the room.",
                                     size_text(*t.run.heap_max)),
                         false);
}

Advice advice_on_pointers(const Analyses& a, const Finding& /*found*/) {
  const Flags flags = would_fit_in(kMostWithCompressedPointers, a)
                          ? lower_heap_limit(kMostWithCompressedPointers, a)
                          : Flags{number_option("ObjectAlignmentInBytes", 2 * kDefaultAlignment)};
  return {fmt::format("{} brings them back, and most programs then fit more.", flags_text(flags)),
          flags};
}

std::optional<Count> cpus_in(const Settings& settings) {
  return settings.number(kCpus) ? settings.number(kCpus) : settings.number(kMachineCpus);
}

Judgement measure_gc_threads(Trial& t) {
  const std::optional<Count> threads = settings_of(t.analyses).number("ParallelGCThreads");
  const std::optional<Count> cpus = cpus_in(settings_of(t.analyses));
  if (!cpus && t.run.format == kJdk8Log)
    return Undecided{Lack::kSettings, "a JFR recording, as no such log gives the CPUs"};
  if (!(cpus > 0) || !threads) return Undecided{Lack::kSettings};
  if (!t.passes(kMoreThreadsThanCpus.at(*cpus), *threads)) return Cleared{};
  return note_on_setting(
      "ParallelGCThreads", t,
      fmt::format("There are {} GC threads for {}.", *threads, count_text(*cpus, "CPU")));
}

Advice fewer_gc_threads(const Analyses& a, const Finding& /*found*/) {
  constexpr Count kCpusForEachConcurrent = 4;
  const Count cpus = *cpus_in(settings_of(a));
  Flags flags{number_option("ParallelGCThreads", cpus)};
  // G1 does not start with more concurrent threads than parallel ones.
  if (settings_of(a).number("ConcGCThreads") > cpus)
    flags.push_back(number_option("ConcGCThreads", (cpus - 1) / kCpusForEachConcurrent + 1));
  return {fmt::format("They wait for each other, and use up a container's CPU quota early. Use {}.",
                      flags_text(flags)),
          flags};
}

Judgement measure_resizing(Trial& t) {
  const auto& e = t.get<HeapEvidence>();
  if (!t.summary.heap_committed_max) return Undecided{Lack::kSizes};
  // Giving memory back is what a small footprint takes.
  if (!t.passes(kSeveralRegrowths, e.regrowths.count) || t.summary.goal.aim == Aim::kFootprint)
    return Cleared{};
  return finding_on(e.regrowths, Severity::kNote,
                    fmt::format("The heap shrank by a third or more and grew back {}, to up to {}.",
                                count_text(e.regrowths.count, "time"), size_text(e.regrown_to)));
}

Advice larger_initial_heap(const Analyses& a, const Finding& /*found*/) {
  const Flag flag =
      heap_option("-Xms", std::max(in_whole_mib(a.get<HeapEvidence>().regrown_to), kMiB));
  return {fmt::format("Each time, collections come more often and the kernel must supply the pages "
                      "again. {} keeps the size that it returns to.",
                      flag.text()),
          {flag}};
}

template <bool Requested>
bool shrank_mostly_on_request(const Analyses& a, const Finding& effect) {
  return (a.get<HeapEvidence>().shrunk_on_request * 2 > effect.count) == Requested;
}

// Only memory that was committed costs anything.
Judgement measure_spare_heap(Trial& t) {
  if (!t.summary.heap_committed_max) return Undecided{Lack::kSizes};
  const Bytes heap = *t.summary.heap_committed_max;
  t.note("heap_committed_bytes", heap);
  if (!kWorthSaving.passed_by(heap) || ran_out_of_room(t.analyses)) return Cleared{};
  if (!t.passes(kPastStartUp, *t.summary.duration)) return Undecided{Lack::kRunningTime};
  const LiveTrend& trend = t.get<LiveSet>().trend();
  if (trend.is_rising()) return Cleared{};
  const std::optional<SizedHeap> sized = sized_heap(t.analyses);
  if (trend.course != LiveCourse::kSound) return Undecided{lack_for(trend.course)};
  if (!sized) return Undecided{Lack::kLiveSet};

  const Bytes enough = sized->best.least;
  if (!t.passes(kManyTimesNeed, percent_of(heap, enough)) ||
      !t.passes(kWorthSaving, heap - sized->best.heap))
    return Cleared{};
  Finding finding = note_on_setting(
      "MaxHeapSize", t,
      fmt::format("The heap took {}, {:.0f} times what this work needs with up to {} live.",
                  size_text(heap), percent_of(heap, enough) / 100, size_text(sized->live)),
      false);
  if (t.summary.goal.aim == Aim::kFootprint) finding.severity = Severity::kWarning;
  return finding;
}

Advice smaller_heap(const Analyses& a, const Finding& /*found*/) {
  const Recommendation best = sized_heap(a)->best;
  const Flags flags = joined({lower_heap_limit(best.heap, a), room_for_survivors(a)});
  return {fmt::format("If this run had the peak load, {} would save memory.{} `gcconv size` shows "
                      "how much more often it would collect.",
                      flags_text(flags),
                      best.least < best.heap ? " Measure again before going lower." : ""),
          flags};
}

}  // namespace

Finding note_on_setting(Name name, const Trial& t, std::string message, bool did_harm) {
  const Setting* setting = settings_of(t.analyses).find(name);
  return {
      .severity = Severity::kNote,
      .message = std::move(message),
      .worst = {.start = t.run.first, .where = setting != nullptr ? setting->where : Position()},
      .can_be_a_cause = did_harm};
}

std::vector<RuleSpec> setting_rules() {
  return {
      {.id = RuleId::kDefaultCollector,
       .finds = "Serial runs where the JVM picks it by itself, before JDK 27. A note",
       .collectors = {kSerial},
       .reads = analyses<Settings>(),
       .thresholds = {kOneCpu, kLittleMemory},
       .measure = measure_default_collector,
       .advise = advice_on_default_collector},
      {.id = RuleId::kDefaultHeapSize,
       .finds = "The limit is the default, and the run needed more or is in a container. A note",
       .reads = room_analyses(),
       .thresholds = {kNearDefault, kWantsMore},
       .measure = measure_default_heap_size,
       .advise = advice_on_default_heap_size,
       .causes = {{RuleId::kSoftReferences}, {RuleId::kMemoryLeak}}},
      {.id = RuleId::kHeapNearMemoryLimit,
       .finds =
           "The heap may take nearly all memory. A note, and a warning once that much is committed",
       .reads = room_analyses(),
       .thresholds = {kMostOfMemory, kLittleLeft},
       .measure = measure_memory_left,
       .advise = advice_on_memory_left},
      {.id = RuleId::kCompressedPointers,
       .finds = "The limit is just too large for compressed pointers. A note",
       .collectors = {kSerial, kParallel, kCms, kG1, kShenandoah},
       .reads = room_analyses(),
       .thresholds = {kWidePointers, kNoGain},
       .measure = measure_pointers,
       .advise = advice_on_pointers},
      {.id = RuleId::kGcThreads,
       .finds = "ParallelGCThreads is more than the CPUs. A note",
       .collectors = {kParallel, kCms, kG1, kZgc, kShenandoah},
       .reads = analyses<Settings>(),
       .thresholds = {kMoreThreadsThanCpus},
       .measure = measure_gc_threads,
       .advise = fewer_gc_threads},
      // ZGC and Shenandoah give memory back beside the program, and by design.
      {.id = RuleId::kHeapResizing,
       .finds = "The heap shrank and grew back. A note",
       .collectors = {kSerial, kParallel, kCms, kG1},
       .reads = analyses<HeapEvidence>(),
       .thresholds = {kShrunk, kGrownBack, kSeveralRegrowths},
       .measure = measure_resizing,
       .advise = larger_initial_heap,
       .causes = {{RuleId::kSoftReferences},
                  {RuleId::kExplicitGc, shrank_mostly_on_request<true>},
                  {RuleId::kMetaspace, shrank_mostly_on_request<false>},
                  {RuleId::kCodeCache, shrank_mostly_on_request<false>}}},
      {.id = RuleId::kHeapOversized,
       .finds = "The live set is level, and far more heap is committed than `size` "
                "finds that it needs. A note, or a warning where the goal is footprint",
       .collectors = {kSerial, kParallel, kG1, kZgc, kShenandoah},
       .needs = {Lack::kTimestamps},
       .reads = room_analyses(),
       .thresholds = {kPastStartUp, kManyTimesNeed, kWorthSaving},
       .measure = measure_spare_heap,
       .advise = smaller_heap},
  };
}

}  // namespace gcconv::hotspot
