#include "model/runtimes/hotspot/sizing/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/liveset/live_set.h"
#include "model/analysis/pauses/blame.h"
#include "model/rules/grading.h"
#include "model/rules/pause_rules.h"
#include "model/runtimes/hotspot/evidence/memory_evidence.h"
#include "model/runtimes/hotspot/evidence/soft_evidence.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/sizing/peak.h"
#include "model/runtimes/hotspot/sizing/replay.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

// Floors from before this share of the allocation show start-up, and not the work.
constexpr double kStartUp = 0.35;
constexpr std::size_t kEnoughExactFloors = 4;
constexpr Count kFewestCycles = 3;     // fewer show nothing of how the heap fills again
constexpr double kGrewToLimit = 0.75;  // committed, of the limit
// Without a later floor, the cycles are forecast for this share of the most that was left.
constexpr double kGuessedLiveShare = 0.65;
constexpr double kMostPacedPct = 90;

// Where there are enough full collections, those are exact, and floors from markings only add
// noise.
double highest_floor(const HeapHistory& history, const Workload& work) {
  const std::vector<Floor> exact = history.exact.all();
  if (exact.size() >= kEnoughExactFloors && exact.back().allocated >= kStartUp * work.allocated)
    return static_cast<double>(history.exact.highest());
  const Floor marked{.bytes = history.after_marking.highest(), .kind = FloorKind::kMarking};
  return static_cast<double>(std::max(history.exact.highest(), history.live_at(marked)));
}

// G1 frees a humongous array in the first collection after its death, so no heap after one shows
// it.
double peak_with_humongous(const Analyses& a, double peak) {
  if (const std::optional<Bytes> most = a.get<HeapEvidence>().most_humongous_freed)
    return std::min(peak + static_cast<double>(*most),
                    static_cast<double>(summary_of(a).heap_before_max.value_or(kMaxBytes)));
  const bool has_some = a.get<TriggerEvidence>().humongous.count > 0;
  return has_some ? static_cast<double>(summary_of(a).heap_before_max.value_or(0)) : 0;
}

void find_live_set(const Analyses& a, Workload& work) {
  const HeapHistory& history = a.get<LiveSet>().history();
  const LiveTrend& trend = a.get<LiveSet>().trend();
  work.ceiling = a.get<WorkEvidence>().latest.ceiling;
  work.live_seen = std::max(highest_floor(history, work), 1.0 * kMiB);
  const auto is_late = [&](const Floors& floors) {
    return floors.last() && floors.last()->allocated >= kStartUp * work.allocated;
  };
  work.has_late_floor = is_late(history.exact) || is_late(history.after_marking);

  // What a concurrent cycle leaves was mostly allocated while it ran, so its highest is no sign of
  // a peak.
  const bool is_concurrent = work.collector->young_is_concurrent;
  double peak = !is_concurrent ? peak_between_floors(history, work.ceiling) : 0;
  if (is_concurrent && !work.has_late_floor)
    peak = history.with_garbage.last() && trend.size ? static_cast<double>(trend.size->bytes)
                                                     : work.ceiling;
  work.live_most =
      std::max({work.live_seen, peak, peak_with_humongous(a, std::max(work.live_seen, peak))});
  work.live =
      work.has_late_floor ? work.live_seen : std::max(work.live_seen, kGuessedLiveShare * peak);
}

// No heap shortens a pause whose threads had no CPU to run on.
double paused_pct_of(const Summary& s) {
  const std::optional<Nanos> cpu = s.gc_cpu.value();
  const Nanos paused = s.pause_total().value_or(Nanos{});
  return worst_overhead_pct(s).value_or(0) *
         (cpu && *cpu < paused ? percent_of(*cpu, paused) / 100 : 1);
}

// Starting the collector's threads and scanning the roots takes about this long in any pause.
double fixed_share_of_pauses(const Summary& s) {
  constexpr Nanos kFixedTime = std::chrono::milliseconds(1);
  constexpr double kMostPct = 80;
  return std::min(percent_of(kFixedTime * s.cycles, s.pause_total().value_or(Nanos{})), kMostPct) /
         100;
}

// A log states the goal only when a pause misses it. So one that missed 200 ms in silence had a
// higher goal.
void find_eden_within_goal(const Analyses& a, Workload& work) {
  const Summary& s = summary_of(a);
  const auto& e = a.get<WorkEvidence>();
  const Nanos goal = s.run.pause_goal.value_or(s.run.runtime->long_pause);
  const bool has_higher_goal =
      !s.run.pause_goal && s.run.covers.mmu_violations && s.pauses.longest > goal;
  if (work.collector != kG1 || has_higher_goal || e.pause_seconds <= 0) return;
  const double usual_pause = e.pause_seconds / static_cast<double>(e.plain_collections);
  // No pause copies more than all that is live.
  const double times_usual = to_seconds(goal) / usual_pause;
  if (times_usual * work.eden * work.copied_share >= work.live) return;
  work.eden_within_goal = work.eden * std::max(std::pow(times_usual, 1 / kSurvivalExponent), 1.0);
}

