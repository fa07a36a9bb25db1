// The total of several runs.
#pragma once

#include <optional>
#include <string_view>

#include "model/analysis/summary.h"

namespace gcconv {

// Pools runs into one summary with the duration, the cycles and the pauses of all together.
class Pool {
 public:
  // Whether the pooled summary tells this metric.
  static bool pools(std::string_view metric) {
    return metric.starts_with("pause") || metric.starts_with("cycles") || metric == "duration_s" ||
           metric == "throughput_pct";
  }

  // Takes the pauses out of `run`.
  void add(Summary& run);
  const Analyses& finish();

  // Pause figures come from the other runs only.
  Count runs_without_pauses() const { return runs_without_pauses_; }
  // Over the runs that tell both their pauses and their duration.
  std::optional<double> throughput_pct() const;

 private:
  Analyses analyses_;
  Summary& pooled_ = analyses_.add<Summarizer>().summary();
  Total<Nanos> duration_;
  Total<Nanos> measured_duration_;
  Total<Nanos> measured_pauses_;
  Count runs_without_pauses_ = 0;
};

}  // namespace gcconv
