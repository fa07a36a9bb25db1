#include "model/analysis/liveset/stretch.h"

#include <algorithm>
#include <cmath>

namespace gcconv {
namespace {

// More points than this are taken in groups, whose lowest is free of most waves and bursts.
constexpr std::size_t kMostInStretch = 32;
constexpr Nanos kShortestStretch = std::chrono::seconds(5);
// A slope of this many standard errors is no accident.
constexpr double kClearSlope = 3;
// Most logs give sizes in whole MiB. That puts each off by the first on average, and two sizes
// that are all but equal can differ by the second.
constexpr double kRoundingNoise = 0.3 * kMiB;
constexpr double kRoundingStep = kMiB;
// Of the size. A smaller rise is within what a program has in hand from one moment to the next.
constexpr double kLeastRise = 0.03;
// A part of a rise keeps pace with this share of its slope. What fills a cache or loads data has
// slowed by more than that when it is nearly done.
constexpr double kFairPace = 0.4;
// A clear slope of this much in the run's length is not level, though it is too slight for a rise.
constexpr double kCreepPct = 2;
constexpr double kLessSteep = 0.75;
constexpr std::size_t kThirds = 3;
constexpr std::size_t kSixths = 6;

double bytes_of(TimedBytes point) { return static_cast<double>(point.bytes); }

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// The median deviation of the steps from point to point. Neither a trend nor one jump adds to it.
double scatter_of(Points points, double noise) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < points.size(); ++i)
    steps.push_back(bytes_of(points[i]) - bytes_of(points[i - 1]));
  const double usual = median_of(steps);
  for (double& step : steps) step = std::abs(step - usual);
  return std::max({median_of(steps), noise * bytes_of(points.back()), kRoundingNoise});
}

Stretch fitted(Points points, double scatter) {
  const auto count = static_cast<double>(points.size());
  const auto time_of = [&](TimedBytes point) { return to_seconds(point.time - points[0].time); };
  double mean_time = 0;
  double mean_size = 0;
  for (const TimedBytes point : points) {
    mean_time += time_of(point) / count;
    mean_size += bytes_of(point) / count;
  }
  // Sums of squares and of products, about the means.
  double times = 0;
  double sizes = 0;
  double products = 0;
  for (const TimedBytes point : points) {
    const double time = time_of(point) - mean_time;
    const double size = bytes_of(point) - mean_size;
    times += time * time;
    sizes += size * size;
    products += time * size;
  }
  Stretch stretch{.points = {points.begin(), points.end()}, .scatter = scatter};
  if (times <= 0) return stretch;
  stretch.bytes_per_second = products / times;
  stretch.misfit = std::sqrt(std::max(sizes - products * stretch.bytes_per_second, 0.0) /
                             std::max(count - 2, 1.0));
  stretch.error = std::max(stretch.misfit, scatter) / std::sqrt(times);
  return stretch;
}

// In bytes, over the part's length.
double shortfall_of(const Stretch& part, const Stretch& rise) {
  return (kFairPace * rise.bytes_per_second - part.bytes_per_second) * to_seconds(part.length());
}

}  // namespace

double Stretch::rise() const {
  return std::min(bytes_per_second * to_seconds(length()),
                  bytes_of(points.back()) - bytes_of(points.front()));
}

bool Stretch::has_clear_slope() const { return std::abs(bytes_per_second) > kClearSlope * error; }

double Stretch::pace_pct(Nanos run) const {
  return percent_of(bytes_per_second * to_seconds(run),
                    std::max(bytes_of(points.back()), kRoundingStep));
}

std::vector<Stretch> stretches_of(Points points, std::size_t fewest, double noise) {
  std::vector<Stretch> stretches;
  if (points.size() < fewest) return stretches;
  std::size_t group = 1;
  while (group * kMostInStretch < points.size()) group *= 2;
  // Each pass looks at half as many of the last points, and twice as closely.
  for (; group > 0; group /= 2) {
    const Points late = points.last(std::min(points.size(), group * kMostInStretch));
    const std::vector<TimedBytes> lowest = lowest_of_groups(late, kMostInStretch);
    const double scatter = scatter_of(lowest, noise);
    const std::size_t shortest = group > 1 ? std::max(fewest, kMostInStretch / 2) : fewest;
    for (std::size_t count = lowest.size(); count >= shortest; --count) {
      const Points last = Points(lowest).last(count);
      if (last.back().time - last.front().time < kShortestStretch) break;
      stretches.push_back(fitted(last, scatter));
    }
  }
  return stretches;
}

bool keeps_pace(const Stretch& part, const Stretch& rise) { return shortfall_of(part, rise) <= 0; }

