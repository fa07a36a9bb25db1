// Points over a run's time, in bounded memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "model/records/units.h"

namespace gcconv {

// Keeps one point for each equal stretch of time, and doubles the stretches when there are too
// many. A Point has a `time`. `Merge` folds another point into the one that is kept.
template <typename Point, typename Merge>
class TimeSeries {
 public:
  explicit TimeSeries(std::size_t max_points = 256) : max_points_(max_points) {}

  void add(const Point& point) {
    if (!points_.empty() && stretch_of(point) == stretch_of(points_.back()))
      return Merge{}(points_.back(), point);
    add_to_another_stretch(point);
  }

  void limit_to(std::size_t max_points) {
    while (points_.size() > max_points) widen();
  }

  // In rising order of time.
  const std::vector<Point>& points() const { return points_; }

 private:
  [[gnu::noinline]] void add_to_another_stretch(const Point& point) {
    if (points_.empty()) origin_ = point.time;
    // Nearly always the end. A point that comes late goes to the stretch of its own time.
    auto next = points_.end();
    if (!points_.empty() && stretch_of(point) < stretch_of(points_.back())) {
      next = std::ranges::upper_bound(points_, stretch_of(point), {},
                                      [this](const Point& kept) { return stretch_of(kept); });
    }
    if (next != points_.begin() && stretch_of(next[-1]) == stretch_of(point)) {
      return Merge{}(next[-1], point);
    }
    points_.insert(next, point);
    limit_to(max_points_);
  }

  void widen() {
    ++shift_;
    std::size_t kept = 0;
    for (const Point& point : points_) {
      if (kept > 0 && stretch_of(point) == stretch_of(points_[kept - 1])) {
        Merge{}(points_[kept - 1], point);
      } else {
        points_[kept++] = point;
      }
    }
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
