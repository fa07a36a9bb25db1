// How Go spaces its cycles, and how many the same work would take at another GOGC.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/occurrences.h"

namespace gcconv::go {

inline constexpr Threshold kCrampedGoal{
    "goal_of_live_pct", Past::kUnder, 120,
    "A goal this near the live heap is GOMEMLIMIT's, or that of a GOGC under 20"};

// A cycle aims to end when the heap reaches the last live heap times 1 + GOGC/100, but at least
// 4 MiB times GOGC/100. GOMEMLIMIT can only lower that goal.
class Pacing final : public RunSink {
 public:
  void on_sample(const Sample& sample) override;
  void on_cycle(const Cycle& cycle) override;

  static double goal_at(double gogc, double live);
  // The GOGC, in steps of 5, at which the run's heap would peak at `goal`.
  Count gogc_for(double goal) const;
  // What the goals were like.
  double mean_gogc() const { return paced_ > 0 ? gogc_sum_ / static_cast<double>(paced_) : 100; }
  // Empty if the heap's growth set off too few cycles to tell.
  std::optional<double> cycles_at(double gogc) const;

  double peak_live = 0;
  // Cycles with a cramped goal, with the time that they marked for.
  Occurrences<Cycle> cramped;
  Nanos cramped_span{};         // from the starts of the cycles before them
  bool had_room = false;        // some goal was well above the live heap, so GOGC is not very low
  Occurrences<Cycle> assisted;  // by the CPU time of their assists
  // The most CPU time of the cycles that began within one minute, and the first of those.
  Nanos worst_minute_cpu{};
  Stamp worst_minute_start;

 private:
  void add_to_minute(const Cycle& cycle);

  // Sums over the cycles that began from much the same live heap.
  struct Band {
    double cycles = 0;
    double live = 0;
    double allocated = 0;
    double past_goal = 0;  // how far the heap overshot
  };

  std::deque<std::pair<Nanos, Nanos>> minute_;  // the starts and CPU times of its cycles
  Nanos minute_cpu_{};
  std::map<int, Band> bands_;
  Count paced_ = 0;    // the cycles in those
  Count unpaced_ = 0;  // forced and periodic ones, and the first
  double gogc_sum_ = 0;
  std::optional<double> last_live_;
  Nanos last_start_{};
  // From the samples of the cycle to come.
  double goal_ = 0;
  Nanos assists_{};
};

// `cpu` as a share of all that the run's processors had.
std::optional<double> cpu_pct(std::optional<Nanos> cpu, const Analyses& a);
std::optional<double> gc_cpu_pct(const Analyses& a);

}  // namespace gcconv::go
