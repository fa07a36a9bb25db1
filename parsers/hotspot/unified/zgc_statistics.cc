#include "parsers/hotspot/unified/zgc_statistics.h"

namespace gcconv::hotspot {
namespace {

constexpr std::string_view kTitle = "=== Garbage Collection Statistics";

struct Row {
  std::string_view group;
  std::string_view name;
  std::string_view unit;
  decltype(Statistic::windows) windows;
};

// "  Critical: Allocation Stall   0.000 / 0.000   0.000 / 0.000   0.000 / 0.000   0.000 / 0.000 ms"
// Columns move between versions and a long name pushes them along, so only their order counts.
bool scan_row(std::string_view text, Row& row) {
  Cursor in(text);
  if (!in.blanks() || !is_upper(in.peek()) || !in.until(':', row.group) || !in.skip(" ")) {
    return false;
  }
  const std::string_view rest = in.rest();
  const std::size_t slash = rest.find(" / ");
  if (slash == std::string_view::npos || slash == 0) return false;
  const std::size_t first_number = rest.rfind(' ', slash - 1);
  if (first_number == std::string_view::npos) return false;
  row.name = trim_end(rest.substr(0, first_number));
  in.advance(first_number);

  for (Statistic::Window& window : row.windows) {
    Decimal average;
    Decimal maximum;
    if (!(in.blanks() && in.decimal(average) && in.skip(" / ") && in.decimal(maximum))) {
      return false;
    }
    window = {.average = average.value(), .maximum = maximum.value()};
  }
  in.blanks();
  row.unit = trim_end(in.rest());
  return !row.unit.empty();
}

}  // namespace

bool ZgcStatistics::recognises(std::string_view text) {
  Cursor in(text);
  in.blanks();
  Row row;
  return in.rest().starts_with(kTitle) || scan_row(text, row);
}

bool ZgcStatistics::read(const Message& message) {
  Cursor in(message.text);
  in.blanks();
  const bool is_title = in.rest().starts_with(kTitle);
  Row row;
  const bool is_row = !is_title && scan_row(message.text, row);
  if (is_title || (is_row && !inside_)) {
    run_.suggest(kZgc);
    ++table_;
    inside_ = true;
    printed_at_ = message.stamp(run_);
  }
  if (is_row) {
    run_.sink->on_statistic({.start = printed_at_,
                             .table = table_,
                             .group = run_.reading.intern(row.group),
                             .name = run_.reading.intern(row.name),
                             .unit = run_.reading.intern(row.unit),
                             .windows = row.windows});
  }
  if (is_title || is_row) return true;
  if (in.at("====")) inside_ = false;
  return in.at("====") || in.at("Last 10s") || in.at("Avg / Max");
}

}  // namespace gcconv::hotspot
