// Whether sizes over time end in a steady rise, or are level.
//
// Only the end matters, since what a program did earlier may have been its start-up. So each
// stretch that reaches the last point is tried. A line is fitted to it, and the verdict comes from
// how the points lie about that line, held against their own scatter. Rates are held against the
// length of the run, so nothing depends on the size of the heap or on whether it ran for a minute
// or a month.
//
// A part of a wave, a job or a burst looks like a rise, and a rise far slower than the scatter
// looks level. The callers know what came before, and allow for the first.
#pragma once

#include <span>
#include <vector>

#include "model/analysis/core/threshold.h"
#include "model/analysis/core/time_series.h"

namespace gcconv {

using Points = std::span<const TimedBytes>;

inline constexpr Threshold kRisingPace{
    "growth_in_run_pct", Past::kFrom, 10,
    "Of its size, at this pace, in a time as long as the input. Caches and compiled code let a "
    "healthy program creep by less"};

// Points up to the last. Where there are many, each is the lowest of a few neighbours.
struct Stretch {
  std::vector<TimedBytes> points;
  double scatter = 0;  // in bytes: how much one point differs from the next, beside their trend

  // Of the line, by least squares.
  double bytes_per_second = 0;
  double misfit = 0;  // in bytes: the standard deviation about it
  double error = 0;   // the standard error of bytes_per_second

  Nanos length() const { return points.back().time - points.front().time; }
  Bytes size() const { return points.back().bytes; }
  // By the line, but no more than from the first point to the last.
  double rise() const;
  // Whether the slope is more than the scatter explains.
  bool has_clear_slope() const;
  // See kRisingPace.
  double pace_pct(Nanos run) const;
};

// Those of `fewest` points or more, the longest first. `noise` is the least that a point is off
// by, as a share of its size.
std::vector<Stretch> stretches_of(Points points, std::size_t fewest, double noise);

// It rises at kRisingPace or more, in both of its halves and up to its last points.
bool rises_steadily(const Stretch& stretch, Nanos run);
// Whether a part of a rise is still at a fair share of that rise's pace.
bool keeps_pace(const Stretch& part, const Stretch& rise);

// It rises clearly, however slightly.
bool creeps(const Stretch& stretch, Nanos run);

// The lowest points of its thirds agree so well that no rise at kRisingPace lies under them, and
// its last point is not above the earlier ones.
bool is_level(const Stretch& stretch, Nanos run);

// After points that were not level, a shorter share of the run may be only a pause in a job.
inline constexpr double kShortestLevel = 1.0 / 6;
// The longest of `stretches` that is level and does not even creep upwards. Null if there is none.
const Stretch* level_end_of(std::span<const Stretch> stretches, Nanos run);

// The most by which a point is lower than an earlier one.
Bytes largest_fall(Points points);
// The lowest point of each of `count` equal groups.
std::vector<TimedBytes> lowest_of_groups(Points points, std::size_t count);

Points from_time(Points points, Nanos time);
Points before_time(Points points, Nanos time);
// There is at least one point.
Bytes lowest_of(Points points);
Bytes highest_of(Points points);

}  // namespace gcconv
