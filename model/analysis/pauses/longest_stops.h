// The longest times that a program stood still, whatever stopped it.
#pragma once

#include <optional>
#include <vector>

#include "model/analysis/core/pause_log.h"
#include "model/analysis/core/stop_joiner.h"
#include "model/analysis/pauses/delay.h"

namespace gcconv {

// The longest stops of one or more runs, and what those runs could tell.
class LongestStops {
 public:
  explicit LongestStops(std::size_t limit = 0) : limit_(limit) {}

  // Whether a stop this long would be kept.
  bool admits(Nanos duration) const { return duration > shortest_kept_; }
  void add(ListedStop stop);
  void merge(LongestStops& other);
  void set_run(const RunId& run) {
    for (ListedStop& stop : stops_) stop.run = run;
  }
  // Longest first; equal ones in the order they came.
  const std::vector<ListedStop>& sorted();

  Nanos longest_pause{};  // also of the stops that were not kept
  Tally stalls;
  bool lacks_records = false;        // some are missing, or were lost
  std::optional<Marker> open_pause;  // that a run ends in, and that may bear on the question
  StopsInDelay in_delay;
  // A run whose input would not show such stops, if there is one.
  std::optional<Run> without_pauses;
  std::optional<Run> without_safepoints;
  Format partial_format;
  Collector pacing_collector;  // of a run whose collector also slows threads that allocate, if
                               // there is one

 private:
  std::size_t limit_;
  Nanos shortest_kept_{-1};
  std::vector<ListedStop> stops_;
};

class LongestStopFinder final : public RunSink, public StopSink {
 public:
  static constexpr Wants kWants{
      .phases = true, .spaces = false, .metrics = false, .all_samples = false};

  // If `run` has a time from --around, the stops are also matched to a delay at that time.
  LongestStopFinder(std::size_t limit, Delay delay, const Run& run);

  void on_stop(const Stop& stop) override;
  void on_stall(const Stall& stall) override;
  void on_marker(const Marker& marker) override;
  void on_loss(const Loss& loss) override;
  void finish(const Run& run) override;

  LongestStops& stops() { return stops_; }

 private:
  void add(ListedStop stop);

  LongestStops stops_;
  std::optional<DelayMatcher> matcher_;
  const RuntimeProfile* runtime_ = &kUnknownRuntime;
};

}  // namespace gcconv
