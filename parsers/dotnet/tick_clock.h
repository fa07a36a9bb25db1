// Turns a trace's timestamps into time since the trace began.
#pragma once

#include <cstdint>
#include <optional>

#include "model/records/diagnostics.h"
#include "model/records/units.h"

namespace gcconv::dotnet {

class TickClock {
 public:
  // Throws InputError unless the frequency is one that a clock can have.
  TickClock(std::uint64_t origin, std::uint64_t ticks_per_second)
      : origin_(origin), frequency_(static_cast<std::int64_t>(ticks_per_second)) {
    if (ticks_per_second == 0 || ticks_per_second > kMaxFrequency) {
      throw InputError("the trace's header is damaged: its clock has no usable frequency");
    }
    limit_ = frequency_ * (kMaxElapsed / 2 / std::chrono::seconds(1));
    if (kNanosPerSecond % frequency_ == 0) nanos_per_tick_ = kNanosPerSecond / frequency_;
  }

  // Negative before the origin, and empty when absurdly far from it.
  std::optional<Nanos> elapsed(std::uint64_t timestamp) const {
    const auto ticks = static_cast<std::int64_t>(timestamp - origin_);
    if (ticks > limit_ || ticks < -limit_) return std::nullopt;
    if (nanos_per_tick_ != 0) return Nanos(ticks * nanos_per_tick_);
    return Nanos(ticks / frequency_ * kNanosPerSecond +
                 ticks % frequency_ * kNanosPerSecond / frequency_);
  }

 private:
  static constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
  // A second's worth of ticks times kNanosPerSecond still fits in 63 bits.
  static constexpr std::uint64_t kMaxFrequency = 9'000'000'000;

  std::uint64_t origin_;
  std::int64_t frequency_;
  std::int64_t limit_ = 0;
  std::int64_t nanos_per_tick_ = 0;  // 0 unless whole
};

}  // namespace gcconv::dotnet
