// Times and sizes, and arithmetic on them that cannot overflow.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace gcconv {

using Nanos = std::chrono::nanoseconds;
using WallTime = std::chrono::sys_time<Nanos>;
using Bytes = std::int64_t;
using Count = std::int64_t;
using GcId = std::int64_t;

inline constexpr Bytes kKiB = 1024;
inline constexpr Bytes kMiB = 1024 * kKiB;
inline constexpr Bytes kGiB = 1024 * kMiB;

// Readers treat a value past these bounds as damage. Within them, the sum or difference of a few
// values fits in 64 bits, so only running totals (see Total) need a check.
inline constexpr Bytes kMaxBytes = Bytes{1} << 50;                     // 1 PiB
inline constexpr Nanos kMaxElapsed = std::chrono::days(20 * 365);      // uptimes and durations
inline constexpr WallTime kMaxWallTime{std::chrono::days(200 * 365)};  // late in 2169

constexpr bool plausible(Nanos span) { return span >= Nanos{0} && span <= kMaxElapsed; }
constexpr bool plausible(WallTime time) { return time >= WallTime{} && time <= kMaxWallTime; }
constexpr bool plausible_size(Bytes size) { return size >= 0 && size <= kMaxBytes; }

constexpr double to_seconds(Nanos span) { return std::chrono::duration<double>(span).count(); }
constexpr double to_millis(Nanos span) {
  return std::chrono::duration<double, std::milli>(span).count();
}

// A running sum of non-negative Nanos, Bytes or Counts. It is unknown until something is added,
// and unknown for good once it no longer fits.
template <typename T>
class Total {
 public:
  constexpr void add(T value) {
    std::int64_t raw = 0;
    if constexpr (std::is_integral_v<T>) {
      raw = value;
    } else {
      raw = value.count();
    }
    seen_ = true;
    overflowed_ |= __builtin_add_overflow(sum_, raw, &sum_);
  }
  constexpr void add(const std::optional<T>& value) {
    if (value) add(*value);
  }
  constexpr void add(const Total& other) {
    if (other.seen_) add(T{other.sum_});
    overflowed_ |= other.overflowed_;
  }
  constexpr std::optional<T> value() const { return seen_ ? value_or_zero() : std::nullopt; }
  // For a sum over records of which the input is known to hold all: none adds up to zero.
  constexpr std::optional<T> value_or_zero() const {
    return overflowed_ ? std::nullopt : std::optional<T>(T{sum_});
  }

 private:
  std::int64_t sum_ = 0;
  bool seen_ = false;
  bool overflowed_ = false;
};

// Keeps in `peak` the largest known value.
template <typename T>
constexpr void keep_max(std::optional<T>& peak, const std::optional<T>& value) {
  if (value && (!peak || *value > *peak)) peak = value;
}
template <typename T>
constexpr void keep_max(std::optional<T>& peak, T value) {
  if (!peak || value > *peak) peak = value;
}

}  // namespace gcconv
