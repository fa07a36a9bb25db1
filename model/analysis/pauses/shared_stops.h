// The moments at which several runs stood still together, and more of them than chance explains.
//
// Each run is near a stop for some share of its life. If the runs were independent, the number that
// are so at one moment would be binomial, and a moment counts if that makes it unlikely among all
// that were tried. This assumes that the hosts' clocks agree to half a second. Runs that collect on
// one timer look as if they shared a cause. With two or three runs, or very frequent stops, a real
// one can fail the test.
#pragma once

#include <span>
#include <vector>

#include "model/records/records.h"

namespace gcconv {

// Shorter stops are not looked at.
inline constexpr Nanos kLeastSharedStop = std::chrono::milliseconds(20);

struct RunWithStops {
  WallSpan life;
  std::vector<WallSpan> stops;  // in the order of their starts
  Nanos complete_from{};        // stops shorter than this may be missing
};

struct SharedStop {
  WallSpan span;                  // from the first of those stops to the end of the last
  std::vector<std::size_t> runs;  // that stopped
  Count running = 0;              // how many runs there were at that time
  Nanos shortest{};               // of those stops
};

// Stops are together if under half a second lies between them. Gives the few with the most runs.
std::vector<SharedStop> find_shared_stops(std::span<const RunWithStops> runs);

}  // namespace gcconv
