// What the heap model keeps of a run's young collections.
#pragma once

#include <optional>

#include "model/analysis/core/pause_log.h"
#include "model/analysis/core/time_series.h"
#include "model/records/sink.h"

namespace gcconv::hotspot {

// How far the work had come at some time.
struct WorkDone {
  Nanos time{};
  double allocated = 0;
  double ceiling = 0;  // the highest heap after a collection so far, which the live set cannot pass
};

class WorkEvidence final : public RunSink {
 public:
  void on_cycle(const Cycle& cycle) override;

  TimeSeries<WorkDone, KeepMost<&WorkDone::allocated>> progress;
  WorkDone latest;

  Tally concurrent;  // the cycles of the young generation, or of a heap without generations
  // Sums over the young collections that were neither mixed nor failed.
  Count plain_collections = 0;
  double collected = 0;
  double copied = 0;
  double promoted = 0;
  double pause_seconds = 0;

 private:
  void add_plain(const Cycle& cycle);

  double allocated_at_last_young_ = 0;
  bool has_failed_eden_ = false;
  bool was_mixed_ = false;
  bool has_young_ = false;
};

}  // namespace gcconv::hotspot
