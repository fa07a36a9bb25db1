// Writing dates. model/time/dates.h reads them.
#pragma once

#include <cstddef>
#include <string>

#include "model/records/units.h"
#include "model/records/zone.h"

namespace gcconv {

inline constexpr std::size_t kMaxTimeLength = 30;

// Writes RFC 3339 without the zone, with 3, 6 or 9 decimals as needed. Returns the end of the text.
char* write_time(char* out, WallTime time);
// The same with "Z", if `zone` is known and so `time` is in UTC.
std::string time_text(WallTime time, Zone zone = {});

}  // namespace gcconv