// Under Serial and Parallel the young generation grows with the heap.
void find_heap_within_goal(const Analyses& a, Workload& work) {
  const Nanos longest = summary_of(a).of(CycleKind::kYoung).pauses.longest;
  if (!work.goal.pause || !has_routine_full_collections(work.collector) || longest == Nanos{})
    return;
  work.heap_within_goal = work.heap * std::pow(to_seconds(*work.goal.pause) / to_seconds(longest),
                                               1 / kSurvivalExponent);
}

void study_concurrent_cycles(const Analyses& a, Workload& work) {
  const Tally& cycles = a.get<WorkEvidence>().concurrent;
  const Nanos run = *summary_of(a).duration;
  work.busy_pct = percent_of(total_of(cycles.total), run);
  if (work.collector != kShenandoah) return;
  work.paused_pct = std::min(pacing_under_load(a).percent, kMostPacedPct);
  work.fixed_share_of_pauses = 0;
  work.allocated_in_cycle =
      work.allocated * percent_of(cycles.mean().value_or(Nanos{}), run) / (100 - work.paused_pct);
}

}  // namespace

std::variant<Workload, std::string> study_workload(const Analyses& a) {
  const Summary& s = summary_of(a);
  const auto& e = a.get<WorkEvidence>();
  const Collector collector = s.run.collector;
  if (!collector.known())
    return "The input does not show which collector ran, so it cannot be sized.";
  if (collector == kCms || collector == kEpsilon) {
    return fmt::format("{} is not modelled; G1, Parallel, Serial, ZGC and Shenandoah are.",
                       collector->name);
  }
  if (s.run.format->is_fragment())
    return fmt::format("This input shows too little; add {}.", how_to_record(Lack::kPauses, s.run));
  if (!s.duration)
    return fmt::format("The log has no timestamps; add {}.",
                       how_to_record(Lack::kTimestamps, s.run));
  if (s.cycles < kFewestCycles)
    return "The run had under three collections, so its heap was too roomy, or its log too short, "
           "to tell what it needs.";
  if (!s.allocated.value() || e.latest.allocated <= 0 || e.progress.points().empty()) {
    return fmt::format("The input does not show allocation; add {}.",
                       how_to_record(Lack::kSizes, s.run));
  }

  if (a.get<TriggerEvidence>().huge_allocations.failed().count > 0 &&
      has_routine_full_collections(collector))
    return "An allocation found no room in a heap that was mostly empty, and the input does not "
           "give its size; see gcconv diagnose.";

  if (a.get<SoftEvidence>().is_sure())
    return "Soft references filled the heap, as they would any other, so the run does not show "
           "what it needs; see gcconv diagnose.";
  // A heap that never grew to its limit behaved like a smaller one.
  const Bytes limit = heap_limit(a).value_or(0);
  const Bytes committed = s.heap_committed_max.value_or(limit);
  const bool grew_to_limit =
      static_cast<double>(committed) >= kGrewToLimit * static_cast<double>(limit);
  const std::vector<TimedBytes>& sizes = a.get<MemoryEvidence>().heap_committed.points();
  Workload work{.collector = collector,
                .pointers = Pointers(a, std::max(limit, committed)),
                .goal = s.goal,
                .heap = static_cast<double>(grew_to_limit || collector->young_is_concurrent
                                                ? std::max(limit, committed)
                                                : committed),
                .limit = static_cast<double>(std::max(limit, committed)),
                .cycles = static_cast<double>(s.cycles),
                .full_cycles = static_cast<double>(a.get<TriggerEvidence>().full_for_room()),
                .paused_pct = paused_pct_of(s),
                .fixed_share_of_pauses = fixed_share_of_pauses(s),
                .heap_grew = collector != kShenandoah && !sizes.empty() &&
                             static_cast<double>(sizes.front().bytes) <
                                 kGrewToLimit * static_cast<double>(committed),
                .marking_start = collector == kG1 && marks_at_fixed_share(a)
                                     ? std::optional(marking_start_pct(a) / 100)
                                     : std::nullopt,
                .ran_out_of_room = ran_out_of_room(a),
                .had_only_full_collections =
                    kManyFullInARow.passed_by(a.get<TriggerEvidence>().full_in_a_row.count),
                .allocated = e.latest.allocated,
                .progress = e.progress.points(),
                .largest_eden = static_cast<double>(s.largest_allocation.value_or(0))};
  if (work.heap <= 0)
    return fmt::format("The input does not show the heap's size; add {}.",
                       how_to_record(Lack::kSizes, s.run));
  find_live_set(a, work);
  find_heap_within_goal(a, work);
  if (collector->young_is_concurrent) study_concurrent_cycles(a, work);
  if (e.plain_collections > 0) {
    work.eden = e.collected / static_cast<double>(e.plain_collections);
    work.copied_share = std::min(e.copied / e.collected, 1.0);
    work.promoted_share = std::min(e.promoted / e.collected, 1.0);
    find_eden_within_goal(a, work);
  } else {
    work.eden = work.allocated / work.cycles;
  }
  // On average, half an eden was filled after the last collection.
  if (!collector->young_is_concurrent) work.allocated += work.eden / 2;
  return work;
}

}  // namespace gcconv::hotspot
