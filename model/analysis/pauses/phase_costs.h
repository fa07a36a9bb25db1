// What a run's pause time went to.
#pragma once

#include "model/analysis/core/by_name.h"
#include "model/analysis/core/pause_log.h"
#include "model/records/sink.h"

namespace gcconv {

// The direct parts of pauses, by name. A pause of a concurrent cycle, such as G1's remark, is
// itself one part of that cycle. So is a pause that lists no parts.
struct PhaseCosts final : RunSink {
  void on_pause(const Pause& pause) override;

  ByName<Tally> parts;
  bool has_phases = false;  // else `parts` says no more than the kinds of collection do
};

}  // namespace gcconv
