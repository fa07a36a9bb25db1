#include "cmd/options/typed_times.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/records/calendar.h"
#include "model/records/real_number.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kWholeDay = 24h;

struct DurationUnit {
  std::string_view suffix;
  Nanos length;
};
constexpr DurationUnit kDurationUnits[] = {{"ms", 1ms}, {"min", 1min}, {"s", 1s},
                                           {"m", 1min}, {"h", 1h},     {"d", kWholeDay}};

std::optional<Nanos> scan_duration(std::string_view text) {
  double total = 0;
  do {
    const std::optional<double> count = take_real_number(text);
    if (!(count >= 0)) return std::nullopt;
    const auto* unit = std::ranges::find_if(
        kDurationUnits, [&](const DurationUnit& u) { return text.starts_with(u.suffix); });
    if (unit == std::end(kDurationUnits)) return std::nullopt;
    text.remove_prefix(unit->suffix.size());
    total += *count * static_cast<double>(unit->length.count());
  } while (!text.empty());
  if (total > static_cast<double>(kMaxElapsed.count())) return std::nullopt;
  return Nanos(std::llround(total));
}

// Reads a date and time of which the seconds, or the whole time, may be left out.
std::optional<DateTime> scan_loose_date(std::string text) {
  constexpr std::size_t kDateEnd = 10;
  constexpr std::size_t kMinutesEnd = 16;
  if (text.size() == kDateEnd) text += "T00:00";
  if (text.size() > kDateEnd + 2 && text[kDateEnd + 2] == ':') text.insert(kDateEnd + 1, "0");
  if (text.size() == kMinutesEnd || (text.size() > kMinutesEnd && text[kMinutesEnd] != ':')) {
    text.insert(kMinutesEnd, ":00");
  }
  const std::optional<DateTime> date = scan_date_time(text);
  return date && date->length == text.size() ? date : std::nullopt;
}

// "14/Mar/2026:03:12:00 +0100" as an access log has it, perhaps with its brackets, in RFC 3339.
std::string from_access_log(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  constexpr std::size_t kDateLength = sizeof "14/Mar/2026:" - 1;
  if (text.size() <= kDateLength || text[2] != '/' || text[kDateLength - 1] != ':') return {};
  const std::optional<int> month = month_named(text.substr(3, 3));
  if (!month || text[6] != '/') return {};
  std::string clock(text.substr(kDateLength));
  std::erase(clock, ' ');
  return fmt::format("{}-{:02}-{}T{}", text.substr(7, 4), *month, text.substr(0, 2), clock);
}

// One in the last of the decimals that follow a point, or else `whole`.
Nanos last_decimal_of(std::string_view text, Nanos whole) {
  const std::size_t point = text.find_first_of(".,");
  if (point == std::string_view::npos) return whole;
  for (std::size_t i = point + 1; i < text.size() && text[i] >= '0' && text[i] <= '9'; ++i)
    whole /= 10;
  return whole;
}

// "1h30m" is to the minute, and "1.5s" to a tenth of a second.
Nanos resolution_of_duration(std::string_view text) {
  const std::size_t suffix = text.find_last_of("0123456789.") + 1;
  const std::size_t number = text.find_last_not_of("0123456789.", suffix - 1) + 1;
  const auto* unit = std::ranges::find(kDurationUnits, text.substr(suffix), &DurationUnit::suffix);
  return last_decimal_of(text.substr(number), unit->length);
}

// Of a time of day, or a date in RFC 3339's order.
Nanos resolution_of_clock(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return kWholeDay;
  return text.substr(colon).find(':', 1) == 3 ? last_decimal_of(text, 1s) : Nanos(1min);
}

// Seconds since 1970 have ten digits, and each further one divides the unit by ten.
Nanos resolution_of_epoch(std::string_view text) {
  constexpr Count kDigitsOfSeconds = 10;
  Nanos unit = 1s;
  const Count digits = std::ranges::count_if(text, [](char c) { return c >= '0' && c <= '9'; });
  for (Count extra = digits - kDigitsOfSeconds; extra > 0; --extra) unit /= 10;
  return unit;
}

}  // namespace

Nanos parse_duration(std::string_view text) {
  if (const std::optional<Nanos> span = scan_duration(text)) return *span;
  throw UsageError(fmt::format("'{}' is not a duration such as 500ms, 30s, 5m or 1h30m", text));
}

TimeBound parse_time_bound(std::string_view text) {
  using Kind = TimeBound::Kind;
  TimeBound bound{.text = std::string(text)};
  if (text.starts_with('+') || text.starts_with('-')) {
    bound.kind = text.front() == '+' ? Kind::kFromStart : Kind::kFromEnd;
    bound.value = parse_duration(text.substr(1));
    bound.resolution = resolution_of_duration(text);
  } else if (scan_duration(text)) {
    throw UsageError(fmt::format(
        "'{0}' could count from either end: write +{0} from the run's start, or -{0} from its end",
        text));
  } else if (const std::optional<WallTime> instant =
                 scan_epoch_time(text.substr(text.starts_with('@') ? 1 : 0))) {
    bound.value = instant->time_since_epoch();
    bound.resolution = resolution_of_epoch(text);
  } else if (const std::string logged = from_access_log(text);
             const auto date = scan_loose_date(logged.empty() ? bound.text : logged)) {
    bound.kind = date->zone ? Kind::kUtc : Kind::kLocal;
    bound.value = date->time.time_since_epoch();
    bound.resolution = resolution_of_clock(logged.empty() ? text : logged);
  } else if (const auto clock =
                 text.empty() ? std::nullopt : scan_loose_date("2000-01-01T" + bound.text)) {
    bound.kind = Kind::kTimeOfDay;
    bound.zone = clock->zone;
    bound.value = (clock->time.time_since_epoch() + clock->zone.value_or(0min)) % kWholeDay;
    bound.resolution = resolution_of_clock(text);
  } else {
    throw UsageError(
        fmt::format("'{}' is not a time such as 2026-03-14T03:12:00Z, 14/Mar/2026:03:12:00, "
                    "1773457920, 03:12, +5m or -5m",
                    text));
  }
  return bound;
}

}  // namespace gcconv
