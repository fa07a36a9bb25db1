#include "model/runtimes/hotspot/sizing/forecast.h"

#include <algorithm>
#include <cmath>

#include "model/runtimes/hotspot/sizing/replay.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

// If the live set is only a guess, it is capped at this share of the heap. Otherwise an
// overestimate would make the replay collect without end.
constexpr double kMostGuessedLive = 0.55;
// The model's miss on the run's own heap holds in full nearby, and by half far away.
constexpr double kFadingOfMiss = 4;  // fitted
// In a crowded heap, G1's count depends on how its markings happen to fall.
constexpr double kCrowdedFrom = 0.4;  // live, of the heap; fitted
// Fitted, so that nine in ten recorded runs fall in their range.
constexpr double kLeastSpread = 1.22;
constexpr double kSpreadByDistance = 0.05;
constexpr double kSpreadIfHeapGrew = 0.4;

Replay replay_in(const Workload& work, double heap) {
  const double live = work.live * work.pointers.growth_in(heap);
  return replay(work, heap, work.has_late_floor ? live : std::min(live, kMostGuessedLive * heap));
}

}  // namespace

std::optional<Forecast> forecast(const Workload& work, double heap) {
  if (heap <= kLiveMayBeLess * work.live) return std::nullopt;
  const Replay own = replay_in(work, work.heap);
  const Replay other = replay_in(work, heap);
  const double distance = std::abs(std::log(heap / work.heap));
  const double crowding =
      work.collector == kG1
          ? std::clamp(work.live / std::min(heap, work.heap) - kCrowdedFrom, 0.0, 1 - kCrowdedFrom)
          : 0;
  return Forecast{
      .cycles = other.cycles *
                std::pow(work.cycles / own.cycles, (1 + std::exp(-kFadingOfMiss * distance)) / 2),
      .spread = kLeastSpread + kSpreadByDistance * distance + 2 * crowding +
                (work.heap_grew ? kSpreadIfHeapGrew : 0),
      .times_paused =
          own.cost > 0 ? std::optional(std::lerp(other.cost / own.cost, other.cycles / own.cycles,
                                                 work.fixed_share_of_pauses))
                       : std::nullopt};
}

}  // namespace gcconv::hotspot
