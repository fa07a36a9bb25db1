#include "model/runtimes/hotspot/sizing/peak.h"

#include <algorithm>
#include <limits>

#include "model/analysis/liveset/live_trend.h"

namespace gcconv::hotspot {
namespace {

// Floors that fall by this share follow jobs or waves, whose tops they may all have missed.
constexpr double kUnlikeFloors = 0.2;
// The trickle is the slowest of this many parts of a rise.
constexpr std::size_t kPartsOfRise = 4;
// After the last floor, a heap this much higher than it was before has not been seen to be garbage.
constexpr double kBeyondEarlier = 1.1;

using Rise = std::span<const Floor>;

// From the lowest of these young collections to the highest after that.
Rise rise_within(Rise young) {
  const auto lowest = std::ranges::min_element(young, {}, &Floor::bytes);
  if (lowest == young.end()) return {};
  return {lowest, std::next(std::ranges::max_element(lowest, young.end(), {}, &Floor::bytes))};
}

// By how much it rose more than its trickle explains. One of a few collections is all trickle.
double surge_in(Rise rise) {
  if (rise.size() <= kPartsOfRise) return 0;
  double trickle = std::numeric_limits<double>::infinity();  // for each byte allocated
  for (std::size_t part = 0; part < kPartsOfRise; ++part) {
    const Floor& from = rise[part * (rise.size() - 1) / kPartsOfRise];
    const Floor& to = rise[(part + 1) * (rise.size() - 1) / kPartsOfRise];
    trickle = std::min(trickle, static_cast<double>(std::max<Bytes>(to.bytes - from.bytes, 0)) /
                                    std::max(to.allocated - from.allocated, 1.0));
  }
  return static_cast<double>(rise.back().bytes - rise.front().bytes) -
         trickle * (rise.back().allocated - rise.front().allocated);
}

bool show_garbage(std::span<const Floor> floors, const HeapHistory& history) {
  std::vector<TimedBytes> live;
  for (const Floor& floor : floors) live.push_back({floor.time, history.live_at(floor)});
  return kEnoughFloors.passed_by(std::ranges::count(floors, true, &Floor::was_for_room)) &&
         static_cast<double>(largest_fall(live)) <
             kUnlikeFloors * static_cast<double>(highest_of(live));
}

}  // namespace

double peak_between_floors(const HeapHistory& history, double ceiling) {
  const std::vector<Floor> floors = history.true_floors();
  if (!show_garbage(floors, history)) return ceiling;

  const std::vector<Floor> young = history.after_young.all();
  double peak = 0;
  double shown_garbage_up_to = 0;
  double live = 0;  // at the floor before
  auto from = young.begin();
  for (std::size_t next = 0; next <= floors.size(); ++next) {
    const bool is_last = next == floors.size();
    const auto to =
        is_last ? young.end()
                : std::ranges::upper_bound(from, young.end(), floors[next].time, {}, &Floor::time);
    if (const Rise rise = rise_within({from, to}); !rise.empty()) {
      const auto top = static_cast<double>(rise.back().bytes);
      const bool was_examined = !is_last && floors[next].was_for_room;
      if (was_examined) shown_garbage_up_to = std::max(shown_garbage_up_to, top);
      const bool is_familiar = top <= kBeyondEarlier * shown_garbage_up_to;
      peak = std::max(peak, is_familiar ? std::min(live + surge_in(rise), top) : top);
    }
    if (!is_last) live = static_cast<double>(history.live_at(floors[next]));
    from = to;
  }
  return std::min(peak, ceiling);
}

}  // namespace gcconv::hotspot
