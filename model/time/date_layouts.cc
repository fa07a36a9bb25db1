#include "model/time/date_layouts.h"

#define ONLY_C_LOCALE 1  // the names of months are English, whatever the user's locale
#include <date/date.h>

#include <sstream>

namespace gcconv {
namespace {

struct DateLayout {
  const char* format;  // as for strptime
  WrittenDate::Parts parts = WrittenDate::Parts::kAll;
};

constexpr DateLayout kDateLayouts[] = {
    {"%Y-%m-%dT%H:%M"},
    {"%Y-%m-%d %H:%M"},
    {"%Y/%m/%d %H:%M"},
    {"%Y/%m/%dT%H:%M"},
    {"%d/%b/%Y:%H:%M"},     // access logs
    {"%b %d, %Y @ %H:%M"},  // Kibana
    {"%b %d, %Y %H:%M"},
    {"%b %d %H:%M", WrittenDate::Parts::kNoYear},  // syslog
    {"%m-%d %H:%M", WrittenDate::Parts::kNoYear},  // logcat
    {"%H:%M", WrittenDate::Parts::kTimeOfDay},
};

}  // namespace

std::optional<WrittenDate> parse_up_to_minute(const std::string& text) {
  constexpr int kEarliestYear = 1969;  // of a clock that was never set
  std::istringstream in(text);
  for (const DateLayout& layout : kDateLayouts) {
    in.clear();
    in.seekg(0);
    date::fields<std::chrono::seconds> read;
    read.has_tod = true;
    if (!date::from_stream(in, layout.format, read) ||
        in.peek() != std::istringstream::traits_type::eof())
      continue;
    date::year_month_day day = read.ymd;
    if (layout.parts == WrittenDate::Parts::kTimeOfDay) day = day.year() / 1 / 1;
    if (layout.parts != WrittenDate::Parts::kAll)
      day = date::year(kYearOfYearlessDates) / day.month() / day.day();
    if (!day.ok() || day.year() < date::year(kEarliestYear) || day.year() > date::year(kLastYear) ||
        !read.tod.in_conventional_range())
      continue;
    return WrittenDate{
        {.time = date::sys_days(day) + read.tod.to_duration(), .length = text.size()},
        layout.parts,
        std::chrono::minutes(1)};
  }
  return std::nullopt;
}

}  // namespace gcconv
