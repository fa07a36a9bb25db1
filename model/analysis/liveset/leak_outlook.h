// When a live set that keeps rising will fill the heap.
#pragma once

#include <optional>

#include "model/analysis/core/summary.h"
#include "model/analysis/liveset/live_trend.h"

namespace gcconv {

struct LeakOutlook {
  Bytes live = 0;  // at the last floor
  Bytes room = 0;
  bool room_is_limit = false;  // else it is the most heap that was committed

  // In seconds: how long the rise was seen, and how long after its last floor the heap is full.
  double seen = 0;
  double left = 0;
  double least_left = 0;
  double most_left = 0;

  // A rise says little of a time that is many times as far off as it was seen for.
  static constexpr double kFarthestOff = 20;
  bool is_too_far_off() const { return left > kFarthestOff * seen; }
};

// For a trend whose course is a leak. Empty if the size of the heap is unknown.
std::optional<LeakOutlook> project_leak(const LiveTrend& live, const Summary& summary);

}  // namespace gcconv
