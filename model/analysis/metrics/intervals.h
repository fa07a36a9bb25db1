// Cuts a run into intervals of one length, each with metrics of its own.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/analysis/metrics/common_metrics.h"
#include "model/analysis/metrics/date_steps.h"
#include "model/time/live_clock.h"

namespace gcconv {

// A record counts in the interval where it starts, as for --since and --until. If that one was
// handed over already, it counts in the next, so that totals always add up.
//
// Intervals are cut on the runtime's own clock, which the run's first date ties to the calendar.
// Later dates may be a log shipper's, which are late by any amount.
class IntervalSplitter final : public UniformSink<IntervalSplitter> {
 public:
  // Cycles come as they end, and what an input covers is sure only at its own end. So intervals
  // wait until the run is over, or until there are this many.
  static constexpr std::size_t kMostWaiting = 2000;
  static constexpr Count kMostAtOnce = 1'000'000;

  struct Settings {
    Nanos length{};
    // Takes each interval in turn, the quiet ones too.
    std::function<void(const Analyses&, const Run& interval)> take;
    // More than kMostAtOnce were due in one go. No more of the run is handed over.
    std::function<void(const Run&)> on_too_many;
    std::function<void(IntervalSplitter&, const Run&)> on_finish;
  };

  static Wants wants();

  IntervalSplitter(const Settings& settings, const Run& run) : settings_(settings), run_(run) {}

  template <typename Record>
  void on_record(const Record& record) {
    send(interval_for(record.start).analyses, record);
  }
  void on_pause(const Pause& pause) override;
  void on_safepoint(const Safepoint& safepoint) override;
  void on_totals(const Totals& totals) override;
  void on_loss(const Loss& loss) override;
  void on_setting(const Setting& /*setting*/) override {}
  void finish(const Run& run) override;

  // For a followed log: hands over the intervals that have ended by `now`.
  void catch_up(LiveClock::Instant now);

 private:
  // Times here are *places*: the time since the run's start, plus its local date where it has one,
  // so that intervals begin on the full minute or at midnight.
  struct Span {
    Nanos from;
    Nanos to;
  };
  struct Interval {
    Analyses analyses;
    Nanos paused_until = Nanos::min();
    Nanos in_safepoint_until = Nanos::min();
    Count unrecognized_lines = 0;
    Count dropped_messages = 0;
    bool has_totals = false;
    std::optional<Nanos> date_step;  // as it was at the interval's first record
  };

  void set_axis(const Stamp& first);
  std::optional<Nanos> place_of(const Stamp& stamp) const;
  Stamp stamp_at(Nanos place, const Run& run) const;
  Count index_of(Nanos place) const;

  Interval& interval_for(const Stamp& start);
  Interval& open(std::unique_ptr<Interval>& interval);
  void count_damage_in(Interval& interval, const Run& run);
  void hand_over_before(Count end, const Run& run, bool is_over);
  void cut_to(Run& part, Span span, bool is_last) const;
  void hand_over(Count index, const Run& run, bool is_last);
  bool add_losses(Analyses& analyses, Span span, bool is_last);

  const Settings& settings_;
  const Run& run_;

  std::optional<Stamp> origin_;  // of the axis, from the first record on
  Nanos latest_ = Nanos::min();  // the place of the latest record
  LiveClock clock_;
  DateSteps date_steps_;
  Nanos date_step_handed_over_{};
  std::optional<Nanos> totals_until_;  // the end of the latest totals that have a duration

  std::map<Count, std::unique_ptr<Interval>> waiting_;  // those that have records
  std::unique_ptr<Interval> before_axis_;               // the records that came before any time did
  std::optional<Count> next_;                           // to be handed over, once one was
  bool gave_up_ = false;
  struct PlacedLoss {
    Nanos to;
    Loss loss;
  };
  std::multimap<Nanos, PlacedLoss> losses_;  // that reach past the intervals handed over, by start
  std::vector<Loss> untimed_losses_;
  // By the stops of the intervals that were handed over.
  Nanos paused_until_ = Nanos::min();
  Nanos in_safepoint_until_ = Nanos::min();
  bool has_safepoints_ = false;
  Count unrecognized_lines_ = 0;  // that were given to some interval
  Count dropped_messages_ = 0;
};

}  // namespace gcconv
