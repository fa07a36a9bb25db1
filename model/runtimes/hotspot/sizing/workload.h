// A run's work, in the terms that a collector's behaviour depends on. Sizes are in bytes.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <variant>

#include "model/analysis/core/goal.h"
#include "model/analysis/core/summary.h"
#include "model/rules/grading.h"
#include "model/runtimes/hotspot/evidence/work_evidence.h"
#include "model/runtimes/hotspot/sizing/pointers.h"

namespace gcconv::hotspot {

// A guess at the live set can be this much too high.
inline constexpr double kLiveMayBeLess = 0.8;

struct Workload {
  Collector collector;
  Pointers pointers;
  Goal goal;
  double heap = 0;   // that the run had the use of
  double limit = 0;  // that it could grow to, or else the same
  double cycles = 0;
  double full_cycles = 0;  // for lack of room
  double paused_pct = 0;   // of its worst minute, less what pauses spent waiting for a CPU; under
                           // Shenandoah, of its pacing
  double fixed_share_of_pauses = 0;  // that is the same however much they copy
  double busy_pct = 0;               // in cycles of a collector that has only concurrent ones
  double allocated_in_cycle = 0;     // that the program would, were it not paced
  // Past this, its longest young pause would miss the pause goal that the user gave.
  double heap_within_goal = std::numeric_limits<double>::infinity();
  bool heap_grew = false;               // so it ran in smaller heaps first
  std::optional<double> marking_start;  // the share of the heap at which G1 always marks
  bool ran_out_of_room = false;
  bool had_only_full_collections = false;  // for a while

  double allocated = 0;
  std::span<const WorkDone> progress;
  double largest_eden = 0;
  double live_seen = 0;  // at the highest floor
  double live_most = 0;  // between floors too; see peak.h
  double ceiling = 0;    // the most that a collection left
  double live = 0;       // for the forecasts: live_seen, or a guess without a late floor
  bool has_late_floor = false;

  // Of the usual young collection.
  double eden = 0;
  double copied_share = 0;
  double promoted_share = 0;
  double eden_within_goal = std::numeric_limits<double>::infinity();  // G1 keeps below this

  Threshold too_much_paused() const { return goal.for_overhead(kSomeOverhead); }
};

// Or else a sentence on why the run cannot be sized.
std::variant<Workload, std::string> study_workload(const Analyses& a);

}  // namespace gcconv::hotspot
