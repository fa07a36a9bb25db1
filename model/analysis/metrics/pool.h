// The total of several runs.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string_view>

#include "model/analysis/core/summary.h"
#include "model/analysis/metrics/process_views.h"

namespace gcconv {

// Pools runs into one summary with the duration, the cycles and the pauses of all together. Each
// process counts once.
class Pool {
 public:
  Pool() : pooled_(add_summary(analyses_)) {}

  // Whether the pooled summary tells this metric.
  static bool pools(std::string_view metric) {
    return metric.starts_with("pause") || metric.starts_with("cycles") || metric == "duration_s" ||
           metric == "throughput_pct";
  }

  // Takes the pauses out of `run`.
  void add(Summary& run);
  // Runs that are left out, as another one tells of the same process.
  Count second_views() const { return views_.second_views(); }

  // Call it once. The functions below are for after that.
  const Analyses& finish();

  // Pause figures come from the other runs only. Runs that give just their total pause time are
  // left out too if any run lists its pauses, so that the count and the sum are of the same pauses.
  Count runs_without_pauses() const {
    return runs_without_pauses_ + (pooled_.run.covers.pauses ? runs_with_total_only_ : 0);
  }
  // Over the runs that tell both their pauses and their duration.
  Figure throughput_pct() const;

 private:
  // What a run adds to the total.
  struct Share {
    explicit Share(const Summary& run);

    bool lists_pauses;
    std::optional<Nanos> duration;
    std::optional<Nanos> paused_within;
    std::optional<Nanos> stated_pause_total;
    Bound stated_pause_bound;
    Bound full_cycles_bound;
    Count cycles;
    Count cycles_unfinished;
    std::array<Count, kWords<CycleKind>.size()> cycles_by_kind{};
    std::array<bool, kWords<CycleKind>.size()> uncounted;
    Losses losses;
    Format format;
    Count most_pauses_in_cycle;
    Tally pauses;
  };
  // Of runs that tell both.
  struct Measured {
    Total<Nanos> duration;
    Total<Nanos> paused;

    void add(const Share& share);
  };

  static Summary& add_summary(Analyses& analyses);
  void add_cycles(const Share& share);
  void add_pauses(const Share& share, PauseLog& pauses);

  std::deque<Share> shares_;  // of each run
  ProcessViews views_;
  Analyses analyses_;
  Summary& pooled_;
  Measured from_pauses_;
  Measured from_totals_;
  Count runs_with_total_only_ = 0;
  Count runs_without_pauses_ = 0;
};

}  // namespace gcconv
