// Where readers push their records.
#pragma once

#include <memory>
#include <span>
#include <utility>

#include "model/records/records.h"
#include "model/records/value.h"

namespace gcconv {

// Takes the records of one run. Pauses arrive in time order, and a cycle after its pauses. A
// safepoint arrives after the pauses inside it and before any later pause. Cycles arrive as they
// end, and those still open at the end of the input arrive last, as not complete.
class RunSink {
 public:
  virtual ~RunSink() = default;

  virtual void on_pause(const Pause& /*pause*/) {}
  virtual void on_cycle(const Cycle& /*cycle*/) {}
  virtual void on_safepoint(const Safepoint& /*safepoint*/) {}
  virtual void on_stall(const Stall& /*stall*/) {}
  virtual void on_sample(const Sample& /*sample*/) {}
  virtual void on_statistic(const Statistic& /*statistic*/) {}
  virtual void on_marker(const Marker& /*marker*/) {}
  virtual void on_iteration(const Iteration& /*iteration*/) {}

  // Called once and last, also when the input ends in an error.
  virtual void finish(const Run& /*run*/) {}
};

// The detail that a command has a use for. A reader may skip the rest, and need not.
struct Wants {
  bool phases = true;
  bool spaces = true;   // sizes that no metric needs: metaspace, eden, survivors
  bool metrics = true;  // what metrics need: allocation, promotion, samples with a fold
  bool all_samples = true;
  bool exact_dates = true;  // else a record's date may be worked out from its uptime
};

inline constexpr Wants kWantsNoDetail{false, false, false, false};

// Gives a reader one sink for each run. Runs may be open at the same time.
class Destination {
 public:
  virtual ~Destination() = default;

  virtual Wants wants() const { return {}; }
  // `run` fills in as the input is read, and must stay where it is until the sink is finished. Its
  // `first` is known, or nearly so, by the time of its first record.
  virtual std::unique_ptr<RunSink> open_run(const Run& run) = 0;

  // Takes a run of a saved summary, which has metrics but no records.
  virtual void on_saved_summary(std::span<const NamedValue> /*metrics*/) {
    throw NotGcData("a saved summary has no records; only summary, check and compare read one");
  }
};

// Passes every record on. Sinks that filter or add records start from this.
class ForwardingSink : public RunSink {
 public:
  explicit ForwardingSink(std::unique_ptr<RunSink> next) : next_(std::move(next)) {}

  void on_pause(const Pause& pause) override { next_->on_pause(pause); }
  void on_cycle(const Cycle& cycle) override { next_->on_cycle(cycle); }
  void on_safepoint(const Safepoint& safepoint) override { next_->on_safepoint(safepoint); }
  void on_stall(const Stall& stall) override { next_->on_stall(stall); }
  void on_sample(const Sample& sample) override { next_->on_sample(sample); }
  void on_statistic(const Statistic& statistic) override { next_->on_statistic(statistic); }
  void on_marker(const Marker& marker) override { next_->on_marker(marker); }
  void on_iteration(const Iteration& iteration) override { next_->on_iteration(iteration); }
  void finish(const Run& run) override { next_->finish(run); }

 private:
  std::unique_ptr<RunSink> next_;
};

}  // namespace gcconv
