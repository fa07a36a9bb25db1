// Small models of the collectors, which a run's allocation is played through.
//
// Serial, Parallel and G1 are played one eden at a time: a share of each survives, the old
// generation fills, and a full collection or a marking empties it down to the live set. ZGC and
// Shenandoah get a formula, of one cycle for a share of the free room. The models assume default
// options and an even load. Their constants were fitted to heaps of up to 320 MiB, and Shenandoah's
// to 21 runs, so the caller corrects each by its miss on the run's own heap. They are wrong for a
// program that allocates faster once it has more room.
#pragma once

#include "model/runtimes/hotspot/sizing/workload.h"

namespace gcconv::hotspot {

// What survives a young collection grows with its eden to this power: in a larger one, more has
// died.
inline constexpr double kSurvivalExponent = 0.8;

// Under Serial and Parallel, by the default NewRatio.
inline constexpr int kYoungPart = 3;
inline constexpr double kYoungShare = 1.0 / kYoungPart;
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
