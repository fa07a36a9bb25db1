#include "emitters/text/human.h"

#include <fmt/format.h>

#include <cmath>

#include "emitters/plain_value.h"
#include "model/records/profile.h"
#include "model/records/quantities.h"

namespace gcconv {

std::string human(const Column& column, const Value& value) {
  const std::optional<double> number = number_in(value);
  // A moment keeps its milliseconds, so that it can be found in the log.
  if (number && column.name == "start_s") return fmt::format("{:.3f} s", *number);
  // A column of several metrics has no unit to round in.
  const bool is_span =
      std::holds_alternative<Millis>(value) || std::holds_alternative<Seconds>(value);
  return is_span && column.unit == Unit::kNone ? plain_text(value) : value_text(column.unit, value);
}

std::string human_zone(Zone zone) {
  if (!zone.known()) return "local";
  const auto minutes = std::abs(zone.offset().count());
  if (minutes == 0) return "UTC";
  return fmt::format("{}{:02}{:02}", zone.offset().count() < 0 ? '-' : '+', minutes / 60,
                     minutes % 60);
}

std::string human_moment(const Stamp& stamp) {
  if (!stamp.wall) return stamp.elapsed ? fmt::format("{:.3f} s", to_seconds(*stamp.elapsed)) : "-";
  return fmt::format("{} {}", date_text(*stamp.wall + stamp.zone.offset()), human_zone(stamp.zone));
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
  if (!run.runtime->names_runs_by_process) return name;
  if (!run.process.empty()) return fmt::format("{} ({})", name, run.program().view());
  if (run.id.number > 1 && run.pid) name += fmt::format(" (pid {})", *run.pid);
  return name;
}

}  // namespace gcconv
