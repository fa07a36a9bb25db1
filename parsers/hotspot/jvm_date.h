// The date that a JVM writes in front of its lines.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <string_view>

#include "model/time/dates.h"
#include "parsers/text/cursor.h"

namespace gcconv::hotspot {

// "2022-08-01T17:16:33.170+0000". Most dates differ from the one before only in their "33.170", so
// this keeps the latest, and reads only those five digits of the next.
class JvmDate {
 public:
  static constexpr std::size_t kLength = sizeof "2022-08-01T17:16:33.170+0000" - 1;

  // Whether `text`, which is kLength long, is such a date. If not, the latest one stays.
  bool read(std::string_view text) {
    if (!move_within_minute(text) && !read_in_full(text)) return false;
    std::memcpy(text_.data(), text.data(), kLength);
    return true;
  }

  std::string_view text() const { return {text_.data(), kLength}; }
  WallTime wall() const { return wall_; }
  Zone zone() const { return zone_; }

 private:
  bool move_within_minute(std::string_view text) {
    constexpr std::size_t kSeconds = sizeof "2022-08-01T17:16:" - 1;
    constexpr std::size_t kZone = kSeconds + sizeof "33.170" - 1;
    if (std::memcmp(text.data(), text_.data(), kSeconds) != 0 ||
        std::memcmp(&text[kZone], &text_[kZone], kLength - kZone) != 0 || text[kSeconds] > '5' ||
        text[kSeconds + 2] != '.' || text_[kSeconds + 2] != '.')
      return false;
    int millis = 0;
    const auto add_digit = [&](std::size_t place) {
      millis = millis * 10 + (text[kSeconds + place] - text_[kSeconds + place]);
      return is_digit(text[kSeconds + place]);
    };
    if (!(add_digit(0) && add_digit(1) && add_digit(3) && add_digit(4) && add_digit(5)))
      return false;
    wall_ += std::chrono::milliseconds(millis);
    return true;
  }

  bool read_in_full(std::string_view text) {
    if (text[sizeof "2022-08-01" - 1] != 'T' || !is_digit(text[kLength - 3])) return false;
    const std::optional<DateTime> date = scan_date_time(text);
    if (!date || date->length != kLength || !date->zone.known()) return false;
    wall_ = date->time;
    zone_ = date->zone;
    return true;
  }

  std::array<char, kLength> text_{};
  WallTime wall_;
  Zone zone_;
};

}  // namespace gcconv::hotspot
