#include "model/time/dates.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <utility>

#include "model/time/date_layouts.h"

namespace gcconv {
namespace {

namespace chrono = std::chrono;

constexpr std::size_t kUpToMinute = sizeof "2026-03-14T03:11" - 1;

bool is_numeral(char c) { return c >= '0' && c <= '9'; }

// The two digits at `at`, or a number that is out of range for every field.
int two_digits(std::string_view text, std::size_t at) {
  if (at + 2 > text.size() || !is_numeral(text[at]) || !is_numeral(text[at + 1])) return 10000;
  return (text[at] - '0') * 10 + (text[at + 1] - '0');
}

std::optional<WallTime> scan_minute(std::string_view text) {
  const bool shaped = (text[4] == '-' || text[4] == '/') && text[7] == text[4] &&
                      (text[10] == 'T' || text[10] == ' ') && text[13] == ':';
  const int year = two_digits(text, 0) * 100 + two_digits(text, 2);
  const int month = two_digits(text, 5);
  const int day = two_digits(text, 8);
  const int hour = two_digits(text, 11);
  const int minute = two_digits(text, 14);
  if (!shaped || year < kFirstYear || year > kLastYear || month > 12 || day > 31 || hour > 23 ||
      minute > 59) {
    return std::nullopt;
  }
  const chrono::year_month_day date{chrono::year(year), chrono::month(month), chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return chrono::sys_days(date) + chrono::hours(hour) + chrono::minutes(minute);
}

// Takes ":58" or ":58.123" at `date.length`. Returns the resolution, or zero if it is not there.
inline Nanos take_seconds(std::string_view text, DateTime& date) {
  std::size_t at = date.length;
  const int second = two_digits(text, at + 1);
  if (second > 60 || text[at] != ':') return {};
  date.time += chrono::seconds(second);
  at += sizeof ":58" - 1;
  constexpr std::array kPlaces{1'000'000'000, 100'000'000, 10'000'000, 1'000'000, 100'000,
                               10'000,        1000,        100,        10,        1};
  std::size_t place = 0;
  if (at + 1 < text.size() && (text[at] == '.' || text[at] == ',') && is_numeral(text[at + 1])) {
    for (++at; at < text.size() && is_numeral(text[at]); ++at) {
      if (place + 1 < kPlaces.size()) date.time += Nanos((text[at] - '0') * kPlaces[++place]);
    }
  }
  date.length = at;
  return Nanos(kPlaces[place]);
}

void set_zone(DateTime& date, chrono::minutes offset, std::size_t end) {
  date.zone = Zone(offset);
  date.time -= offset;
  date.length = end;
}

// Takes "Z", "+0530" or "+05:30" if it stands at `at`.
inline bool take_iso_zone(std::string_view text, std::size_t at, DateTime& date) {
  if (at >= text.size()) return false;
  if (text[at] == 'Z') {
    set_zone(date, {}, at + 1);
    return true;
  }
  if (text[at] != '+' && text[at] != '-') return false;
  const std::size_t minutes_at = at + (at + 3 < text.size() && text[at + 3] == ':' ? 4 : 3);
  const int hours = two_digits(text, at + 1);
  const int minutes = two_digits(text, minutes_at);
  if (hours > 23 || minutes > 59) return false;
  set_zone(date, chrono::minutes(hours * 60 + minutes) * (text[at] == '-' ? -1 : 1),
           minutes_at + 2);
  return true;
}

// The same, or "UTC", or whole hours as databases write them: "+01". A blank must follow, if any
// text does.
void take_any_zone(std::string_view text, std::size_t at, DateTime& date) {
  if (at == text.size() || is_numeral(text[at]) || text[at] == ' ') return;
  const std::string_view word = text.substr(at, text.find(' ', at) - at);
  DateTime zoned = date;
  if (word == "UTC" || word == "GMT") {
    set_zone(date, {}, at + word.size());
  } else if (word.size() == 3 && (word[0] == '+' || word[0] == '-') && two_digits(word, 1) < 24) {
    set_zone(date, chrono::hours(two_digits(word, 1)) * (word[0] == '-' ? -1 : 1),
             at + word.size());
  } else if (take_iso_zone(text, at, zoned) && zoned.length == at + word.size()) {
    date = zoned;
  }
}

void take_half_of_day(std::string_view text, DateTime& date) {
  const std::string_view half = text.substr(date.length, sizeof " AM" - 1);
  if (half != " AM" && half != " PM") return;
  constexpr chrono::hours kHalfDay(12);
  const auto midnight = chrono::floor<chrono::days>(date.time);
  date.time = midnight + (date.time - midnight) % kHalfDay + (half == " PM" ? 1 : 0) * kHalfDay;
  date.length += half.size();
}

// The length of `text` up to the minutes of its first time of day, or zero.
std::size_t length_up_to_minute(std::string_view text) {
  constexpr std::size_t kLongestDay = sizeof "September 14, 2026 @ 03:";
  const std::string_view start = text.substr(0, kLongestDay);
  for (std::size_t colon = start.find(':', 1); colon != std::string_view::npos;
       colon = start.find(':', colon + 1)) {
    // An access log has a colon after its year too.
    const bool follows_year =
        colon >= 3 && is_numeral(text[colon - 2]) && is_numeral(text[colon - 3]);
    if (is_numeral(text[colon - 1]) && !follows_year && two_digits(text, colon + 1) < 60)
      return colon + 3;
  }
  return 0;
}

}  // namespace

std::optional<DateTime> scan_date_time(std::string_view text) {
  const bool is_too_early = text.substr(0, 4) < "1970" && !text.starts_with("1969-12-31");
  return is_too_early ? std::nullopt : scan_saved_date_time(text);
}

std::optional<DateTime> scan_saved_date_time(std::string_view text) {
  if (text.size() <= kUpToMinute || text[kUpToMinute] != ':') return std::nullopt;
  // Neighbouring stamps nearly always share their minute.
  thread_local std::array<char, kUpToMinute> last_text{};
  thread_local std::optional<WallTime> last_minute;
  if (std::memcmp(last_text.data(), text.data(), kUpToMinute) != 0) {
    std::memcpy(last_text.data(), text.data(), kUpToMinute);
    last_minute = scan_minute(text);
  }
  if (!last_minute) return std::nullopt;
  DateTime date{.time = *last_minute, .length = kUpToMinute};
  if (take_seconds(text, date) == Nanos{}) return std::nullopt;
  take_iso_zone(text, date.length, date);
  return date;
}

std::optional<WrittenDate> scan_written_date(std::string_view text) {
  thread_local std::string last_start;
  thread_local std::optional<WrittenDate> last_minute;
  if (!last_minute || !text.starts_with(last_start)) {
    const std::string_view start = text.substr(0, length_up_to_minute(text));
    if (start.empty() || start == last_start) return std::nullopt;
    last_start = start;
    last_minute = parse_up_to_minute(last_start);
  }
  std::optional<WrittenDate> date = last_minute;
  if (!date) return std::nullopt;
  if (const Nanos resolution = take_seconds(text, *date); resolution != Nanos{})
    date->resolution = resolution;
  take_half_of_day(text, *date);
  if (date->length < text.size())
    take_any_zone(text, date->length + (text[date->length] == ' ' ? 1 : 0), *date);
  return date;
}

std::optional<WrittenDate> scan_epoch_time(std::string_view text) {
  constexpr std::size_t kDigitsOfSeconds = 10;
  constexpr std::size_t kDigitsOfNanos = 19;
  const std::size_t whole = std::ranges::find_if_not(text, is_numeral) - text.begin();
  if (whole < kDigitsOfSeconds || whole > kDigitsOfNanos || (whole - kDigitsOfSeconds) % 3 != 0 ||
      text[0] < '1' || text[0] > '3')
    return std::nullopt;
  std::int64_t nanos = 0;
  std::size_t digits = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at == whole && (text[at] == '.' || text[at] == ',')) continue;
    if (!is_numeral(text[at])) return std::nullopt;
    if (digits++ < kDigitsOfNanos) nanos = nanos * 10 + (text[at] - '0');
  }
  std::int64_t unit = 1;
  for (; digits < kDigitsOfNanos; ++digits) unit *= 10;
  return WrittenDate{
      {WallTime(Nanos(nanos * unit)), Zone(), text.size()}, WrittenDate::Parts::kAll, Nanos(unit)};
}

std::optional<Zone> scan_zone(std::string_view text) {
  DateTime date;
  take_any_zone(text, 0, date);
  return date.zone.known() && date.length == text.size() ? std::optional(date.zone) : std::nullopt;
}

Nanos YearlessClock::reading_at(const WrittenDate& date) {
  constexpr Nanos kDay = chrono::days(1);
  constexpr Nanos kYear = 365 * kDay;
  constexpr Nanos kLeapDay = 59 * kDay;
  constexpr WallTime kNewYear = chrono::sys_days(chrono::year(kYearOfYearlessDates) / 1 / 1);
  const Nanos in_year = date.time + date.zone.offset() - kNewYear;
  const Nanos step = in_year - std::exchange(latest_, in_year).value_or(in_year);
  if (step < -kYear / 2 && new_year_ < kMaxElapsed) {
    new_year_ += kYear + (std::exchange(is_leap_year_, false) ? kDay : Nanos{});
  } else if (step > kYear / 2 && new_year_ > kYear) {
    new_year_ -= kYear;
  }
  is_leap_year_ |= in_year >= kLeapDay && in_year < kLeapDay + kDay;
  return new_year_ + in_year - (in_year >= kLeapDay && !is_leap_year_ ? kDay : Nanos{}) -
         date.zone.offset();
}

}  // namespace gcconv
