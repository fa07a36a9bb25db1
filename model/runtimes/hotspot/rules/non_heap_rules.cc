// The rules about what a JVM ran out of besides its heap.
#include <fmt/format.h>

#include <algorithm>

#include "model/analysis/core/first_markers.h"
#include "model/records/quantities.h"
#include "model/rules/pause_rules.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"

namespace gcconv::hotspot {
namespace {

constexpr Threshold kSeveralAtLimit{"class_collections", Past::kFrom, 3,
                                    "It set off this many collections"};
constexpr Threshold kNearClassLimit{"class_limit_pct", Past::kFrom, 90,
                                    "And this much of its stated limit is in use"};
constexpr Threshold kManyForClasses{"class_collections", Past::kFrom, 10,
                                    "This many are more than start-up needs"};
constexpr Threshold kStuck{
    "without_growth_pct", Past::kFrom, 80,
    "Full ones that keep coming while nothing grows show a threshold that is at the limit"};

constexpr Threshold kEnoughUnloadings{"unloading_collections", Past::kFrom, 4,
                                      "Past the first minute; two for each half"};
constexpr Threshold kClassGrowth{"growth_in_each_half_pct", Past::kFrom, 10, "Of its first size"};
constexpr Threshold kClassGrowthSize{"growth_in_each_half_bytes", Past::kFrom, 4 * kMiB,
                                     "And this much, as it grows in chunks"};

constexpr Threshold kSeveralLate{"late_class_collections", Past::kFrom, 3,
                                 "A warning from this many after the first minute; one is a note"};
constexpr Threshold kCostlyStartUp{
    "paused_ms", Past::kFrom, 100,
    "Every program has a few at start-up, which are a note only if full ones take this long"};

constexpr Threshold kSeveralForCode{
    "code_collections", Past::kFrom, 5,
    "From JDK 20, a few are the normal way to free the code of start-up"};
constexpr Threshold kOftenForCode{"code_collections_pct", Past::kFrom, 25,
                                  "A warning from this much of all collections"};
constexpr Threshold kOftenFullForCode{"code_collections_pct", Past::kFrom, 10,
                                      "Or this much, if they are full ones"};
constexpr Threshold kFewFullForCode{"full_code_collections", Past::kFrom, 3,
                                    "Short of that, a note for this many full ones, or a long one"};

constexpr Threshold kSeveralDelayed{"delayed_collections", Past::kFrom, 3,
                                    "Native code delayed this many"};
constexpr Threshold kOftenDelayed{"delayed_collections_pct", Past::kFrom, 10,
                                  "And this much of all; JDK Mission Control warns here too"};

struct ClassSpace {
  std::string_view name;
  Name first_threshold;
  Name limit;
  std::string_view how_to_list_loaders;
};

ClassSpace class_space(const Analyses& a) {
  const Run& run = summary_of(a).run;
  if (a.get<TriggerEvidence>().has_permgen || is_before(Jdk::kNoPermGen, run)) {
    return {"PermGen", "PermSize", "MaxPermSize", "jmap -permstat PID"};
  }
  return {"Metaspace", "MetaspaceSize", "MaxMetaspaceSize", "jcmd PID VM.classloader_stats"};
}

std::string loader_leak_advice(const ClassSpace& space) {
  return fmt::format("class loaders are leaking; `{}` lists them.", space.how_to_list_loaders);
}

// Then only the part of it that compressed pointers reach can be full.
bool has_no_metaspace_limit(const Analyses& a) {
  const Settings& settings = settings_of(a);
  if (const Setting* limit = settings.find("MaxMetaspaceSize")) return limit->value == kNoLimit;
  // A JDK 8 header and a recording would both list the limit if there were one.
  return settings.find("CompressedClassSpaceSize") != nullptr;
}

struct FullClassSpace {
  bool is_compressed_part = false;
  Name flag;  // that limits it
  std::optional<Bytes> limit;
};

FullClassSpace full_class_space(const Analyses& a) {
  const Name whole = class_space(a).limit;
  const bool is_part = first_marker(MarkerKind::kOutOfClassPointers, a) ||
                       (!settings_of(a).number(whole) && has_no_metaspace_limit(a));
  const Name flag = is_part ? Name("CompressedClassSpaceSize") : whole;
  const std::optional<Bytes> stated = settings_of(a).number(flag);
  return {is_part, flag,
          stated || is_part ? stated : a.get<HeapEvidence>().metaspace_committed_max};
}

Judgement measure_full_class_space(Trial& t) {
  const Analyses& a = t.analyses;
  const auto& e = t.get<TriggerEvidence>();
  const std::optional<Event>& class_error = first_marker(MarkerKind::kOutOfClassPointers, a);
  const std::optional<Event>& error =
      class_error ? class_error : first_marker(MarkerKind::kOutOfMetadata, a);
  const std::optional<Bytes> stated = settings_of(a).number(class_space(a).limit);
  const bool is_full =
      t.saw("class_space_errors", error ? 1 : 0) ||
      t.saw("last_ditch_collections", e.metaspace_exhausted.count) ||
      (stated && t.summary.metadata_max && t.passes(kSeveralAtLimit, e.metaspace.count) &&
       t.passes(kNearClassLimit, percent_of(*t.summary.metadata_max, *stated))) ||
      (e.metaspace.worst.kind == CycleKind::kFull && t.passes(kManyForClasses, e.metaspace.count) &&
       t.passes(kStuck, percent_of(e.metaspace_without_growth, e.metaspace.count)));
  if (!is_full) return Cleared{};

  const FullClassSpace full = full_class_space(a);
  std::string message = fmt::format(
      "{} was full{}",
      full.is_compressed_part ? "The compressed class space of metaspace" : class_space(a).name,
      full.limit ? ", at " + size_text(*full.limit) : "");
  if (e.metaspace.count > 0)
    message += fmt::format(", and set off a collection {}", how_often(e.metaspace));
  message += error ? ". The program got an OutOfMemoryError." : ".";
  const Occurrences<Cycle>& seen =
      e.metaspace_exhausted.count > 0 ? e.metaspace_exhausted : e.metaspace;
  return Finding{Severity::kCritical, message, error ? *error : event_of(seen.worst),
                 std::max<Count>(e.metaspace.count, 1)};
}

Advice higher_class_limit(const Analyses& a, const Finding& /*found*/) {
  // Doubling would leave a limit under this too small, since little more than the JDK's classes
  // fit.
  constexpr Bytes kSmallLimit = 128 * kMiB;
  constexpr int kTimesSmallLimit = 4;
  constexpr Bytes kLargestCompressedPart = 3 * kGiB;  // that JVMs take
  const auto [is_part, name, limit] = full_class_space(a);
  const std::string afterwards =
      "A larger heap does not help. If it fills again, " + loader_leak_advice(class_space(a));
  if (!limit)
    return {fmt::format("Raise -XX:{}, whose value the input does not give. {}", name.view(),
                        afterwards)};
  const int times = *limit < kSmallLimit ? kTimesSmallLimit : 2;
  const Flag flag =
      size_option(name.view(), std::min(rounded_up(static_cast<double>(*limit) * times),
                                        is_part ? kLargestCompressedPart : kMaxBytes));
  return {fmt::format("Use {}, {} the {} at which it was full. {}", flag.text(),
                      times == 2 ? "twice" : "four times", size_text(*limit), afterwards),
          {flag}};
}

// Growth that this cannot see would have set off collections, which the next row looks at.
Judgement measure_class_growth(Trial& t) {
  const auto& e = t.get<HeapEvidence>();
  const std::vector<TimedBytes>& sizes = e.metaspace.points();
  if (!t.passes(kEnoughUnloadings, sizes.size())) return Cleared{};
  const Bytes middle = sizes[sizes.size() / 2].bytes;
  const Bytes growth = std::min(middle - sizes.front().bytes, sizes.back().bytes - middle);
  if (!t.passes(kClassGrowthSize, growth) ||
      !t.passes(kClassGrowth, percent_of(growth, sizes.front().bytes)))
    return Cleared{};
  return Finding{
      Severity::kWarning,
      fmt::format("{} keeps growing after classes were unloaded, from {} to {} in {}.",
                  class_space(t.analyses).name, size_text(sizes.front().bytes),
                  size_text(sizes.back().bytes), span_text(sizes.back().time - sizes.front().time)),
      e.last_metaspace, std::ssize(sizes)};
}

Judgement measure_class_threshold(Trial& t) {
  const auto& e = t.get<TriggerEvidence>();
  const bool are_many = t.passes(kSeveralLate, e.metaspace_after_start_up) ||
                        t.passes(kManyForClasses, e.metaspace.count);
  if (!are_many && !t.saw(kSeveralLate.name, e.metaspace_after_start_up) &&
      !(e.metaspace.worst.kind == CycleKind::kFull &&
        t.passes(kCostlyStartUp, total_of(e.metaspace))))
    return Cleared{};
  return finding_on(e.metaspace, are_many ? Severity::kWarning : Severity::kNote,
                    fmt::format("{} outgrew its threshold and set off a collection {}.",
                                class_space(t.analyses).name, how_often(e.metaspace)));
}

// The JVM collects whenever classes outgrow a threshold, and then raises that a little.
Advice higher_class_threshold(const Analyses& a, const Finding& /*found*/) {
  const ClassSpace space = class_space(a);
  constexpr std::string_view kAfterwards =
      "If it goes on, see whether its limit is set, and look for classes that "
      "are generated at run time.";
  const Settings& settings = settings_of(a);
  std::optional<Bytes> most = summary_of(a).metadata_max;
  keep_max(most, a.get<HeapEvidence>().metaspace_committed_max);
  keep_max(most, settings.number(space.first_threshold));
  if (!most) {
    return {
        fmt::format("Set -XX:{} above what the program's classes settle at, which this input does "
                    "not show; 256m is enough for most. {}",
                    space.first_threshold.view(), kAfterwards)};
  }
  const Bytes threshold = rounded_up(2 * static_cast<double>(*most));
  Flags flags{size_option(space.first_threshold.view(), threshold)};
  if (const std::optional<Bytes> limit = settings.number(space.limit);
      limit && *limit < threshold) {
    flags.push_back(size_option(space.limit.view(), threshold));
  }
  return {fmt::format("Use {}, twice the {} that it reached. {}", flags_text(flags),
                      size_text(*most), kAfterwards),
          flags};
}

Advice larger_code_cache(const Analyses& a, const Finding& /*found*/) {
  constexpr Bytes kDefault = 240 * kMiB;
  constexpr Bytes kLargest = 2 * kGiB;
  constexpr std::string_view kAfterwards =
      "A larger heap does not help. If it goes on, look for code that is generated or deoptimised "
      "again and again.";
  const std::optional<Bytes> present = settings_of(a).number("ReservedCodeCacheSize");
  if (present >= kLargest) return {std::string(kAfterwards)};
  const Bytes larger = std::clamp(rounded_up(2 * static_cast<double>(present.value_or(kDefault))),
                                  kDefault, kLargest);
  const Flag flag = size_option("ReservedCodeCacheSize", larger);
  return {present
              ? fmt::format("Use {}, up from {}. {}", flag.text(), size_text(*present), kAfterwards)
              : fmt::format("Use {}, twice the default, unless it is that high already. {}",
                            flag.text(), kAfterwards),
          {flag}};
}

Judgement measure_code_cache(Trial& t) {
  const std::optional<Event>& full = first_marker(MarkerKind::kCodeCacheFull, t.analyses);
  if (t.saw("code_cache_warnings", full ? 1 : 0))
    return Finding{Severity::kCritical, "The code cache was full, so the JVM stopped compiling.",
                   *full};
  const Occurrences<Cycle>& set_off = t.get<TriggerEvidence>().code_cache;
  const bool are_full = set_off.worst.kind == CycleKind::kFull;
  const bool are_many = t.passes(kSeveralForCode, set_off.count) &&
                        t.passes(are_full ? kOftenFullForCode : kOftenForCode,
                                 percent_of(set_off.count, t.summary.cycles));
  if (!are_many && !(are_full && (t.passes(kFewFullForCode, set_off.count) ||
                                  t.passes(long_pause_threshold(t.run), set_off.longest))))
    return Cleared{};
  return finding_on(
      set_off, are_many ? Severity::kWarning : Severity::kNote,
      fmt::format("The code cache set off {} of {}, pausing for {}.", set_off.count,
                  count_text(t.summary.cycles, "collection"), span_text(total_of(set_off))));
}

// Only the program's own output has the error, so no GC log clears this.
Judgement measure_direct_memory(Trial& t) {
  const std::optional<Event>& error = first_marker(MarkerKind::kOutOfDirectMemory, t.analyses);
  if (!t.saw("direct_memory_errors", error ? 1 : 0)) return Undecided{Lack::kProgramOutput};
  return Finding{Severity::kCritical,
                 "The memory for direct buffers was full, and the program got an OutOfMemoryError.",
                 *error};
}

Advice advice_on_direct_memory(const Analyses& a, const Finding& /*found*/) {
  constexpr std::string_view kCure =
      "Only a collection frees a direct buffer, so pool them or release them by hand.";
  const Settings& settings = settings_of(a);
  if (settings.is_on("DisableExplicitGC") == true) {
    const Flag flag = turned_off("DisableExplicitGC");
    return {
        fmt::format("The JVM calls System.gc() to free them, so undo DisableExplicitGC with {}. {}",
                    flag.text(), kCure),
        {flag}};
  }
  const std::optional<Bytes> limit = settings.number("MaxDirectMemorySize");
  if (!(limit > 0))
    return {fmt::format(
        "Raise -XX:MaxDirectMemorySize, which by default equals the heap's limit. {}", kCure)};
  const Flag flag = size_option("MaxDirectMemorySize", rounded_up(2 * static_cast<double>(*limit)));
  return {fmt::format("Use {}, twice the present limit. {}", flag.text(), kCure), {flag}};
}

std::string shorter_critical_sections(const Run& run) {
  return fmt::format(
      "Look for long JNI critical sections, as in compression libraries, and "
      "pass them smaller pieces.{}",
      is_at_least(Jdk::kRegionPinning, run) && run.collector == kG1
          ? ""
          : " From JDK 22, G1 does not wait for them.");
}

// The JVM gives up only after the GCLocker has delayed collections.
Judgement measure_locker_retries(Trial& t) {
  const std::optional<Event>& gave_up = first_marker(MarkerKind::kBlockedByNativeCode, t.analyses);
  if (t.saw("allocations_given_up", gave_up ? 1 : 0)) {
    return Finding{Severity::kCritical,
                   "The JVM gave up an allocation because the GCLocker kept it from collecting: "
                   "native code held an array each time it tried.",
                   *gave_up};
  }
  if (t.saw(kSeveralDelayed.name, t.get<TriggerEvidence>().gc_locker.count))
    return Undecided{Lack::kProgramOutput};
  return Cleared{};
}

Advice more_locker_retries(const Analyses& a, const Finding& /*found*/) {
  constexpr Count kLeastRetries = 100;
  constexpr Count kTimesPresent = 10;
  const Run& run = summary_of(a).run;
  const Count retries =
      std::max(kLeastRetries,
               kTimesPresent * settings_of(a).number("GCLockerRetryAllocationCount").value_or(0));
  const Flags flags{turned_on("UnlockDiagnosticVMOptions"),
                    number_option("GCLockerRetryAllocationCount", retries)};
  return {fmt::format("Up to JDK 24, {} lets it try more than the default of twice. {}",
                      flags_text(flags), shorter_critical_sections(run)),
          is_before(Jdk::kNoGcLockerRetries, run) ? flags : Flags()};
}

Judgement measure_locker(Trial& t) {
  const Occurrences<Cycle>& delayed = t.get<TriggerEvidence>().gc_locker;
  if (!t.passes(kSeveralDelayed, delayed.count) ||
      !t.passes(kOftenDelayed, percent_of(delayed.count, t.summary.cycles)))
    return Cleared{};
  return finding_on(
      delayed, Severity::kWarning,
      fmt::format("{} of {} had to wait for native code to release an array (the GCLocker).",
                  delayed.count, count_text(t.summary.cycles, "collection")));
}

}  // namespace

std::vector<RuleSpec> non_heap_rules() {
  const std::vector<AddAnalysis> reads =
      analyses<TriggerEvidence, HeapEvidence, Settings, FirstMarkers>();
  return {
      {.id = RuleId::kDirectMemory,
       .finds = "The program's output has an OutOfMemoryError for direct buffers. Critical",
       .reads = analyses<FirstMarkers, Settings>(),
       .measure = measure_direct_memory,
       .advise = advice_on_direct_memory},
      {.id = RuleId::kMetaspace,
       .finds = "Metaspace or PermGen is full: there is an OutOfMemoryError, a last-ditch "
                "collection, or a second full one of a PermGen that did not grow. Critical",
       .reads = reads,
       .thresholds = {kSeveralAtLimit, kNearClassLimit, kManyForClasses, kStuck},
       .measure = measure_full_class_space,
       .advise = higher_class_limit},
      {.id = RuleId::kMetaspace,
       .finds = "It keeps growing, though classes are unloaded. A warning",
       .reads = reads,
       .thresholds = {kEnoughUnloadings, kClassGrowth, kClassGrowthSize},
       .measure = measure_class_growth,
       .advise =
           [](const Analyses& a, const Finding& /*found*/) {
             return Advice{"Unless the program is still loading its code, " +
                           loader_leak_advice(class_space(a))};
           }},
      {.id = RuleId::kMetaspace,
       .finds = "It outgrows its threshold, and sets off collections",
       .needs = {Lack::kCauses},
       .reads = reads,
       .thresholds = {kSeveralLate, kManyForClasses, kCostlyStartUp},
       .measure = measure_class_threshold,
       .advise = higher_class_threshold},
      {.id = RuleId::kCodeCache,
       .finds = "The JVM says that the code cache is full, which is critical; "
                "or it sets off collections",
       .reads = reads,
       .thresholds = {kSeveralForCode, kOftenForCode, kOftenFullForCode, kFewFullForCode},
       .measure = measure_code_cache,
       .advise = larger_code_cache},
      {.id = RuleId::kGcLockerRetries,
       .finds = "The JVM gave up an allocation because of the GCLocker. Critical",
       .reads = reads,
       .measure = measure_locker_retries,
       .advise = more_locker_retries},
      {.id = RuleId::kGcLocker,
       .finds = "Collections wait for native code to release an array. A warning",
       .reads = analyses<TriggerEvidence>(),
       .thresholds = {kSeveralDelayed, kOftenDelayed},
       .measure = measure_locker,
       .advise =
           [](const Analyses& a, const Finding& /*found*/) {
             return Advice{shorter_critical_sections(summary_of(a).run)};
           }},
  };
}

}  // namespace gcconv::hotspot
