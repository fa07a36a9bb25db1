#include "emitters/text/human.h"

#include <fmt/format.h>

#include <cmath>

#include "emitters/plain_value.h"
#include "model/records/calendar.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

// "2026-03-14 03:11:58.123"
std::string date_text(WallTime time) {
  std::string text = time_text(std::chrono::floor<std::chrono::milliseconds>(time));
  text[text.find('T')] = ' ';
  text.pop_back();
  return text;
}

}  // namespace

std::string human(std::string_view name, const Value& value) {
  if (!is_known(value)) return "-";
  if (const auto* time = std::get_if<WallTime>(&value)) return date_text(*time) + " UTC";
  const std::optional<double> number = number_in(value);
  if (!number) return plain_text(value);
  switch (unit_of(name)) {
    case Unit::kNanos:
      return seconds_text(*number / 1e9);
    case Unit::kMillis:
      return seconds_text(*number / 1e3);
    case Unit::kSeconds:
      return name == "start_s" ? fmt::format("{:.3f} s", *number) : seconds_text(*number);
    case Unit::kBytes:
      return size_text(*number);
    case Unit::kBytesPerSecond:
      return size_text(*number) + "/s";
    case Unit::kPercent:
      return percent_text(*number);
    case Unit::kNone:
      break;
  }
  return std::holds_alternative<double>(value) ? number_text(*number) : plain_text(value);
}

std::string human_moment(const Stamp& stamp) {
  if (!stamp.wall) return stamp.elapsed ? fmt::format("{:.3f} s", to_seconds(*stamp.elapsed)) : "-";
  const auto minutes = std::abs(stamp.zone.count());
  if (minutes == 0) return date_text(*stamp.wall) + " UTC";
  return fmt::format("{} {}{:02}{:02}", date_text(*stamp.wall + stamp.zone),
                     stamp.zone.count() < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

std::string human_position(const Position& where) {
  return where.line ? fmt::format("{}:{}", where.file.view(), *where.line)
                    : std::string(where.file.view());
}

std::string human_place(const Stamp& stamp, const Position& where) {
  return stamp.elapsed ? fmt::format("{}, {}", human_moment(stamp), human_position(where))
                       : human_position(where);
}

std::string human_run_name(const Run& run) {
  std::string name(run.id.source.view());
  if (run.id.number > 1) name += fmt::format(" #{}", run.id.number);
  if (!run.label.empty()) name += fmt::format(" ({})", run.label.view());
  if (run.runtime == Runtime::kDotnet && !run.process.empty()) {
    name += fmt::format(" ({})", run.process.view());
  }
  return name;
}

}  // namespace gcconv
