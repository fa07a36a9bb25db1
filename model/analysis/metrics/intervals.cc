#include "model/analysis/metrics/intervals.h"

#include <algorithm>
#include <utility>

namespace gcconv {

using namespace std::chrono_literals;

// Each interval has a last value of its own.
Wants IntervalSplitter::wants() {
  Wants wanted = kWantsForMetrics;
  wanted.every_sample = true;
  return wanted;
}

void IntervalSplitter::set_axis(const Stamp& first) {
  if (origin_ || !first.elapsed) return;
  origin_ = first;
  latest_ = *place_of(first);
  date_steps_.add(first);
  if (before_axis_) waiting_[index_of(latest_)] = std::move(before_axis_);
}

std::optional<Nanos> IntervalSplitter::place_of(const Stamp& stamp) const {
  if (!origin_ || !stamp.elapsed) return std::nullopt;
  const Nanos since_origin = *stamp.elapsed - *origin_->elapsed;
  if (!origin_->wall) return since_origin;
  return (*origin_->wall + origin_->zone.offset()).time_since_epoch() + since_origin;
}

// From the run's start as it is known now, which may have got a date since the axis was set.
Stamp IntervalSplitter::stamp_at(Nanos place, const Run& run) const {
  const Stamp& first = run.first.elapsed ? run.first : *origin_;
  Stamp stamp = first.shifted(place - *place_of(first));
  if (stamp.wall) *stamp.wall += date_step_handed_over_;
  return stamp;
}

// The run can turn out to have begun a little before its axis.
Count IntervalSplitter::index_of(Nanos place) const {
  return std::max(place, Nanos{}) / settings_.length;
}

IntervalSplitter::Interval& IntervalSplitter::interval_for(const Stamp& start) {
  set_axis(run_.first.elapsed ? run_.first : start);
  if (!origin_) return open(before_axis_);
  // A log can begin inside a cycle.
  const std::optional<Nanos> place =
      start.elapsed ? std::max(place_of(start), place_of(run_.first)) : std::nullopt;
  if (place > latest_) {
    latest_ = *place;
    date_steps_.add(start);
  }
  if (waiting_.size() > kMostWaiting) hand_over_before(waiting_.begin()->first + 1, run_, false);

  const Count index = index_of(place.value_or(latest_));
  Interval& interval = open(waiting_[std::max(index, next_.value_or(index))]);
  if (!interval.date_step && place == latest_) interval.date_step = date_steps_.step();
  count_damage_in(interval, run_);
  return interval;
}

IntervalSplitter::Interval& IntervalSplitter::open(std::unique_ptr<Interval>& interval) {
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

void IntervalSplitter::on_totals(const Totals& totals) {
  Interval& interval = interval_for(totals.start);
  interval.analyses.on_totals(totals);
  const std::optional<Nanos> start = place_of(totals.start);
  if (!start || !totals.duration) return;
  interval.has_totals = true;
  keep_max(totals_until_, std::optional(*start + *totals.duration));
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
  if (!origin_) return;
  const Nanos latest = std::max(latest_, place_of(run_.last).value_or(latest_));
  // The next totals start where the last ones ended, however late they come.
  hand_over_before(index_of(totals_until_.value_or(clock_.present(latest, now) - kGrace)), run_,
                   false);
}

void IntervalSplitter::finish(const Run& run) {
  settings_.on_finish(*this, run);
  set_axis(run.first);
  // An input with no times is one interval.
  if (!origin_) {
    waiting_[0] = std::move(before_axis_);
    return hand_over(0, run, true);
  }

  const Nanos first = place_of(run.first).value_or(latest_);
  Count last = index_of(std::max(first, place_of(run.last).value_or(first) - 1ns));
  if (!waiting_.empty()) {
    const Count last_with_records = waiting_.rbegin()->first;
    last = totals_until_ ? last_with_records : std::max(last, last_with_records);
  }
  hand_over_before(last + 1, run, true);
}

void IntervalSplitter::hand_over_before(Count end, const Run& run, bool is_over) {
  Count index = next_.value_or(index_of(place_of(run.first).value_or(*place_of(*origin_))));
  if (!waiting_.empty()) index = std::min(index, waiting_.begin()->first);
  if (end - index > kMostAtOnce && !std::exchange(gave_up_, true)) settings_.on_too_many(run);
  if (gave_up_) return waiting_.clear();
  for (; index < end; ++index) {
    // Totals cannot be split, so they bring all their time to the interval where they start. One
    // in which none start has nothing of its own.
    if (totals_until_ && !waiting_.contains(index)) continue;
    hand_over(index, run, is_over && index + 1 == end);
  }
}

void IntervalSplitter::cut_to(Run& part, Span span, bool is_last) const {
  const Stamp end_of_run = part.last;
  part.last = stamp_at(span.to, part);
  // The two clocks are rounded apart, and the last interval is to end as the run does.
  if (is_last && part.last.elapsed == end_of_run.elapsed && part.last.wall && end_of_run.wall &&
      std::chrono::abs(*end_of_run.wall - *part.last.wall) < 1s)
    part.last = end_of_run;
  part.first = stamp_at(span.from, part);
}

void IntervalSplitter::hand_over(Count index, const Run& run, bool is_last) {
  const bool has_records = waiting_.contains(index);
  Interval& interval = open(waiting_[index]);
  Run part = run;
  part.time_without_allocation.reset();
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
    if (is_first) span.from = std::min(place_of(run.first).value_or(span.from), span.to);
    if (is_last) span.to = std::clamp(place_of(run.last).value_or(span.to), span.from, span.to);
    if (totals_until_ && !interval.has_totals) span.to = span.from;
    date_step_handed_over_ = interval.date_step.value_or(date_step_handed_over_);
    cut_to(part, span, is_last);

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
      part.covers = {.cycles = false, .process = run.covers.process};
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
