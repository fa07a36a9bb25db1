// Reading durations, as users and request logs write them.
#pragma once

#include <optional>
#include <string_view>

#include "model/records/units.h"

namespace gcconv {

// For "ns", "us", "µs", "ms", "s", "m", "min", "h" and "d".
std::optional<Nanos> duration_unit_named(std::string_view name);

struct WrittenDuration {
  Nanos length{};
  Nanos resolution{};  // a minute for "1h30m", and a tenth of a second for "1.5s"
};

// Reads all of `text`, such as "500ms" or "1h30m". Capitals are taken for small letters.
std::optional<WrittenDuration> scan_duration(std::string_view text);

}  // namespace gcconv
