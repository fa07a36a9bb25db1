// Collects the sizes that show a run's live set.
#pragma once

#include <optional>

#include "model/analysis/liveset/live_trend.h"
#include "model/analysis/liveset/marking_floors.h"
#include "model/records/sink.h"

namespace gcconv {

// Heap after a young collection holds dead old objects, so it rises in any program. Only a floor
// shows what is live: the size that the heap falls to once the old generation was collected.
class LiveSet final : public RunSink {
 public:
  explicit LiveSet(const RuntimeProfile& runtime) : runtime_(runtime) {}

  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_marker(const Marker& marker) override;
  void on_loss(const Loss& /*loss*/) override { marking_.interrupt(); }
  void finish(const Run& run) override;

  const HeapHistory& history() const { return history_; }
  // Empty when the run has no floor late enough.
  const std::optional<LiveTrend>& trend() const { return trend_; }

 private:
  void add_marking_floor(const std::optional<Floor>& floor);

  const RuntimeProfile& runtime_;
  HeapHistory history_;
  MarkingFloors marking_;
  double allocated_ = 0;
  std::optional<LiveTrend> trend_;
};

}  // namespace gcconv
