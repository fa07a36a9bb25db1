// A value over a run's time, in bounded memory.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "model/units.h"

namespace gcconv {

struct TimedBytes {
  Nanos time{};
  Bytes bytes = 0;
};

// Keeps one point for each equal stretch of time: the best by `Better`. When there are too many,
// the stretches double.
template <typename Better>
class TimeSeries {
 public:
  static constexpr std::size_t kMaxPoints = 256;

  void add(TimedBytes point) {
    if (points_.empty()) origin_ = point.time;
    place(point, points_.size());
    while (points_.size() > kMaxPoints) widen();
  }

  const std::vector<TimedBytes>& points() const { return points_; }

 private:
  // Appends `point` to the first `kept` points, or merges it with the last. Returns their number.
  std::size_t place(TimedBytes point, std::size_t kept) {
    if (kept > 0 && stretch_of(point) <= stretch_of(points_[kept - 1])) {
      if (Better{}(point.bytes, points_[kept - 1].bytes)) points_[kept - 1] = point;
      return kept;
    }
    if (kept == points_.size()) points_.emplace_back();
    points_[kept] = point;
    return kept + 1;
  }

  void widen() {
    ++shift_;
    std::size_t kept = 0;
    for (const TimedBytes point : points_) kept = place(point, kept);
    points_.resize(kept);
  }

  std::int64_t stretch_of(TimedBytes point) const {
    return (point.time - origin_).count() >> shift_;
  }

  std::vector<TimedBytes> points_;
  Nanos origin_{};
  int shift_ = 20;  // a stretch is 2 to this power of nanoseconds, at first about a millisecond
};

using Minima = TimeSeries<std::less<>>;
using Maxima = TimeSeries<std::greater<>>;

}  // namespace gcconv
