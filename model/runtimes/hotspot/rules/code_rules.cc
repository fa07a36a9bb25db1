// The rules about a JVM's code cache, and about native code that holds collections up.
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
  const std::optional<Occasion>& full = first_marker(MarkerKind::kCodeCacheFull, t.analyses);
  if (t.saw("code_cache_warnings", full ? 1 : 0))
    return Finding{Severity::kCritical, "The code cache was full, so the JVM stopped compiling.",
                   *full};
  const Occurrences<Cycle>& set_off = t.get<TriggerEvidence>().code_cache;
  const bool are_full = set_off.worst.kind == CycleKind::kFull;
  const bool are_many = t.passes(kSeveralForCode, set_off.count) &&
                        t.passes(are_full ? kOftenFullForCode : kOftenForCode,
                                 percent_of(set_off.count, t.summary.cycles));
  if (!are_many && !(are_full && (t.passes(kFewFullForCode, set_off.count) ||
                                  t.passes(long_pause_threshold(t.summary), set_off.longest))))
    return Cleared{};
  return finding_on(
      set_off, are_many ? Severity::kWarning : Severity::kNote,
      fmt::format("The code cache set off {} of {}, pausing for {}.", set_off.count,
                  count_text(t.summary.cycles, "collection"), span_text(total_of(set_off))));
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
  const std::optional<Occasion>& gave_up =
      first_marker(MarkerKind::kBlockedByNativeCode, t.analyses);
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

std::vector<RuleSpec> code_rules() {
  const std::vector<AddAnalysis> reads = analyses<TriggerEvidence, Settings, FirstMarkers>();
  return {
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
