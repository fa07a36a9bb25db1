// What HotSpot adds to the rules about a heap that keeps growing.
#include "model/rules/leak_rules.h"

#include "model/allocations/allocation_profile.h"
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

}  // namespace

std::vector<RuleSpec> leak_rules() {
  std::vector<RuleSpec> rules{
      tailored(memory_leak_rule(), {.reads = room_analyses(), .advise = advice_on_leak}),
      tailored(rising_heap_rule(room_in_old), {.reads = analyses<HeapEvidence, Settings>()})};
  for (RuleSpec& rule : rules) rule.collectors = {kSerial, kParallel, kCms, kG1, kZgc, kShenandoah};
  return rules;
}

}  // namespace gcconv::hotspot
