// The offset from UTC that an input wrote a time in.
#pragma once

#include <chrono>
#include <cstdint>

namespace gcconv {

class Zone {
 public:
  constexpr Zone() = default;  // UTC
  constexpr explicit Zone(std::chrono::minutes offset)
      : minutes_(static_cast<std::int32_t>(offset.count())) {}

  // Of a local time that does not say its zone. Such a time is kept as if it were UTC.
  static constexpr Zone unknown() {
    Zone zone;
    zone.known_ = false;
    return zone;
  }

  constexpr bool known() const { return known_; }
  // Zero if it is unknown.
  constexpr std::chrono::minutes offset() const { return std::chrono::minutes(minutes_); }
  constexpr bool operator==(const Zone&) const = default;

 private:
  std::int32_t minutes_ = 0;
  bool known_ = true;
};

}  // namespace gcconv
