#include "model/runtimes/hotspot/sizing/recommendation.h"

#include <algorithm>

#include "model/rules/grading.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/sizing/forecast.h"
#include "model/runtimes/hotspot/sizing/replay.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

using enum Outlook;

// "Fitted" values were chosen to match recorded runs; see docs/reference/estimates.md.
constexpr double kMostLiveOfHeap = 0.64;   // under Serial and Parallel: nearly all of kOldShare
constexpr double kCyclesForEachFull = 12;  // with fewer, their heap is tight; fitted

// How many times the live set a concurrent collector needs to run at all, and to run well. Fitted.
struct Headroom {
  double least;
  double enough;
};
constexpr Headroom kG1Headroom{1.15, 1.9};
constexpr Headroom kZgcHeadroom{1.75, 3.2};
constexpr Headroom kShenandoahHeadroom{1.3, 3};
// Where G1 marks at a fixed share of the heap, that must lie this far above what is live, for the
// garbage that it leaves and for new promotions. Else one marking follows another. A share under
// the second was set to have just that.
constexpr double kMarkingAboveLive = 1.25;
constexpr double kEarliestMarking = 0.3;
// ZGC and Shenandoah must hold this many times what they left, most of which was allocated while
// they ran.
constexpr double kConcurrentTimesLeft = 1.25;
// And in a smaller heap their cycles must not come near to running back to back.
constexpr double kMostBusyPct = 70;
// Pacing is the roughest forecast, and a heap that was raised to end it must not be cut again.
constexpr double kErrorOfPacing = 5;

constexpr double kBeyondFailedHeap = 1.25;      // times a heap that ran out of room
constexpr double kParallelRoomToPromote = 0.3;  // of the heap

constexpr double kStepOfSearch = 1.03;
constexpr double kSafetyMargin = 1.1;
// Of the heap that ran. A smaller rise is not worth a restart, and one after a failure must be
// large enough not to need another. A far smaller heap has a far smaller young generation, in which
// objects survive that this input shows nothing of.
constexpr double kLeastRaise = 1.25;
constexpr double kLeastRaiseAfterFailure = 1.5;
constexpr double kLargestStepDown = 1.0 / 3;
// Below this, a heap is a few regions or pages, and no model holds.
constexpr double kLeastHeap = 64.0 * kMiB;

// Advice on pauses aims this far under the limit for them, and looks no further than this many
// times the heap that ran.
constexpr double kAimOfPauses = 0.8;
constexpr double kFarthestForPauses = 8;
// A larger heap is worth its memory if it cuts pauses to this share.
constexpr double kWorthwhileCut = 0.7;

Outlook modelled_outlook(const Workload& work, double heap, double live_in_run) {
  const double live = live_in_run * work.pointers.growth_in(heap);
  if (has_routine_full_collections(work.collector)) {
    if (live > kMostLiveOfHeap * heap) return kTooSmall;
    const Replay run = replay(work, heap, live);
    if (run.full_cycles >= run.cycles / 2) return kTooSmall;
    return run.full_cycles >= run.cycles / kCyclesForEachFull || live > heap / 2 ? kTight : kFits;
  }
  Headroom room = work.collector == kZgc          ? kZgcHeadroom
                  : work.collector == kShenandoah ? kShenandoahHeadroom
                                                  : kG1Headroom;
  if (work.marking_start)
    room.enough =
        std::max(room.enough, kMarkingAboveLive / std::max(*work.marking_start, kEarliestMarking));
  if (heap < room.least * live) return kTooSmall;
  return heap < room.enough * live + 2 * kMiB ? kTight : kFits;
}

bool has_had_room(const Workload& work, double heap) {
  return !work.ran_out_of_room && heap >= work.limit * work.pointers.growth_in(heap);
}

bool surely_fits(const Workload& work, double heap) {
  if (work.ran_out_of_room && heap < kBeyondFailedHeap * work.heap * work.pointers.growth_in(heap))
    return false;
  // Parallel skips young collections while the old generation lacks room for what the last ones
  // promoted, and so never learns that this has fallen. That room must be nearly a whole young
  // generation.
  if (work.collector == kParallel && work.had_only_full_collections &&
      kOldShare * heap - work.live < kParallelRoomToPromote * heap)
    return false;
  if (has_had_room(work, heap)) {
    const bool was_seen_to_fit = has_routine_full_collections(work.collector) &&
                                 2 * work.live_seen <= work.limit &&
                                 work.full_cycles * kCyclesForEachFull < work.cycles;
    return was_seen_to_fit || !work.has_late_floor ||
           modelled_outlook(work, heap, work.live_seen) == kFits;
  }
  return modelled_outlook(work, heap, work.live_most) == kFits &&
         (!work.collector->young_is_concurrent || heap >= kConcurrentTimesLeft * work.ceiling);
}

