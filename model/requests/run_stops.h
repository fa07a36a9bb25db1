// Every stop of a run, by the wall clock.
#pragma once

#include <vector>

#include "model/analysis/core/pause_log.h"
#include "model/analysis/core/stop_joiner.h"

namespace gcconv {

struct DatedStop {
  WallSpan span;
  Nanos elapsed{};  // its start on the run's other clock
  Nanos paused{};   // the part that was GC; the rest went on the safepoint
  Name name;
  Name cause;
};

struct RunStops {
  Run run;
  std::vector<DatedStop> stops;  // in time order, and none overlaps another
  std::vector<WallSpan> cycles;  // in which the collector ran beside the program; likewise
  std::vector<WallSpan> gaps;    // in which records are missing
  Tally stalls;
  bool lost_records = false;

  bool is_dated() const { return run.first.wall && run.last.wall; }
  bool shows_stops() const { return run.covers.pauses || run.covers.safepoints; }
  WallSpan span() const { return {*run.first.wall, *run.last.wall}; }
  // On the clock of Stamp::elapsed. It goes by the next stop, as the wall clock can be set in a
  // run.
  Nanos elapsed_at(WallTime time) const;
};

class StopCollector final : public RunSink, public StopSink {
 public:
  void on_stop(const Stop& stop) override;
  void on_cycle(const Cycle& cycle) override;
  void on_stall(const Stall& stall) override { found_.stalls.add(stall.duration); }
  void on_loss(const Loss& loss) override;
  void finish(const Run& run) override;

  RunStops& found() { return found_; }

 private:
  RunStops found_;
};

// Tells how much of any stretch of time was stopped.
class StoppedTime {
 public:
  explicit StoppedTime(const std::vector<DatedStop>& stops);

  Nanos within(WallSpan span) const { return before(span.end) - before(span.start); }
  // The most that it can be, if `span` may have come up to `slack` later.
  Nanos at_most(WallSpan span, Nanos slack) const;
  // The index of the first stop that ends after `time`.
  std::size_t first_ending_after(WallTime time) const;

 private:
  Nanos before(WallTime time) const;

  std::vector<WallSpan> spans_;
  std::vector<Nanos> sums_;  // of the stops before each, and last of all
};

}  // namespace gcconv