bool rises_steadily(const Stretch& stretch, Nanos run) {
  if (!kRisingPace.passed_by(stretch.pace_pct(run)) || !stretch.has_clear_slope() ||
      stretch.rise() < std::max(2 * kRoundingStep, kLeastRise * bytes_of(stretch.points.back())))
    return false;

  const Points points = stretch.points;
  const auto shortfall = [&](Points part) {
    return shortfall_of(fitted(part, stretch.scatter), stretch);
  };
  // The halves share the last point before half-time.
  const Points before = before_time(points, points.front().time + stretch.length() / 2);
  const std::size_t middle = std::max<std::size_t>(before.size() - 1, 1);
  const Points late = points.subspan(middle);
  if (stretch.size() <= highest_of(before) || shortfall(points.first(middle + 1)) > 0) return false;
  // Neither rounding nor one stray point at the end may pass for the rise of the late half.
  if (shortfall(late) > -kRoundingNoise ||
      (late.size() > kThirds &&
       shortfall(late.first(late.size() - 1)) > stretch.scatter - kRoundingNoise))
    return false;

  // The fewer points a part has, the more it may fall short by chance. A bend among few points
  // looks like scatter too, so that has a cap.
  const double chance =
      std::min(std::max(stretch.scatter, stretch.misfit), kLeastRise * bytes_of(points.back()));
  const Points last_third = points.last(std::max<std::size_t>((points.size() + 2) / kThirds, 2));
  const Points last_sixth = points.last(std::max<std::size_t>(points.size() / kSixths, 2));
  return shortfall(last_third) <= (last_third.size() > kThirds ? 0 : chance) &&
         shortfall(last_sixth) <= 2 * chance;
}

bool creeps(const Stretch& stretch, Nanos run) {
  return stretch.has_clear_slope() && stretch.pace_pct(run) >= kCreepPct &&
         stretch.rise() > kRoundingStep;
}

bool is_level(const Stretch& stretch, Nanos run) {
  const Points points = stretch.points;
  const double size = bytes_of(points.back());
  const Bytes highest_before = highest_of(points.first(2 * points.size() / kThirds));
  if (size - static_cast<double>(highest_before) >
      std::max({2 * stretch.scatter, kRoundingStep, kLeastRise * size}))
    return false;

  const std::vector<TimedBytes> lows = lowest_of_groups(points, kThirds);
  const auto count = static_cast<double>(points.size());
  const double in_each = count / kThirds;
  const double disagreement = std::max(static_cast<double>(highest_of(lows) - lowest_of(lows)),
                                       stretch.scatter / std::sqrt(in_each));
  // Under a rise, the lowest of each third is its first. This is from the first to the last of
  // them.
  const double share_of_run =
      to_seconds(stretch.length()) / to_seconds(run) * (count - in_each) / (count - 1);
  // A heap of a few MiB cannot be told more closely than it is rounded.
  const bool is_within_rounding = disagreement <= kRoundingStep && share_of_run * kThirds > 1;
  return is_within_rounding || !kRisingPace.passed_by(percent_of(disagreement / share_of_run,
                                                                 std::max(size, kRoundingStep)));
}

// A few late points of a slow rise can agree by chance, or by rounding. So where a longer stretch
// rises, a shorter one is level only if it is surely less steep.
const Stretch* level_end_of(std::span<const Stretch> stretches, Nanos run) {
  std::optional<double> rise_so_far;
  for (const Stretch& one : stretches) {
    const bool is_whole = &one == &stretches.front();
    const bool is_creeping = creeps(one, run);
    const bool may_rise =
        is_whole && kRisingPace.passed_by(2 * one.pace_pct(run)) && one.rise() > kRoundingStep;
    if (may_rise || (is_creeping && one.misfit <= one.scatter)) rise_so_far = one.bytes_per_second;
    if (is_creeping ||
        (rise_so_far && one.bytes_per_second + 2 * one.error > kLessSteep * *rise_so_far))
      continue;
    if ((is_whole || one.length() >= kShortestLevel * run) && is_level(one, run)) return &one;
  }
  return nullptr;
}

Bytes largest_fall(Points points) {
  Bytes highest = 0;
  Bytes fall = 0;
  for (const TimedBytes point : points) {
    highest = std::max(highest, point.bytes);
    fall = std::max(fall, highest - point.bytes);
  }
  return fall;
}

std::vector<TimedBytes> lowest_of_groups(Points points, std::size_t count) {
  const std::size_t groups = std::min(points.size(), count);
  std::vector<TimedBytes> lowest;
  for (std::size_t group = 0; group < groups; ++group) {
    const std::size_t from = group * points.size() / groups;
    const std::size_t to = (group + 1) * points.size() / groups;
    lowest.push_back(std::ranges::min(points.subspan(from, to - from), {}, &TimedBytes::bytes));
  }
  return lowest;
}

Points from_time(Points points, Nanos time) {
  return {std::ranges::lower_bound(points, time, {}, &TimedBytes::time), points.end()};
}

Points before_time(Points points, Nanos time) {
  return points.first(points.size() - from_time(points, time).size());
}

Bytes lowest_of(Points points) { return std::ranges::min(points, {}, &TimedBytes::bytes).bytes; }
Bytes highest_of(Points points) { return std::ranges::max(points, {}, &TimedBytes::bytes).bytes; }

}  // namespace gcconv
