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

  // Pause figures come from the other runs only. Runs that give just their total pause time are
  // left out too if any run lists its pauses, so that the count and the sum are of the same pauses.
  Count runs_without_pauses() const {
    return runs_without_pauses_ + (pooled_.run.covers.pauses ? runs_with_total_only_ : 0);
  }
  // Over the runs that tell both their pauses and their duration.
  std::optional<double> throughput_pct() const;

 private:
  // Of runs that tell both.
  struct Measured {
    Total<Nanos> duration;
    Total<Nanos> paused;

    void add(const Summary& run);
  };

  void add_cycles(const Summary& run);

  Analyses analyses_;
  Summary& pooled_ = analyses_.add<Summarizer>().summary();
  Total<Nanos> duration_;
  Measured from_pauses_;
  Measured from_totals_;
  Count runs_with_total_only_ = 0;
  Count runs_without_pauses_ = 0;
};

}  // namespace gcconv
