// Times and durations, as request logs write them.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "model/records/units.h"
#include "model/records/zone.h"

namespace gcconv::requests {

struct LoggedTime {
  WallTime time;  // as if in UTC, if it states no zone
  Zone zone;
  bool is_number = false;  // and so may be some other number
  bool has_fraction = false;
};

// All of `text`, as a whole date or as a count since 1970.
std::optional<LoggedTime> scan_logged_time(std::string_view text);

// The unit of a key such as "duration_ms" or "http.latencyUs". Empty for any other key.
std::optional<Nanos> unit_of_duration_key(std::string_view key);

// Reads the durations of one log, and notes how their numbers are written.
class DurationScanner {
 public:
  // Without a unit, only numbers that have their own are read, such as "1.5ms".
  explicit DurationScanner(std::optional<Nanos> unit) : unit_(unit) {}

  std::optional<Nanos> scan(std::string_view text);

  // Whether the points or commas that were taken as decimal may have stood between thousands.
  bool may_have_thousands() const;
  bool has_only_whole_seconds() const;

 private:
  // Of numbers with a point, or of those with a comma.
  struct Marks {
    Count decimal = 0;  // it can be nothing else, as in "0.202" or "12.5"
    Count either = 0;   // as in "1.234"
  };

  std::optional<Nanos> unit_;
  Count whole_ = 0;
  Count grouped_ = 0;  // as in "1,234.5"
  std::array<Marks, 2> marks_;
};

}  // namespace gcconv::requests
