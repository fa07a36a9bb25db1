// Times and durations as users type them. Both functions throw UsageError.
#pragma once

#include <string_view>

#include "model/records/usage_error.h"
#include "model/time/time_bound.h"

namespace gcconv {

// "90s", "1h30m" or "1.5d"
Nanos parse_duration(std::string_view text);

// For --since, --until and --around.
TimeBound parse_time_bound(std::string_view text);

// For --zone. Throws UsageError.
Zone parse_zone(std::string_view text);

}  // namespace gcconv
