// Dates as text.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "model/records/units.h"

namespace gcconv {

struct DateTime {
  WallTime time;  // in UTC when `zone` is known; else the written time, as if it were UTC
  std::optional<std::chrono::minutes> zone;
  std::size_t length = 0;  // of the text that was read
};

// Reads the date at the start of `text`: "2026-03-14T03:11:58", then an optional fraction, then
// an optional "Z", "+0530" or "+05:30". A blank may stand for the T, and slashes for the dashes.
// A year before 1970 is taken for damage.
std::optional<DateTime> scan_date_time(std::string_view text);

// The same for a date that gcconv wrote, from 1900 on. A clock that was never set starts in 1970,
// and in UTC, or less the length of a pause, that is earlier.
std::optional<DateTime> scan_saved_date_time(std::string_view text);

// The same for all of `text`, where a blank may stand before the zone. It may also be written as in
// an access log: "14/Mar/2026:03:11:58 +0100".
std::optional<DateTime> scan_whole_date_time(std::string_view text);

// Reads all of `text` as seconds, milliseconds, microseconds or nanoseconds since 1970, perhaps
// with a fraction. The number of digits tells which, for times from 2001 to 2096.
std::optional<WallTime> scan_epoch_time(std::string_view text);

// 1 for "Jan". Empty for any other text than a month's three letters.
std::optional<int> month_named(std::string_view text);

inline constexpr std::size_t kMaxTimeLength = 30;

// Writes RFC 3339 in UTC, with 3, 6 or 9 decimals as needed. Returns the end of the text.
char* write_time(char* out, WallTime time);
std::string time_text(WallTime time);

}  // namespace gcconv
