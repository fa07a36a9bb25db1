#include "model/analysis/metrics/intervals.h"

#include <algorithm>
#include <utility>

namespace gcconv {

using namespace std::chrono_literals;

void IntervalSplitter::set_axis(const Stamp& first) {
  if (!origin_ && first.elapsed) origin_ = first;
}

std::optional<Nanos> IntervalSplitter::place_of(const Stamp& stamp) const {
  if (!origin_ || !stamp.elapsed) return std::nullopt;
  const Nanos since_origin = *stamp.elapsed - *origin_->elapsed;
  if (!origin_->wall) return std::max(since_origin, Nanos{});
  return (stamp.wall.value_or(*origin_->wall + since_origin) + origin_->zone.offset())
      .time_since_epoch();
}

// Counted from the run's start, so that the intervals' durations add up to the run's.
Stamp IntervalSplitter::stamp_at(Nanos place, const Run& run) const {
  const Stamp& first = run.first.elapsed ? run.first : *origin_;
  return first.shifted(place - *place_of(first));
}

Count IntervalSplitter::index_of(Nanos place) const { return place / settings_.length; }

IntervalSplitter::Interval& IntervalSplitter::interval_for(const Stamp& start) {
  set_axis(run_.first.elapsed ? run_.first : start);
  // A log can begin inside a cycle.
  const std::optional<Nanos> place =
      start.elapsed ? std::max(place_of(start), place_of(run_.first)) : std::nullopt;
  if (place) latest_ = std::max(latest_, *place);
  if (waiting_.size() > kMostWaiting) hand_over_before(waiting_.begin()->first + 1, run_, false);

  const Count index = index_of(place.value_or(std::max(latest_, Nanos{})));
  Interval& interval = open(std::max(index, next_.value_or(index)));
  count_damage_in(interval, run_);
  return interval;
}

IntervalSplitter::Interval& IntervalSplitter::open(Count index) {
  std::unique_ptr<Interval>& interval = waiting_[index];
  if (!interval) {
    interval = std::make_unique<Interval>();
    add_metric_analyses(interval->analyses, run_);
  }
  return *interval;
}

void IntervalSplitter::count_damage_in(Interval& interval, const Run& run) {
  interval.unrecognized_lines +=
      run.unrecognized_lines - std::exchange(unrecognized_lines_, run.unrecognized_lines);
  interval.dropped_messages +=
      run.dropped_messages - std::exchange(dropped_messages_, run.dropped_messages);
}

void IntervalSplitter::on_pause(const Pause& pause) {
  Interval& interval = interval_for(pause.start);
  interval.analyses.on_pause(pause);
  if (const std::optional<Nanos> start = place_of(pause.start))
    interval.paused_until = std::max(interval.paused_until, *start + pause.duration);
}

void IntervalSplitter::on_safepoint(const Safepoint& safepoint) {
  has_safepoints_ = true;
  Interval& interval = interval_for(safepoint.start);
  interval.analyses.on_safepoint(safepoint);
  if (const std::optional<Nanos> start = place_of(safepoint.start))
    interval.in_safepoint_until =
        std::max(interval.in_safepoint_until, *start + safepoint.duration);
}

void IntervalSplitter::on_loss(const Loss& loss) {
  set_axis(run_.first.elapsed ? run_.first : loss.start);
  if (const std::optional<Nanos> from = place_of(loss.start)) {
    losses_.insert({*from, {*from + loss.duration, loss}});
  } else {
    untimed_losses_.push_back(loss);
  }
}

void IntervalSplitter::catch_up(LiveClock::Instant now) {
  // A pause is logged when it ends, so one that began in time may still be to come.
  constexpr Nanos kGrace = 500ms;
  set_axis(run_.first);
  const Nanos latest = std::max(latest_, place_of(run_.last).value_or(latest_));
  if (origin_) hand_over_before(index_of(clock_.present(latest, now) - kGrace), run_, false);
}

void IntervalSplitter::finish(const Run& run) {
  settings_.on_finish(*this, run);
  set_axis(run.first);
  // An input with no times is one interval.
  if (!origin_) return hand_over(0, run, true);

  const Nanos first = place_of(run.first).value_or(latest_);
  Count last = index_of(std::max(first, place_of(run.last).value_or(first) - 1ns));
  if (!waiting_.empty()) last = std::max(last, waiting_.rbegin()->first);
  hand_over_before(last + 1, run, true);
}

void IntervalSplitter::hand_over_before(Count end, const Run& run, bool is_over) {
  Count index = next_.value_or(index_of(place_of(run.first).value_or(*place_of(*origin_))));
  if (!waiting_.empty()) index = std::min(index, waiting_.begin()->first);
  if (end - index > kMostAtOnce && !std::exchange(gave_up_, true)) settings_.on_too_many(run);
  if (gave_up_) return waiting_.clear();
  for (; index < end; ++index) hand_over(index, run, is_over && index + 1 == end);
}

void IntervalSplitter::hand_over(Count index, const Run& run, bool is_last) {
  const bool has_records = waiting_.contains(index);
  Interval& interval = open(index);
  Run part = run;
  part.covers.safepoints |= has_safepoints_ && run.replayed;
  if (is_last) {
    count_damage_in(interval, run);
  } else {
    part.allocated_after_last_cycle = part.peak_working_set = part.peak_virtual = std::nullopt;
    part.covers.allocation_to_end = false;
  }
  // A collection's figure counts in its interval, though it reaches back into earlier ones.
  if (next_ && part.allocation_bound == Bound::kExact) part.allocation_bound = Bound::kEstimate;
  for (const Loss& loss : untimed_losses_) interval.analyses.on_loss(loss);
  part.unrecognized_lines = std::max<Count>(interval.unrecognized_lines, 0);
  part.dropped_messages = interval.dropped_messages;

  if (origin_) {
    Span span{index * settings_.length, (index + 1) * settings_.length};
    const bool is_first = !next_;
    if (is_first)
      span.from = std::clamp(place_of(run.first).value_or(span.from), span.from, span.to);
    if (is_last) span.to = std::clamp(place_of(run.last).value_or(span.to), span.from, span.to);
    part.first = stamp_at(span.from, run);
    part.last = stamp_at(span.to, run);
    // The two clocks are rounded apart, and that must not show in the sum.
    if (is_last && run.last.elapsed > part.first.elapsed &&
        std::chrono::abs(*run.last.elapsed - *part.last.elapsed) < 1s)
      part.last = run.last;

    // A stop that straddles an edge takes its share of the time on each side.
    const auto overhang = [&](Overhang of_run, Nanos& earlier_until, Nanos own_until) {
      if (is_first) earlier_until = span.from + of_run.at_start;
      const Overhang found{std::clamp(earlier_until, span.from, span.to) - span.from,
                           std::max(own_until, span.to) - span.to};
      earlier_until = std::max(earlier_until, own_until);
      return found;
    };
    part.pause_overhang = overhang(run.pause_overhang, paused_until_, interval.paused_until);
    part.safepoint_overhang =
        overhang(run.safepoint_overhang, in_safepoint_until_, interval.in_safepoint_until);
    if (add_losses(interval.analyses, span, is_last) && !has_records)
      part.covers = {.cycles = false};
  }
  interval.analyses.finish(part);
  const auto finished = waiting_.extract(index);
  next_ = index + 1;
  settings_.take(interval.analyses, part);
}

// Each interval gets the part of a loss that lies in it. One that came too late for its own goes to
// the next. Returns whether gaps leave nothing of `span`.
bool IntervalSplitter::add_losses(Analyses& analyses, Span span, bool is_last) {
  Nanos in_gaps{};
  for (auto next = losses_.begin(); next != losses_.end() && (next->first < span.to || is_last);) {
    const auto& [to, whole] = next->second;
    Loss part = whole;
    part.duration = std::max(std::min(to, span.to) - std::max(next->first, span.from), Nanos{});
    analyses.on_loss(part);
    if (part.kind == LossKind::kGap) in_gaps += part.duration;
    next = to <= span.to ? losses_.erase(next) : std::next(next);
  }
  return in_gaps > Nanos{} && in_gaps >= span.to - span.from;
}

}  // namespace gcconv
