// How Go spaces its cycles, and how many the same work would take at another GOGC.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/occurrences.h"
#include "model/analysis/core/time_series.h"

namespace gcconv::go {

inline constexpr Threshold kCrampedGoal{
    "room_of_scanned_pct", Past::kUnder, 20,
    "A goal this near the live heap is GOMEMLIMIT's, or that of a GOGC under 20"};

// What a cycle found to scan.
struct Scanned {
  double live = 0;
  double stacks = 0;
  double globals = 0;

  double all() const { return live + stacks + globals; }
  // Without the half MiB that makes up for the log's cutting of sizes.
  Scanned as_logged() const;
  // The next cycle aims to end here, unless GOMEMLIMIT lowers that.
  double goal_at(double gogc) const;
  // The reverse.
  double gogc_for(double goal) const;
};

class Pacing final : public RunSink {
 public:
  void on_sample(const Sample& sample) override;
  void on_cycle(const Cycle& cycle) override;

  // What the goals were like.
  double mean_gogc() const { return paced_ > 0 ? gogc_sum_ / static_cast<double>(paced_) : 100; }
  // Whether many goals were far lower than the run's GOGC gives, which is GOMEMLIMIT's work. A
  // limit that holds from the first line on shows only once the goals are cramped.
  bool is_limited() const;
  // Empty if the heap's growth set off too few cycles to tell.
  std::optional<double> cycles_at(double gogc) const;

  Scanned peak;   // the most of each
  Minima stacks;  // after each cycle
  Occasion last;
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
  void add_paced(const Cycle& cycle, const Scanned& from);

  // Sums over the cycles that began with much the same to scan.
  struct Band {
    double cycles = 0;
    double live = 0;
    double roots = 0;
    double gogc = 0;
    double allocated = 0;
    double past_goal = 0;  // how far the heap overshot
  };

  std::deque<std::pair<Nanos, Nanos>> minute_;  // the starts and CPU times of its cycles
  Nanos minute_cpu_{};
  std::map<int, Band> bands_;
  Count paced_ = 0;    // the cycles in those
  Count unpaced_ = 0;  // forced and periodic ones, and the first
  double gogc_sum_ = 0;
  std::multiset<double> highest_gogcs_;  // a few, each the least that its goal can stand for
  std::optional<Scanned> last_scanned_;
  Nanos last_start_{};
  // From the samples of the cycle to come.
  double goal_ = 0;
  Scanned scanned_;
  Nanos assists_{};
  Nanos uncounted_{};
};

// `cpu` as a share of all that the run's processors had.
std::optional<double> cpu_pct(std::optional<Nanos> cpu, const Analyses& a);
std::optional<double> gc_cpu_pct(const Analyses& a);

}  // namespace gcconv::go
