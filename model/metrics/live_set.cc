#include "model/metrics/live_set.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

namespace gcconv {
namespace {

using Points = std::span<const TimedBytes>;

constexpr std::size_t kFewestPoints = 4;
constexpr std::size_t kMostPoints = 24;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Points from_time(Points points, Nanos time) {
  return {std::ranges::find_if(points, [&](TimedBytes point) { return point.time >= time; }),
          points.end()};
}

// The lowest of each group of neighbours, since garbage only ever adds to a floor.
std::vector<TimedBytes> thin(Points points) {
  const std::size_t groups = std::min(points.size(), kMostPoints);
  std::vector<TimedBytes> lowest;
  for (std::size_t group = 0; group < groups; ++group) {
    const std::size_t from = group * points.size() / groups;
    const std::size_t to = (group + 1) * points.size() / groups;
    lowest.push_back(std::ranges::min(points.subspan(from, to - from), {}, &TimedBytes::bytes));
  }
  return lowest;
}

struct Fit {
  double slope = 0;      // bytes per second
  double at_end = 0;     // the line's value at the last point
  double agreement = 0;  // rising pairs less falling pairs, in standard deviations of chance
};

// Theil and Sen's line, the median of the slopes between all pairs, with Mann and Kendall's test.
Fit fit_line(Points points) {
  std::vector<double> slopes;
  double balance = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = i + 1; j < points.size(); ++j) {
      const auto rise = static_cast<double>(points[j].bytes - points[i].bytes);
      slopes.push_back(rise / to_seconds(points[j].time - points[i].time));
      balance += static_cast<int>(rise > 0) - static_cast<int>(rise < 0);
    }
  }
  Fit fit{.slope = median(std::move(slopes))};
  std::vector<double> ends;
  for (const TimedBytes point : points) {
    ends.push_back(static_cast<double>(point.bytes) +
                   fit.slope * to_seconds(points.back().time - point.time));
  }
  fit.at_end = median(std::move(ends));
  const auto n = static_cast<double>(points.size());
  fit.agreement = balance / std::sqrt(n * (n - 1) * (2 * n + 5) / 18);
  return fit;
}

Bytes to_bytes(double size) {
  return std::llround(std::clamp(size, 0.0, static_cast<double>(kMaxBytes)));
}

LiveTrend trend_of(Points all) {
  std::vector<TimedBytes> points = thin(all);
  Fit fit = fit_line(points);

  // A cache that fills late rises and then stays level. What counts then is the level part.
  const Points late = from_time(all, all.front().time + (all.back().time - all.front().time) / 2);
  if (fit.slope > 0 && late.size() >= kFewestPoints - 1) {
    std::vector<TimedBytes> late_points = thin(late);
    const Fit late_fit = fit_line(late_points);
    // Sizes are logged in whole MiB, so a slow leak also looks level for a while.
    const double expected = fit.slope * to_seconds(late.back().time - late.front().time);
    if (late_fit.slope < fit.slope / 4 && expected > 2 * kMiB) {
      points = std::move(late_points);
      fit = late_fit;
    }
  }

  const double growth = fit.slope * to_seconds(points.back().time - points.front().time);
  const double at_start = fit.at_end - growth;
  return {.first = {points.front().time, to_bytes(at_start)},
          .last = {points.back().time, to_bytes(fit.at_end)},
          .bytes_per_second = fit.slope,
          .points = static_cast<Count>(points.size()),
          .rising = growth >= 0.05 * at_start && growth > 1.5 * kMiB && fit.agreement > 2};
}

}  // namespace

void LiveSet::add(const Cycle& cycle) {
  if (!cycle.complete || !cycle.start.elapsed) return;
  const Nanos end = *cycle.start.elapsed + cycle.duration.value_or(Nanos{});
  const std::optional<Bytes> after = cycle.live ? cycle.live : cycle.heap.after;

  if (cycle.kind == CycleKind::kYoung || cycle.kind == CycleKind::kMixed) {
    if (reclaiming_ && after && (!lowest_since_marking_ || *after < lowest_since_marking_->bytes)) {
      lowest_since_marking_ = {end, *after};
      lowest_where_ = cycle.where;
    }
    return;
  }

  const std::optional<TimedBytes> lowest = std::exchange(lowest_since_marking_, std::nullopt);
  // A full collection may have cut the reclaiming short.
  if (lowest && cycle.kind == CycleKind::kOld) add_floor(*lowest, lowest_where_);
  reclaiming_ = !after && cycle.kind == CycleKind::kOld;
  if (!after) return;
  add_floor({end, *after}, cycle.where);
  if (cycle.kind == CycleKind::kFull && cycle.failure != Failure::kDegenerated)
    after_full_.add({end, *after});
}

void LiveSet::add_floor(TimedBytes floor, const Position& where) {
  floors_.add(floor);
  where_ = where;
}

std::optional<LiveTrend> LiveSet::trend(const Run& run) const {
  if (!run.first.elapsed || !run.last.elapsed) return std::nullopt;
  const Nanos length = *run.last.elapsed - *run.first.elapsed;
  const Nanos warm = *run.first.elapsed + length / 3;
  // The two kinds of floor lie at different heights, so the exact kind stands alone where it can.
  for (const Minima* series : {&after_full_, &floors_}) {
    const Points points = from_time(series->points(), warm);
    if (points.size() < kFewestPoints || points.back().time - points.front().time < length / 4)
      continue;
    LiveTrend trend = trend_of(points);
    trend.where = where_;
    return trend;
  }
  return std::nullopt;
}

}  // namespace gcconv
