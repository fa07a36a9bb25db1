// The collections that the program asked for.
#pragma once

#include "model/analysis/core/occurrences.h"
#include "model/records/sink.h"

namespace gcconv {

struct RequestedCycles final : RunSink {
  void on_cycle(const Cycle& cycle) override {
    if (cycle.cause_class != CauseClass::kProgram) return;
    has_unfinished |= !cycle.complete;
    if (!cycle.complete) return;
    all.add(cycle, pause_time_of(cycle));
    if (cycle.kind == CycleKind::kFull) full.add(cycle, pause_time_of(cycle));
  }

  Occurrences<Cycle> all;
  Occurrences<Cycle> full;
  bool has_unfinished = false;
};

}  // namespace gcconv
