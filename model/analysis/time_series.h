// Points over a run's time, in bounded memory.
#pragma once

#include <cstddef>
#include <vector>

#include "model/records/units.h"

namespace gcconv {

// Keeps one point for each equal stretch of time, and doubles the stretches when there are too
// many. A Point has a `time`. `Merge` folds a later point into the one that is kept.
template <typename Point, typename Merge>
class TimeSeries {
 public:
  explicit TimeSeries(std::size_t max_points = 256) : max_points_(max_points) {}

  void add(const Point& point) {
    if (points_.empty()) origin_ = point.time;
    place(point, points_.size());
    limit_to(max_points_);
  }

  void limit_to(std::size_t max_points) {
    while (points_.size() > max_points) widen();
  }

  // In rising order of time.
  const std::vector<Point>& points() const { return points_; }

 private:
  // Puts `point` after the first `kept` points, or merges it with the last. Returns their number.
  std::size_t place(const Point& point, std::size_t kept) {
    if (kept > 0 && stretch_of(point) <= stretch_of(points_[kept - 1])) {
      // One that comes late must not put the points out of order.
      const Nanos time = points_[kept - 1].time;
      Merge{}(points_[kept - 1], point);
      if (point.time < time) points_[kept - 1].time = time;
      return kept;
    }
    if (kept == points_.size()) points_.emplace_back();
    points_[kept] = point;
    return kept + 1;
  }

  void widen() {
    ++shift_;
    std::size_t kept = 0;
    for (const Point& point : points_) kept = place(point, kept);
    points_.resize(kept);
  }

  std::int64_t stretch_of(const Point& point) const {
    return (point.time - origin_).count() >> shift_;
  }

  std::size_t max_points_;
  std::vector<Point> points_;
  Nanos origin_{};
  int shift_ = 16;  // a stretch is 2 to this power of nanoseconds
};

template <auto Member>
struct KeepLeast {
  void operator()(auto& kept, const auto& next) const {
    if (next.*Member < kept.*Member) kept = next;
  }
};

template <auto Member>
struct KeepMost {
  void operator()(auto& kept, const auto& next) const {
    if (next.*Member > kept.*Member) kept = next;
  }
};

struct TimedBytes {
  Nanos time{};
  Bytes bytes = 0;
};

using Minima = TimeSeries<TimedBytes, KeepLeast<&TimedBytes::bytes>>;
using Maxima = TimeSeries<TimedBytes, KeepMost<&TimedBytes::bytes>>;

}  // namespace gcconv
