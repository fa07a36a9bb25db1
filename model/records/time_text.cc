#include "model/records/time_text.h"

#include <array>
#include <cstring>
#include <optional>

namespace gcconv {
namespace {

namespace chrono = std::chrono;

constexpr std::size_t kUpToSecond = sizeof "2026-03-14T03:11:58" - 1;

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

  return out;
}

std::string time_text(WallTime time, Zone zone) {
  std::array<char, kMaxTimeLength> text{};
  return std::string(text.data(), write_time(text.data(), time)) + (zone.known() ? "Z" : "");
}

}  // namespace gcconv
