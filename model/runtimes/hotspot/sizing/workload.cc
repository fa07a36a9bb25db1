#include "model/runtimes/hotspot/sizing/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/liveset/live_set.h"
#include "model/rules/pause_rules.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/sizing/replay.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

// Floors from before this share of the allocation show start-up, and not the work.
constexpr double kStartUp = 0.35;
constexpr double kLateInWork = 2.0 / 3;  // and those from after this share show its end
constexpr std::size_t kEnoughExactFloors = 4;
constexpr Count kFewestCycles = 3;     // fewer show nothing of how the heap fills again
constexpr double kGrewToLimit = 0.75;  // committed, of the limit
// Without a later floor, the live set is taken as this share of the highest heap after a
// collection.
constexpr double kGuessedLiveShare = 0.65;

double allocated_until(Nanos time, std::span<const Progress> progress) {
  const auto next = std::ranges::lower_bound(progress, time, {}, &Progress::time);
  return (next == progress.end() ? progress.back() : *next).allocated;
}

// Where there are enough full collections, those are exact, and floors from markings only add
// noise.
std::vector<TimedBytes> floors_of(const Analyses& a, const Workload& work) {
  const HeapHistory& history = a.get<LiveSet>().history();
  std::vector<TimedBytes> floors = history.exact.lowest.points();
  if (floors.size() < kEnoughExactFloors ||
      allocated_until(floors.back().time, work.progress) < kStartUp * work.allocated) {
    const std::vector<TimedBytes> marked = history.live_at_markings(summary_of(a).run);
    floors.insert(floors.end(), marked.begin(), marked.end());
    std::ranges::sort(floors, {}, &TimedBytes::time);
  }
  return floors;
}

// Where the old generation was collected late, the lowest heap after that is closer than the
// highest of all.
double bound_on_live_set(const Analyses& a, const Workload& work) {
  const auto& e = a.get<WorkEvidence>();
  double bound = e.latest.ceiling;
  if (const std::optional<LiveTrend>& trend = a.get<LiveSet>().trend();
      trend && work.collector == kZgc) {
    bound = std::min(bound, static_cast<double>(trend->last.bytes));
  }
  for (const TimedBytes after : e.after_mixed.points()) {
    if (allocated_until(after.time, work.progress) > kLateInWork * work.allocated)
      bound = std::min(bound, static_cast<double>(after.bytes));
  }
  return bound;
}

void find_live_set(const Analyses& a, Workload& work) {
  const std::vector<TimedBytes> floors = floors_of(a, work);
  const double ceiling = a.get<WorkEvidence>().latest.ceiling;
  Bytes highest = a.get<HeapEvidence>().fullest_heap.used;
  for (const TimedBytes floor : floors) highest = std::max(highest, floor.bytes);
  work.live = work.live_most = static_cast<double>(highest);

  const double last_at = floors.empty() ? 0 : allocated_until(floors.back().time, work.progress);
  if (last_at < kStartUp * work.allocated) {
    const double bound = bound_on_live_set(a, work);
    work.live = std::max(work.live, kGuessedLiveShare * bound);
    work.live_most = std::max(work.live, bound);
  } else if (floors.size() >= 2 && floors.back().bytes == highest && work.collector != kZgc) {
    // It was still rising, so carry that on to the end, by at most the last step.
    const TimedBytes before = floors[floors.size() - 2];
    const double steps = (work.allocated - last_at) /
                         std::max(last_at - allocated_until(before.time, work.progress), 1.0);
    const double rise = static_cast<double>(highest - before.bytes) * std::min(steps, 1.0);
    work.live = work.live_most =
        std::clamp(work.live + rise, work.live, std::max(ceiling, work.live));
  }
}

// A log states the goal only when a pause misses it. So one that missed 200 ms in silence had a
// higher goal.
void find_eden_within_goal(const Analyses& a, Workload& work) {
  const Summary& s = summary_of(a);
  const auto& e = a.get<WorkEvidence>();
  const Nanos goal = long_pause_limit(s.run);
  const bool has_higher_goal =
      !s.run.pause_goal && s.run.covers.mmu_violations && s.pauses.longest > goal;
  if (work.collector != kG1 || has_higher_goal || e.pause_seconds <= 0) return;
  const double usual_pause = e.pause_seconds / static_cast<double>(e.plain_collections);
  // No pause copies more than all that is live.
  const double times_usual = to_seconds(goal) / usual_pause;
  if (times_usual * work.eden * work.copied_share >= work.live) return;
  work.eden_within_goal = work.eden * std::max(std::pow(times_usual, 1 / kSurvivalExponent), 1.0);
}

}  // namespace

std::variant<Workload, std::string> study_workload(const Analyses& a) {
  const Summary& s = summary_of(a);
  const auto& e = a.get<WorkEvidence>();
  const Collector collector = s.run.collector;
  if (!collector.known())
    return "The input does not show which collector ran, so it cannot be sized.";
  if (collector != kG1 && collector != kZgc && !has_routine_full_collections(collector)) {
    return fmt::format("{} is not modelled; G1, Parallel, Serial and ZGC are.", collector->name);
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

  // A heap that never grew to its limit behaved like a smaller one.
  const Bytes limit = heap_limit(a).value_or(0);
  const Bytes committed = s.heap_committed_max.value_or(limit);
  const bool grew_to_limit =
      static_cast<double>(committed) >= kGrewToLimit * static_cast<double>(limit);
  Workload work{.collector = collector,
                .heap = static_cast<double>(
                    grew_to_limit || collector == kZgc ? std::max(limit, committed) : committed),
                .cycles = static_cast<double>(s.cycles),
                .ran_out_of_room = ran_out_of_room(a),
                .had_only_full_collections =
                    kManyFullInARow.passed_by(a.get<TriggerEvidence>().full_in_a_row.count),
                .allocated = e.latest.allocated,
                .progress = e.progress.points()};
  if (work.heap <= 0)
    return fmt::format("The input does not show the heap's size; add {}.",
                       how_to_record(Lack::kSizes, s.run));
  find_live_set(a, work);
  work.live = std::max(work.live, 1.0 * kMiB);
  work.live_most = std::max(work.live_most, work.live);
  if (e.plain_collections > 0) {
    work.eden = e.collected / static_cast<double>(e.plain_collections);
    work.copied_share = std::min(e.copied / e.collected, 1.0);
    work.promoted_share = std::min(e.promoted / e.collected, 1.0);
    find_eden_within_goal(a, work);
  } else {
    work.eden = work.allocated / work.cycles;
  }
  // On average, half an eden was filled after the last collection.
  if (collector != kZgc) work.allocated += work.eden / 2;
  return work;
}

}  // namespace gcconv::hotspot
