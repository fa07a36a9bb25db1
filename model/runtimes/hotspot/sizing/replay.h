// Small models of the collectors, which a run's allocation is played through.
#pragma once

#include "model/runtimes/hotspot/sizing/workload.h"

namespace gcconv::hotspot {

// What survives a young collection grows with its eden to this power: in a larger one, more has
// died.
inline constexpr double kSurvivalExponent = 0.8;

// Under Serial and Parallel, by the default NewRatio.
inline constexpr double kYoungShare = 1.0 / 3;
inline constexpr double kOldShare = 2.0 / 3;

struct Replay {
  double cycles = 0;
  double full_cycles = 0;
  // Of the pauses, in bytes copied. 0 for ZGC, whose pauses are too short to matter. For Shenandoah
  // it is of the pacing, in cycles.
  double cost = 0;
};

// In a heap that is fixed at `heap`, with a live set that rises to `live`.
Replay replay(const Workload& work, double heap, double live);

}  // namespace gcconv::hotspot
