// What the rules keep of stalls, and of the safepoints that had no pause in them.
#pragma once

#include "model/analysis/core/occurrences.h"
#include "model/analysis/core/stop_joiner.h"

namespace gcconv::hotspot {

struct StopEvidence final : RunSink, StopSink {
  void on_stall(const Stall& stall) override;
  void on_stop(const Stop& stop) override;

  Occurrences<Stall> stalls;
  // The cost of these leaves out the time to reach them.
  Occurrences<Safepoint> not_for_gc;
  Occurrences<Safepoint> for_gc;  // by their name
  Occurrences<Safepoint> unnamed;
};

}  // namespace gcconv::hotspot
