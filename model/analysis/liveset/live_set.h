// Collects the sizes that show a run's live set.
#pragma once

#include <optional>

#include <vector>

#include "model/analysis/liveset/live_trend.h"
#include "model/analysis/liveset/marking_floors.h"
#include "model/records/sink.h"

namespace gcconv {

// A floor as users are shown it.
struct ListedFloor {
  Floor floor;
  Bytes live = 0;
  bool is_in_trend = false;  // the verdict rests on it, or was tried on it
};

// Heap after a young collection holds dead old objects, so it rises in any program. Only a floor
// shows what is live: the size that the heap falls to once the old generation was collected.
class LiveSet final : public RunSink {
 public:
  explicit LiveSet(const RuntimeProfile& runtime) : runtime_(runtime) {}

  void on_cycle(const Cycle& cycle) override;
  void on_marker(const Marker& marker) override;
  void on_loss(const Loss& /*loss*/) override { marking_.interrupt(); }
  void finish(const Run& run) override;

  const HeapHistory& history() const { return history_; }
  const LiveTrend& trend() const { return trend_; }
  // All true floors, and those young collections that the trend rests on, in rising order of time.
  std::vector<ListedFloor> listed_floors() const;

 private:
  void add_marking_floor(const std::optional<Floor>& floor);
  void add_whole_heap(const Cycle& cycle);

  const RuntimeProfile& runtime_;
  HeapHistory history_;
  MarkingFloors marking_;
  double allocated_ = 0;
  std::optional<Bytes> committed_max_;
  Pressure last_pressure_ = Pressure::kNone;
  Nanos pressed_until_{};  // as hard as history_ has it
  Count eased_in_a_row_ = 0;
  std::optional<Nanos> last_whole_heap_end_;
  bool ran_out_ = false;
  LiveTrend trend_;
};

}  // namespace gcconv
