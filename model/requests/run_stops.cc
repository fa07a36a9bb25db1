#include "model/requests/run_stops.h"

#include <algorithm>

namespace gcconv {
namespace {

// Lines are stamped to the millisecond, so neighbours can seem to overlap. They become one stop,
// named after the longer.
void merge_overlapping(std::vector<DatedStop>& stops) {
  std::ranges::sort(stops, {}, [](const DatedStop& stop) { return stop.span.start; });
  std::size_t kept = 0;
  for (const DatedStop& next : stops) {
    if (kept == 0 || next.span.start > stops[kept - 1].span.end) {
      stops[kept++] = next;
      continue;
    }
    DatedStop& last = stops[kept - 1];
    const WallSpan both{last.span.start, std::max(last.span.end, next.span.end)};
    const Nanos paused = std::min(last.paused + next.paused, both.length());
    if (next.span.length() > last.span.length()) {
      last.name = next.name;
      last.cause = next.cause;
    }
    last.span = both;
    last.paused = paused;
  }
  stops.resize(kept);
}

void merge_overlapping(std::vector<WallSpan>& spans) {
  std::ranges::sort(spans, {}, &WallSpan::start);
  std::size_t kept = 0;
  for (const WallSpan next : spans) {
    if (kept == 0 || next.start > spans[kept - 1].end) spans[kept++] = next;
    spans[kept - 1].end = std::max(spans[kept - 1].end, next.end);
  }
  spans.resize(kept);
}

}  // namespace

Nanos RunStops::elapsed_at(WallTime time) const {
  const auto next = std::ranges::upper_bound(stops, time, {},
                                             [](const DatedStop& stop) { return stop.span.end; });
  return next != stops.end() ? next->elapsed + (time - next->span.start)
                             : *run.last.elapsed + (time - *run.last.wall);
}

void StopCollector::on_stop(const Stop& stop) {
  const Safepoint* safepoint = stop.safepoint;
  const Pause* pause = stop.longest_pause;
  const std::optional<WallTime>& start = stop.start().wall;
  if (!start) return;
  found_.stops.push_back({.span = {*start, *start + stop.duration()},
                          .elapsed = *stop.start().elapsed,
                          .paused = stop.paused,
                          .name = pause != nullptr ? pause->name : safepoint->name,
                          .cause = pause != nullptr ? pause->cause : Name()});
}

void StopCollector::on_cycle(const Cycle& cycle) {
  const bool is_concurrent =
      cycle.kind == CycleKind::kOld ||
      (cycle.kind == CycleKind::kYoung && cycle.collector->young_is_concurrent);
  if (is_concurrent && cycle.start.wall && cycle.duration > Nanos{})
    found_.cycles.push_back({*cycle.start.wall, *cycle.start.wall + *cycle.duration});
}

void StopCollector::on_loss(const Loss& loss) {
  if (loss.kind == LossKind::kGap && loss.start.wall) {
    found_.gaps.push_back({*loss.start.wall, *loss.start.wall + loss.duration});
  } else {
    found_.lost_records = true;
  }
}

void StopCollector::finish(const Run& run) {
  found_.run = run;

  if (run.pause_overhang.at_start > Nanos{} && run.first.wall) {
    found_.stops.push_back(
        {.span = {*run.first.wall, *run.first.wall + run.pause_overhang.at_start},
         .elapsed = *run.first.elapsed,
         .paused = run.pause_overhang.at_start,
         .name = "The end of an earlier pause"});
  }
  merge_overlapping(found_.stops);
  merge_overlapping(found_.cycles);
}

StoppedTime::StoppedTime(const std::vector<DatedStop>& stops) : sums_(1) {
  for (const DatedStop& stop : stops) {
    spans_.push_back(stop.span);
    sums_.push_back(sums_.back() + stop.span.length());
  }
}

std::size_t StoppedTime::first_ending_after(WallTime time) const {
  return std::ranges::upper_bound(spans_, time, {}, &WallSpan::end) - spans_.begin();
}

Nanos StoppedTime::before(WallTime time) const {
  const std::size_t next = first_ending_after(time);
  if (next == spans_.size()) return sums_.back();
  return sums_[next] + std::max(time - spans_[next].start, Nanos{});
}

// Moving the span gains until its start passes that of a stop, or its end the end of one. So only
// those places are tried, and the two extremes.
Nanos StoppedTime::at_most(WallSpan span, Nanos slack) const {
  Nanos most = within(span);
  const auto try_later_by = [&](Nanos shift) {
    most = std::max(most, within({span.start + shift, span.end + shift}));
  };
  try_later_by(slack);
  for (std::size_t i = first_ending_after(span.start);
       i < spans_.size() && spans_[i].start < span.start + slack; ++i) {
    if (spans_[i].start > span.start) try_later_by(spans_[i].start - span.start);
  }
  for (std::size_t i = first_ending_after(span.end);
       i < spans_.size() && spans_[i].end < span.end + slack; ++i) {
    try_later_by(spans_[i].end - span.end);
  }
  return most;
}

}  // namespace gcconv