// While it is paced, a program does not get on with its work, so less pacing also shortens its run.
double paused_pct_in(const Workload& work, double heap) {
  const double paused =
      work.paused_pct * forecast(work, heap).value_or(Forecast()).times_paused.value_or(1);
  return work.collector->paces_allocation ? percent_of(paused, 100 - work.paused_pct + paused)
                                          : paused;
}

// Collections come more often in a smaller heap, and must not come to take too much of the time.
bool pauses_little_enough(const Workload& work, double heap) {
  if (heap >= work.heap) return true;
  const std::optional<Forecast> there = forecast(work, heap);
  const double margin = work.collector->paces_allocation ? kErrorOfPacing : 1;
  return there &&
         !work.too_much_paused().passed_by(margin *
                                           std::max(paused_pct_in(work, heap), work.paused_pct)) &&
         work.busy_pct * there->cycles / work.cycles <= kMostBusyPct;
}

// The least heap that gets under the limit, or past which little more is to be had. So the next run
// is not told the same again.
std::optional<Relief> relief_from_pauses(const Workload& work, double from) {
  const Threshold too_much = work.too_much_paused();
  const double farthest = std::min(kFarthestForPauses * work.heap, work.heap_within_goal);
  double heap = std::max(from, kLeastRaise * work.heap);
  if (!too_much.passed_by(work.paused_pct) || heap > work.heap_within_goal) return std::nullopt;
  while (heap * kStepOfSearch < farthest &&
         paused_pct_in(work, heap) > kAimOfPauses * too_much.value &&
         paused_pct_in(work, 2 * heap) < kWorthwhileCut * paused_pct_in(work, heap))
    heap *= kStepOfSearch;
  const double paused_pct = paused_pct_in(work, heap);
  if (too_much.passed_by(paused_pct) && paused_pct > kWorthwhileCut * work.paused_pct)
    return std::nullopt;
  return Relief{as_heap(heap), paused_pct};
}

double least_that_fits(const Workload& work, double heap) {
  while (heap < static_cast<double>(kMaxBytes) &&
         !(surely_fits(work, heap) && pauses_little_enough(work, heap)))
    heap *= kStepOfSearch;
  return heap;
}

double least_safe_heap(const Workload& work) {
  const double barely = least_that_fits(work, work.live_seen);
  // The margin is not worth making every object larger.
  const double with_margin = std::min(barely * kSafetyMargin, work.pointers.most_like(barely));
  const double heap = std::max(with_margin, kLeastHeap);
  if (surely_fits(work, work.limit)) return std::min(heap, work.limit);
  // A raise may lead past a size from which objects are larger.
  const double raise = work.ran_out_of_room ? kLeastRaiseAfterFailure : kLeastRaise;
  return least_that_fits(work, std::max(heap, raise * work.heap));
}

// Under Serial and Parallel one array may have been as large as eden, and have died there unseen.
// In a smaller heap the old generation must take it.
double lowest_step(const Workload& work) {
  const double with_array = has_routine_full_collections(work.collector)
                                ? kSafetyMargin * (work.live_most + work.largest_eden) / kOldShare
                                : 0;
  return std::max(kLargestStepDown * work.heap, std::min(with_array, work.heap));
}

}  // namespace

Outlook outlook_of(const Workload& work, double heap) {
  const bool is_paced = work.collector->paces_allocation &&
                        work.too_much_paused().passed_by(paused_pct_in(work, heap));
  if (surely_fits(work, heap)) return is_paced ? kTight : kFits;
  const double least_live = work.has_late_floor ? work.live : kLiveMayBeLess * work.live;
  const bool ran_in_less = heap >= work.heap && !work.ran_out_of_room;
  return modelled_outlook(work, heap, least_live) == kTooSmall && !ran_in_less ? kTooSmall : kTight;
}

Bytes as_heap(double size) { return rounded_up(size / 2) * 2; }

Recommendation recommend(const Workload& work) {
  const double least = least_safe_heap(work);
  const double heap = std::max(least, lowest_step(work));
  // Rounding must not lead past the heap that has had room, or to one with larger objects.
  const auto rounded = [&](double size) {
    const Bytes limit = in_whole_mib(static_cast<Bytes>(work.limit) + kMiB - 1);
    return std::min(as_heap(size),
                    size <= work.limit ? limit : static_cast<Bytes>(work.pointers.most_like(size)));
  };
  const std::optional<Relief> relief = relief_from_pauses(work, heap);
  // Pacing costs latency as well as throughput.
  const bool is_worth_memory = work.goal.aim == Aim::kThroughput ||
                               (work.collector->paces_allocation && work.goal.aim == Aim::kLatency);
  if (relief && is_worth_memory) return {relief->heap, relief->heap, relief};
  return {rounded(heap), rounded(least), relief};
}

}  // namespace gcconv::hotspot
