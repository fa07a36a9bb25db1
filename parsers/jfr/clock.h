// Places the times of a recording's events on the wall clock, and in the files they came from.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>

#include "model/records/records.h"

namespace gcconv::jfr {

// What the times of some events count from.
struct TimeBase {
  WallTime origin;
  std::chrono::minutes zone{};
  bool is_uptime = false;
  double drift = 0;  // what the wall clock gains on the ticks, as a share of the time that passes
};

// Each chunk reads the wall clock anew, which follows adjustments that the ticks do not.
class Clock {
 public:
  // Call before any look-up. The times from `from` on count from `base`.
  void calibrate(Nanos from, TimeBase base, Name file) {
    if (!parts_.empty()) {
      // Mere jitter between the readings would put neighbouring events out of order.
      const WallTime last = parts_.back().base.origin;
      if (std::chrono::abs(base.origin - last) < kJitter) base.origin = last;
      from = std::max(from, parts_.back().from);
    }
    if (parts_.size() == kMaxParts) parts_.pop_front();
    parts_.push_back({from, base, file});
  }

  Stamp stamp(Nanos time) const {
    const Part& part = part_at(time);
    WallTime wall = part.base.origin + time;
    if (part.base.drift != 0)
      wall += std::chrono::duration_cast<Nanos>((time - part.from) * part.base.drift);
    return {.elapsed = time, .wall = wall, .zone = Zone(part.base.zone)};
  }

  Position where(Nanos time) const { return {.file = part_at(time).file}; }

 private:
  static constexpr Nanos kJitter = std::chrono::milliseconds(10);
  static constexpr std::size_t kMaxParts = 65536;

  struct Part {
    Nanos from;
    TimeBase base;
    Name file;
  };

  const Part& part_at(Nanos time) const {
    if (time >= parts_.back().from) return parts_.back();
    const auto after = std::ranges::upper_bound(parts_, time, {}, &Part::from);
    return after == parts_.begin() ? *after : *std::prev(after);
  }

  std::deque<Part> parts_;
};

}  // namespace gcconv::jfr
