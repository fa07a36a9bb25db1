// What one operation of a benchmark costs.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/records/sink.h"

namespace gcconv {

// Each cost is (mean over workload windows - mean over overhead windows) / operations, so noise
// can make it negative. With no overhead windows nothing is subtracted.
struct IterationMetrics {
  Count workload_iterations = 0;
  Count overhead_iterations = 0;
  Count operations = 0;  // in each workload window
  double time_ns_per_op = 0;
  std::optional<double> allocated_bytes_per_op;
  std::optional<double> collections_per_op;
  std::optional<double> pause_ns_per_op;
  std::map<Count, double> counters_per_op;  // by profile source
};

// Keeps 16 bytes a pause and 8 a cycle, since a window may arrive long after them.
class IterationCollector final : public RunSink {
 public:
  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_iteration(const Iteration& iteration) override;
  void finish(const Run& run) override;

  // Call after finish(). Empty for a run without windows. Throws InputError, saying which window
  // is at fault, if a start or a stop is unpaired, the operation count changes, or all windows are
  // overhead.
  std::optional<IterationMetrics> result() const;

 private:
  // Pauses do not overlap, so the time paused in any span is the difference of two running totals.
  struct PauseEnd {
    Nanos end{};
    Nanos paused_so_far{};
  };

  Nanos paused_before(Nanos time) const;
  Count cycles_within(const Iteration& window) const;

  std::vector<Iteration> windows_;
  std::vector<PauseEnd> pauses_;
  std::vector<Nanos> cycle_starts_;
  bool covers_pauses_ = false;
};

}  // namespace gcconv
