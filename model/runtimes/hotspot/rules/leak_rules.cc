// What HotSpot adds to the rules about a heap that keeps growing.
#include "model/rules/leak_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/allocations/allocation_profile.h"
#include "model/records/quantities.h"
#include "model/runtimes/hotspot/evidence/class_evidence.h"
#include "model/runtimes/hotspot/evidence/soft_evidence.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/sizing/replay.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

Advice advice_on_leak(const Analyses& a, const Finding& /*found*/) {
  std::string advice =
      a.get<AllocationProfile>().survivors.empty()
          ? "Take two class histograms some minutes apart (`jcmd PID GC.class_histogram`), and "
            "look for the classes that grew."
          : "Find why those objects are kept; `gcconv allocations --retained` lists them all.";
  advice += " A larger heap only delays the failure, unless what grew has a bound.";
  // No flag is given, as that would be applied to a true leak too.
  if (ran_out_of_room(a)) advice += " If it has: " + larger_heap(a).text;
  return {advice};
}

// G1 starts with a fixed share of the committed heap, and once it has marked a few times waits as
// long as it dares. The others collect the old generation when it is full, or CMS nearly so.
std::optional<RoomInOld> room_in_old(const Analyses& a) {
  constexpr double kG1LatestStart = 0.85;  // what G1ReservePercent and G1HeapWastePercent leave
  constexpr Count kCmsStartPct = 92;
  const Run& run = summary_of(a).run;
  const auto& e = a.get<HeapEvidence>();
  if (!e.last_heap.after || !e.last_heap.committed) return std::nullopt;
  const auto committed = static_cast<double>(*e.last_heap.committed);
  const auto room_to = [&](double start) {
    return static_cast<Bytes>(start) - (*e.last_heap.after - e.last_young_bytes);
  };
  const auto room_to_share_of_limit = [&](double share) {
    return run.heap_max ? std::optional(room_to(share * static_cast<double>(*run.heap_max)))
                        : std::nullopt;
  };

  if (run.collector == kG1) {
    const double share = marking_start_pct(a) / 100;
    const bool has_adapted =
        summary_of(a).of(CycleKind::kOld).cycles > 0 && !marks_at_fixed_share(a);
    return RoomInOld{room_to(share * committed),
                     room_to_share_of_limit(has_adapted ? kG1LatestStart : share)};
  }
  if (!has_fixed_generations(run.collector)) return std::nullopt;
  const Count cms_start = settings_of(a).number("CMSInitiatingOccupancyFraction").value_or(0);
  const double full = run.collector != kCms
                          ? 1
                          : static_cast<double>(cms_start > 0 ? cms_start : kCmsStartPct) / 100;
  const double old =
      e.last_old.committed ? static_cast<double>(*e.last_old.committed) : kOldShare * committed;
  return RoomInOld{room_to(full * old), room_to_share_of_limit(full * kOldShare)};
}

// Compiled code and reflection data keep a little on the heap for each class.
bool is_no_more_than_classes(const Analyses& a, const Finding& /*effect*/) {
  const Points classes = a.get<ClassEvidence>().used.points();
  const Growth& heap = *a.get<LiveSet>().trend().growth;
  return heap.last.bytes - heap.first.bytes <= 2 * (classes.back().bytes - classes.front().bytes);
}

// ---- soft-references

Judgement measure_soft_references(Trial& t) {
  const auto& e = t.get<SoftEvidence>();
  if (!t.summary.heap_after_max) return Undecided{Lack::kSizes};
  t.passes(kRepeatedDrops, e.drops);
  if (!e.is_possible()) return Cleared{};
  for (const Threshold& freed : {kSomeFreed, kQuarterFreed, kMostFreed, kNearlyAllFreed})
    t.passes(freed, e.deepest.freed_pct());
  return Finding{
      .severity = e.is_sure() ? Severity::kWarning : Severity::kNote,
      .message = fmt::format(
          "The heap filled with what looked live, and {} a last-resort collection freed a part of "
          "it, up to {:.0f}% of {}. That is how soft references are cleared{}.",
          count_text(e.drops, "time"), e.deepest.freed_pct(), size_text(e.deepest.kept),
          e.is_sure()
              ? ""
              : ", but jobs that end or die of an OutOfMemoryError just then look the same"),
      .worst = e.deepest.event,
      .count = e.drops,
      .can_be_a_cause = e.is_sure()};
}

// The JVM keeps an unused referent for this many ms for each free MiB. So the cache settles at that
// time's worth of what is added to it, which here is to be an eighth of the free heap. Markings
// come seldom, so it gets to several times that.
Advice shorter_life_for_soft_references(const Analyses& a, const Finding& found) {
  constexpr Count kDefaultMs = 1000;
  constexpr double kPartOfFreeHeap = 8;
  const std::string text = fmt::format(
      "{} cache of soft references fills any heap, so more heap does not help. Give the cache a "
      "size limit.",
      found.can_be_a_cause ? "A" : "See if the program has such a cache. A");
  const double rate = a.get<SoftEvidence>().fill_bytes_per_second / kMiB;
  const Count present = settings_of(a).number("SoftRefLRUPolicyMSPerMB").value_or(kDefaultMs);
  if (rate <= 0 || present <= 1) return {text};
  const Flag flag = number_option(
      "SoftRefLRUPolicyMSPerMB", std::llround(std::clamp(kDefaultMs / (kPartOfFreeHeap * rate), 1.0,
                                                         static_cast<double>(present) / 2)));
  return {fmt::format("{} Until then, {} has unused entries cleared long before the heap is full.",
                      text, flag.text()),
          {flag}};
}

}  // namespace

std::vector<RuleSpec> leak_rules() {
  std::vector<RuleSpec> rules{
      tailored(memory_leak_rule(), {.reads = room_analyses(),
                                    .advise = advice_on_leak,
                                    .causes = {{RuleId::kSoftReferences},
                                               {RuleId::kClassLeak, is_no_more_than_classes}}}),
      tailored(rising_heap_rule(room_in_old), {.reads = analyses<HeapEvidence, Settings>(),
                                               .causes = {{RuleId::kSoftReferences}}}),
      {.id = RuleId::kSoftReferences,
       .finds = "In a full heap, a last-resort collection freed what those before it had kept. A "
                "warning, or a note if the input cannot tell that from a job's end",
       .reads = analyses<SoftEvidence, Settings>(),
       .thresholds = {kMostFreed, kSomeFreed, kQuarterFreed, kManyDrops, kRepeatedDrops,
                      kNearlyAllFreed},
       .measure = measure_soft_references,
       .advise = shorter_life_for_soft_references}};
  for (RuleSpec& rule : rules) rule.collectors = {kSerial, kParallel, kCms, kG1, kZgc, kShenandoah};
  return rules;
}

}  // namespace gcconv::hotspot
