// What logcat writes in front of a message, in any of its layouts.
#pragma once

#include <optional>
#include <string_view>

#include "model/time/dates.h"
#include "parsers/text/line_time.h"

namespace gcconv::art {

struct LogcatPrefix {
  LineTime time;
  std::optional<Count> pid;
};

// Empty for a line that is not logcat's.
std::optional<LogcatPrefix> scan_logcat_prefix(std::string_view line, YearlessClock& clock);

}  // namespace gcconv::art
