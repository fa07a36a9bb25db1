#include "model/records/quantities.h"

#include <fmt/format.h>

#include <cmath>

#include "model/records/time_text.h"

namespace gcconv {

std::string number_text(double number) {
  const double size = std::abs(number);
  if (size == 0) return "0";
  if (size < 0.001) return fmt::format("{:.3g}", number);
  return fmt::format("{:.{}f}", number,
                     size >= 99.95    ? 0
                     : size >= 9.995  ? 1
                     : size >= 0.9995 ? 2
                                      : 3);
}

// Near 100 the decimals are what matters, and what is short of it must not look like it.
std::string percent_text(double percent) {
  if (percent >= 100 || percent <= 0) return number_text(percent) + "%";
  if (percent > 99.99) return fmt::format("{:.3f}%", std::min(percent, 99.999));
  return fmt::format("{:.{}f}%", percent, percent >= 90 || percent < 1 ? 2 : 1);
}

std::string size_text(double bytes) {
  if (std::abs(bytes) < kKiB) return fmt::format("{} B", std::llround(bytes));
  for (const std::string_view unit : {"KiB", "MiB", "GiB"}) {
    bytes /= kKiB;
    if (std::abs(bytes) < kKiB) return fmt::format("{} {}", number_text(bytes), unit);
  }
  return number_text(bytes / kKiB) + " TiB";
}

std::string seconds_text(double seconds) {
  const double size = std::abs(seconds);
  if (size > 0 && size < 1e-6) return number_text(seconds * 1e9) + " ns";
  if (size > 0 && size < 1e-5) return number_text(seconds * 1e6) + " us";
  if (size < 0.9995) return number_text(seconds * 1e3) + " ms";
  if (size < 180) return number_text(seconds) + " s";
  if (size < 3 * 3600) return number_text(seconds / 60) + " min";
  if (size < 72 * 3600) return number_text(seconds / 3600) + " h";
  return number_text(seconds / (24 * 3600)) + " days";
}

std::string date_text(WallTime time) {
  std::string text =
      time_text(std::chrono::floor<std::chrono::milliseconds>(time), Zone::unknown());
  text[text.find('T')] = ' ';
  return text;
}

std::string_view bound_text(Bound bound) {
  constexpr auto kTexts = words("", "at least ", "at most ", "about ");
  return kTexts[static_cast<std::size_t>(bound)];
}

std::string figure_text(Unit unit, const Figure& figure) {
  return fmt::format("{}{}", bound_text(figure.bound), value_text(unit, figure.value));
}

std::string value_text(Unit unit, const Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) return std::string(*text);
  if (const auto* time = std::get_if<WallTime>(&value)) return date_text(*time) + " UTC";
  if (const auto* local = std::get_if<LocalTime>(&value)) return date_text(local->as_if_utc);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  const std::optional<double> number = number_in(value);
  if (!number) return "-";
  switch (unit) {
    case Unit::kNanos:
      return seconds_text(*number / 1e9);
    case Unit::kMillis:
      return seconds_text(*number / 1e3);
    case Unit::kSeconds:
      return seconds_text(*number);
    case Unit::kBytes:
      return size_text(*number);
    case Unit::kBytesPerSecond:
      return size_text(*number) + "/s";
    case Unit::kPercent:
      return percent_text(*number);
    case Unit::kNone:
      break;
  }
  const auto* whole = std::get_if<std::int64_t>(&value);
  return whole != nullptr ? std::to_string(*whole) : number_text(*number);
}

std::string count_text(Count count, std::string_view noun) {
  if (count == 1 && noun == "time") return "once";
  if (count == 2 && noun == "time") return "twice";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace gcconv
