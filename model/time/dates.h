// Reading dates, as logs, log stores and users write them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/records/units.h"
#include "model/records/zone.h"

namespace gcconv {

struct DateTime {
  WallTime time;  // in UTC if `zone` is known; else the written time, as if it were UTC
  Zone zone = Zone::unknown();
  std::size_t length = 0;  // of the text that was read
};

// Reads the date at the start of `text`: "2026-03-14T03:11:58", then an optional fraction, then
// an optional "Z", "+0530" or "+05:30". A blank may stand for the T, and slashes for the dashes.
// A clock that was never set starts in 1970, which west of Greenwich is on 1969-12-31. An earlier
// date is taken for damage. This is quick enough for each line of a log.
std::optional<DateTime> scan_date_time(std::string_view text);
// The same for a date that gcconv wrote, which may be earlier by the length of a pause.
std::optional<DateTime> scan_saved_date_time(std::string_view text);

struct WrittenDate : DateTime {
  enum class Parts : std::uint8_t {
    kTimeOfDay,  // `time` is on 1 January 2000
    kNoYear,     // `time` is in 2000, which has a 29 February
    kAll,
  };
  Parts parts = Parts::kAll;
  Nanos resolution{};  // a minute for "03:12", and a millisecond for "03:12:00.500"
};

// Reads a date of any known layout at the start of `text`, such as "14/Mar/2026:03:11:58 +0100",
// "Mar 14, 2026 @ 03:11:58.123" or "03:12". It is quick while the minute stays the same.
std::optional<WrittenDate> scan_written_date(std::string_view text);

// Reads all of `text` as seconds, milliseconds, microseconds or nanoseconds since 1970, perhaps
// with a fraction. The number of digits tells which, for times from 2001 to 2096.
std::optional<WrittenDate> scan_epoch_time(std::string_view text);

// Reads all of `text` as "Z", "UTC", "+02", "+0530" or "+05:30".
std::optional<Zone> scan_zone(std::string_view text);

// Makes a clock of dates that have no year, as syslog's and logcat's. A jump of over half a year
// crosses a New Year, and a leap year shows by its 29 February.
class YearlessClock {
 public:
  // It tells intervals only, and is never near zero.
  Nanos reading_at(const WrittenDate& date);

 private:
  // The reading at the start of the current year. It leaves room to step back into the year before.
  Nanos new_year_ = std::chrono::days(367);
  std::optional<Nanos> latest_;  // since New Year
  bool is_leap_year_ = false;
};

}  // namespace gcconv
