#include "cmd/options/typed_times.h"

#include <fmt/core.h>

#include "model/records/usage_error.h"
#include "model/time/dates.h"
#include "model/time/durations.h"

namespace gcconv {
namespace {

constexpr Nanos kWholeDay = std::chrono::days(1);

WrittenDuration parse_written_duration(std::string_view text) {
  if (const std::optional<WrittenDuration> span = scan_duration(text)) return *span;
  throw UsageError(fmt::format("'{}' is not a duration such as 500ms, 30s, 5m or 1h30m", text));
}

// A date may lack its time, and have the brackets of an access log around it.
std::optional<WrittenDate> scan_typed_date(std::string_view typed) {
  if (const auto counted = scan_epoch_time(typed.substr(typed.starts_with('@') ? 1 : 0)))
    return counted;
  if (typed.starts_with('[') && typed.ends_with(']')) typed = typed.substr(1, typed.size() - 2);
  const bool is_day = typed.find(':') == std::string_view::npos;
  const std::string text = fmt::format("{}{}", typed, is_day ? "T00:00" : "");
  std::optional<WrittenDate> date = scan_written_date(text);
  if (!date || date->length != text.size() || date->parts == WrittenDate::Parts::kNoYear)
    return std::nullopt;
  if (is_day) date->resolution = kWholeDay;
  return date;
}

}  // namespace

Nanos parse_duration(std::string_view text) { return parse_written_duration(text).length; }

Zone parse_zone(std::string_view text) {
  if (const std::optional<Zone> zone = scan_zone(text)) return *zone;
  throw UsageError(
      fmt::format("--zone takes an offset from UTC such as +02:00, -0500 or UTC, not '{}'", text));
}

TimeBound parse_time_bound(std::string_view text) {
  using Kind = TimeBound::Kind;
  if (text.starts_with('+') || text.starts_with('-')) {
    const WrittenDuration span = parse_written_duration(text.substr(1));
    return {.kind = text.front() == '+' ? Kind::kFromStart : Kind::kFromEnd,
            .value = span.length,
            .resolution = span.resolution,
            .text = std::string(text)};
  }
  if (scan_duration(text)) {
    throw UsageError(fmt::format(
        "'{0}' could count from either end: write +{0} from the run's start, or -{0} from its end",
        text));
  }
  const std::optional<WrittenDate> date = scan_typed_date(text);
  if (!date) {
    throw UsageError(
        fmt::format("'{}' is not a time such as 2026-03-14T03:12:00Z, 14/Mar/2026:03:12:00, "
                    "1773457920, 03:12, +5m or -5m",
                    text));
  }
  TimeBound bound{.kind = date->zone.known() ? Kind::kUtc : Kind::kLocal,
                  .value = date->time.time_since_epoch(),
                  .resolution = date->resolution,
                  .text = std::string(text)};
  if (date->parts == WrittenDate::Parts::kTimeOfDay) {
    bound.kind = Kind::kTimeOfDay;
    if (date->zone.known()) bound.zone = date->zone.offset();
    bound.value = (bound.value + date->zone.offset()) % kWholeDay;
  }
  return bound;
}

}  // namespace gcconv
