// The stops that overlap one delay, such as a slow request.
#pragma once

#include <deque>
#include <optional>

#include "model/analysis/core/pause_log.h"
#include "model/analysis/pauses/listed_stop.h"

namespace gcconv {

// Its time is known only to within `resolution`, and may be that of its start or of its end.
struct Delay {
  Nanos length{};
  Nanos resolution{};
};

// What the runs of an input show at the time of a delay.
struct StopsInDelay {
  struct Overlap {
    ListedStop stop;
    Nanos length{};  // the most of the delay that it can cover
  };

  void merge(const StopsInDelay& other);

  // The stop that covers the most of the delay, if the time is its start or if it is its end.
  std::optional<Overlap> if_start;
  std::optional<Overlap> if_end;
  Tally pauses;  // that together cover the most of it, if the time is its start
  Tally stalls;
  bool is_within_a_run = false;
  bool lacks_records = false;  // they are missing or were lost at that time
};

class DelayMatcher {
 public:
  // `time` is on the run's clock.
  DelayMatcher(Delay delay, Nanos time) : delay_(delay), time_(time) {}

  bool may_overlap(const Stamp& start, Nanos duration) const;
  // In time order, but for stalls.
  void add(const ListedStop& stop);
  void add(const Loss& loss);
  StopsInDelay finish(const Run& run);

 private:
  struct Span {
    Nanos start;
    Nanos end;
  };

  Span if_start() const { return {time_, time_ + delay_.resolution + delay_.length}; }
  Span if_end() const { return {time_ - delay_.length, time_ + delay_.resolution}; }
  void add_pause(Span pause);

  Delay delay_;
  Nanos time_;
  StopsInDelay found_;
  std::deque<Span> recent_pauses_;  // those within one delay's length of the latest
  Nanos in_recent_pauses_{};
};

}  // namespace gcconv
