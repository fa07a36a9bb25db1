// Where readers push their records.
#pragma once

#include <memory>

#include "model/records.h"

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
};

// Gives a reader one sink for each run. Runs may be open at the same time.
class Destination {
 public:
  virtual ~Destination() = default;

  virtual Wants wants() const { return {}; }
  virtual std::unique_ptr<RunSink> open_run(const RunId& id) = 0;
};

}  // namespace gcconv
