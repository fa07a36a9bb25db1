// A run's work, in the terms that a collector's behaviour depends on. Sizes are in bytes.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <variant>

#include "model/analysis/core/summary.h"
#include "model/runtimes/hotspot/evidence/work_evidence.h"

namespace gcconv::hotspot {

struct Workload {
  Collector collector;
  double heap = 0;  // that the run had the use of
  double cycles = 0;
  bool ran_out_of_room = false;
  bool had_only_full_collections = false;  // for a while

  double allocated = 0;
  std::span<const Progress> progress;
  double live = 0;       // the best guess at its peak
  double live_most = 0;  // the most that it can have been; above `live` only if no floor shows it

  // Of the usual young collection.
  double eden = 0;
  double copied_share = 0;
  double promoted_share = 0;
  double eden_within_goal = std::numeric_limits<double>::infinity();  // G1 keeps below this

  bool is_live_a_guess() const { return live_most > live; }
};

// Or else a sentence on why the run cannot be sized.
std::variant<Workload, std::string> study_workload(const Analyses& a);

}  // namespace gcconv::hotspot
