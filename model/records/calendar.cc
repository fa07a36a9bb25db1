#include "model/records/calendar.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace gcconv {
namespace {

namespace chrono = std::chrono;

constexpr std::size_t kUpToMinute = sizeof "2026-03-14T03:11" - 1;
constexpr std::size_t kUpToSecond = sizeof "2026-03-14T03:11:58" - 1;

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
  if (!shaped || year < 1900 || year > 2168 || month > 12 || day > 31 || hour > 23 || minute > 59) {
    return std::nullopt;
  }
  const chrono::year_month_day date{chrono::year(year), chrono::month(month), chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return chrono::sys_days(date) + chrono::hours(hour) + chrono::minutes(minute);
}

void scan_zone(std::string_view text, DateTime& result) {
  const std::size_t at = result.length;
  if (at == text.size()) return;
  if (text[at] == 'Z') {
    result.zone = chrono::minutes(0);
    ++result.length;
  } else if (text[at] == '+' || text[at] == '-') {
    const std::size_t minutes_at = at + (at + 3 < text.size() && text[at + 3] == ':' ? 4 : 3);
    const int hours = two_digits(text, at + 1);
    const int minutes = two_digits(text, minutes_at);
    if (hours > 23 || minutes > 59) return;
    result.zone = chrono::minutes((hours * 60 + minutes) * (text[at] == '-' ? -1 : 1));
    result.time -= *result.zone;
    result.length = minutes_at + 2;
  }
}

char* write_digits(char* out, std::uint32_t value, int width) {
  for (int i = width - 1; i >= 0; --i, value /= 10) out[i] = static_cast<char>('0' + value % 10);
  return out + width;
}

void write_up_to_second(char* out, chrono::sys_seconds time) {
  const auto day = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(day);
  const auto second = static_cast<std::uint32_t>((time - day).count());
  *write_digits(out, static_cast<int>(date.year()), 4) = '-';
  *write_digits(out + 5, static_cast<unsigned>(date.month()), 2) = '-';
  *write_digits(out + 8, static_cast<unsigned>(date.day()), 2) = 'T';
  *write_digits(out + 11, second / 3600, 2) = ':';
  *write_digits(out + 14, second / 60 % 60, 2) = ':';
  write_digits(out + 17, second % 60, 2);
}

}  // namespace

std::optional<DateTime> scan_date_time(std::string_view text) {
  return text.substr(0, 4) < "1970" ? std::nullopt : scan_saved_date_time(text);
}

std::optional<DateTime> scan_saved_date_time(std::string_view text) {
  if (text.size() < kUpToSecond || text[kUpToMinute] != ':') return std::nullopt;

  // Neighbouring stamps nearly always share their minute.
  thread_local std::array<char, kUpToMinute> last_text{};
  thread_local std::optional<WallTime> last_minute;
  if (std::memcmp(last_text.data(), text.data(), kUpToMinute) != 0) {
    std::memcpy(last_text.data(), text.data(), kUpToMinute);
    last_minute = scan_minute(text);
  }
  const int second = two_digits(text, kUpToMinute + 1);
  if (!last_minute || second > 60) return std::nullopt;

  DateTime result{.time = *last_minute + chrono::seconds(second), .length = kUpToSecond};
  std::size_t at = kUpToSecond;
  if (at + 1 < text.size() && (text[at] == '.' || text[at] == ',') && is_numeral(text[at + 1])) {
    constexpr std::array kPlaces{100'000'000, 10'000'000, 1'000'000, 100'000, 10'000,
                                 1000,        100,        10,        1};
    ++at;
    for (std::size_t place = 0; at < text.size() && is_numeral(text[at]); ++place, ++at) {
      if (place < kPlaces.size()) result.time += Nanos((text[at] - '0') * kPlaces[place]);
    }
    result.length = at;
  }
  scan_zone(text, result);
  return result;
}

std::optional<DateTime> scan_whole_date_time(std::string_view text) {
  constexpr std::size_t kAccessLogDate = sizeof "14/Mar/2026:" - 1;
  std::array<char, 48> plain{};
  if (text.size() < kUpToSecond || text.size() > plain.size()) return std::nullopt;
  char* end = plain.data();
  const auto add = [&](std::string_view part) { end = std::ranges::copy(part, end).out; };

  if (text[2] == '/' && text[6] == '/') {
    const std::optional<int> month = month_named(text.substr(3, 3));
    if (!month) return std::nullopt;
    add(text.substr(7, 4));
    add("-");
    end = write_digits(end, *month, 2);
    add("-");
    add(text.substr(0, 2));
    text.remove_prefix(kAccessLogDate);
  } else {
    constexpr std::size_t kIsoDate = sizeof "2026-03-14" - 1;
    if (text[kIsoDate] != 'T' && text[kIsoDate] != ' ' && text[kIsoDate] != '\t')
      return std::nullopt;
    add(text.substr(0, kIsoDate));
    text.remove_prefix(kIsoDate + 1);
  }
  add("T");
  const std::size_t blank = std::min(text.find(' '), text.size());
  add(text.substr(0, blank));
  const std::string_view zone = text.substr(std::min(blank + 1, text.size()));
  add(zone == "UTC" ? "Z" : zone);
  // Databases write a zone of whole hours as "+01".
  if ((end[-3] == '+' || end[-3] == '-') && end + 2 <= plain.end()) add("00");

  const std::string_view whole(plain.data(), end);
  const std::optional<DateTime> date = scan_date_time(whole);
  return date && date->length == whole.size() ? date : std::nullopt;
}

std::optional<int> month_named(std::string_view text) {
  constexpr std::string_view kMonths = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const std::size_t at = text.size() == 3 ? kMonths.find(text) : std::string_view::npos;
  if (at == std::string_view::npos || at % 3 != 0) return std::nullopt;
  return static_cast<int>(at / 3 + 1);
}

std::optional<WallTime> scan_epoch_time(std::string_view text) {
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
  for (; digits < kDigitsOfNanos; ++digits) nanos *= 10;
  return WallTime(Nanos(nanos));
}

char* write_time(char* out, WallTime time) {
  const auto second = chrono::floor<chrono::seconds>(time);
  thread_local std::optional<chrono::sys_seconds> last_second;
  thread_local std::array<char, kUpToSecond> last_text{};
  if (last_second != second) {
    last_second = second;
    write_up_to_second(last_text.data(), second);
  }
  std::memcpy(out, last_text.data(), kUpToSecond);
  out += kUpToSecond;
  *out++ = '.';
  const auto nanos = static_cast<std::uint32_t>((time - second).count());
  if (nanos % 1'000'000 == 0) {
    out = write_digits(out, nanos / 1'000'000, 3);
  } else if (nanos % 1000 == 0) {
    out = write_digits(out, nanos / 1000, 6);
  } else {
    out = write_digits(out, nanos, 9);
  }
  *out++ = 'Z';
  return out;
}

std::string time_text(WallTime time) {
  std::array<char, kMaxTimeLength> text{};
  return {text.data(), write_time(text.data(), time)};
}

}  // namespace gcconv
