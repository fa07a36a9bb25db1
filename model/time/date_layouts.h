// The ways in which a date is written, up to its minute. Seconds and zones are alike in all.
#pragma once

#include <optional>
#include <string>

#include "model/time/dates.h"

namespace gcconv {

inline constexpr int kFirstYear = 1900;
inline constexpr int kLastYear = 2168;  // see kMaxWallTime
inline constexpr int kYearOfYearlessDates = 2000;

// Reads all of `text`. This takes microseconds, so its callers remember the result.
std::optional<WrittenDate> parse_up_to_minute(const std::string& text);

}  // namespace gcconv
