#include "model/analysis/time_bound.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/records/calendar.h"
#include "model/records/real_number.h"
#include "model/runtimes/profile.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;
using Kind = TimeBound::Kind;

constexpr Nanos kDay = 24h;

struct DurationUnit {
  std::string_view suffix;
  Nanos length;
};
constexpr DurationUnit kDurationUnits[] = {{"ms", 1ms}, {"min", 1min}, {"s", 1s},
                                           {"m", 1min}, {"h", 1h},     {"d", kDay}};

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
  if (colon == std::string_view::npos) return kDay;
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

Nanos local_time(const Stamp& stamp) { return stamp.wall->time_since_epoch() + stamp.zone; }

// The one day on which the run passes this time of day, or else comes closest to it.
Nanos place_time_of_day(const TimeBound& bound, const Run& run) {
  const auto on_clock = [&](const Stamp& stamp) {
    return bound.zone ? stamp.wall->time_since_epoch() + *bound.zone : local_time(stamp);
  };
  const Nanos first = on_clock(run.first);
  const Nanos last = run.last.wall ? on_clock(run.last) : first;
  Nanos next = std::chrono::floor<std::chrono::days>(first) + bound.value;
  if (next < first) next += kDay;
  if (next + kDay <= last) {
    throw InputError(
        fmt::format("the run passes {} on more than one day, from {} to {}; give a date too",
                    bound.text, time_text(*run.first.wall), time_text(*run.last.wall)));
  }
  return next - last <= first - (next - kDay) ? next : next - kDay;
}

// A time of day on the given day, which counts from 1970 on that time's own clock.
TimeBound on_day(TimeBound bound, Nanos day) {
  bound.kind = bound.zone ? Kind::kUtc : Kind::kLocal;
  bound.value += day - bound.zone.value_or(0min);
  return bound;
}

// How long after the run's start a placed bound is.
Nanos offset_in(const Run& run, const TimeBound& placed) {
  return -placed.distance_to(run.first).value();
}

// The first occurrence of a time of day that is more than `offset` after the run's start.
TimeBound next_after(const TimeBound& time_of_day, Nanos offset, const Run& run) {
  const Nanos past_first_ever = offset - offset_in(run, on_day(time_of_day, {}));
  return on_day(time_of_day, std::chrono::floor<std::chrono::days>(past_first_ever) + kDay);
}

TimeBound a_day_earlier(TimeBound placed) {
  placed.value -= kDay;
  return placed;
}

}  // namespace

PlacedWindow::PlacedWindow(const std::optional<TimeBound>& from, const std::optional<TimeBound>& to,
                           const Run& run) {
  const auto is_time_of_day = [&](const std::optional<TimeBound>& bound) {
    // --around has one time for both edges, which must be placed alike.
    return bound && bound->kind == Kind::kTimeOfDay && bound->shift == Nanos{} && run.first.wall;
  };
  const Nanos length = run.last.elapsed.value_or(Nanos{}) - run.first.elapsed.value_or(Nanos{});
  if (is_time_of_day(from) && is_time_of_day(to)) {
    // The first such window that has not closed by the run's start.
    until = next_after(*to, {}, run);
    since = a_day_earlier(next_after(*from, offset_in(run, *until) - Nanos(1), run));
    if (offset_in(run, *since) + kDay < length) {
      throw InputError(
          fmt::format("the run has {} to {} on more than one day, from {} to {}; give a date too",
                      from->text, to->text, time_text(*run.first.wall), time_text(*run.last.wall)));
    }
  } else if (from && is_time_of_day(to)) {
    since = from->placed_in(run);
    until = next_after(*to, offset_in(run, *since), run);
  } else if (is_time_of_day(from) && to && !to->needs_end() && to->kind != Kind::kFromStart) {
    until = to->placed_in(run);
    since = a_day_earlier(next_after(*from, offset_in(run, *until) - Nanos(1), run));
  } else {
    if (from) since = from->placed_in(run);
    if (to) until = to->placed_in(run);
    // By itself, "until 22:00" of a run that ends at 08:00 means that evening, not the one before.
    const auto day_of = [](Nanos time) { return std::chrono::floor<std::chrono::days>(time); };
    if (is_time_of_day(to) && offset_in(run, *until) < Nanos{} &&
        day_of(local_time(run.first) + offset_in(run, *until)) < day_of(local_time(run.first)) &&
        day_of(local_time(run.first)) == day_of(local_time(run.first) + length)) {
      until->value += kDay;
    }
  }
  is_empty = since && until && offset_in(run, *since) >= offset_in(run, *until);
  if (is_empty && since->kind != Kind::kElapsed && until->kind != Kind::kElapsed) {
    throw InputError(fmt::format("--since {} is not before --until {} in this log's zone",
                                 from->text, to->text));
  }
}

Nanos parse_duration(std::string_view text) {
  if (const std::optional<Nanos> span = scan_duration(text)) return *span;
  throw UsageError(fmt::format("'{}' is not a duration such as 500ms, 30s, 5m or 1h30m", text));
}

TimeBound TimeBound::parse(std::string_view text) {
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
    bound.value = (clock->time.time_since_epoch() + clock->zone.value_or(0min)) % kDay;
    bound.resolution = resolution_of_clock(text);
  } else {
    throw UsageError(
        fmt::format("'{}' is not a time such as 2026-03-14T03:12:00Z, 14/Mar/2026:03:12:00, "
                    "1773457920, 03:12, +5m or -5m",
                    text));
  }
  return bound;
}

TimeBound TimeBound::placed_in(const Run& run) const {
  const std::string_view flags = how_to_record(Lack::kDates, run);
  if (!run.first.elapsed) {
    throw InputError(
        fmt::format("cannot place {}, as the log has no timestamps; add {}", text, flags));
  }
  TimeBound placed = *this;
  if (kind == Kind::kFromStart || kind == Kind::kFromEnd) {
    placed.kind = Kind::kElapsed;
    placed.value = kind == Kind::kFromStart ? *run.first.elapsed + value
                                            : run.last.elapsed.value_or(*run.first.elapsed) - value;
  } else if (!run.first.wall) {
    throw InputError(
        fmt::format("cannot place {}, as the log has no wall-clock times; give an offset such as "
                    "+5m, or log with {}",
                    text, flags));
  } else if (kind == Kind::kTimeOfDay) {
    placed.kind = zone ? Kind::kUtc : Kind::kLocal;
    placed.value = place_time_of_day(*this, run) - zone.value_or(0min);
  }
  placed.value += shift;
  return placed;
}

std::optional<Nanos> TimeBound::distance_to(const Stamp& stamp) const {
  if (kind == Kind::kElapsed) {
    return stamp.elapsed ? std::optional(*stamp.elapsed - value) : std::nullopt;
  }
  if (!stamp.wall) return std::nullopt;
  return (kind == Kind::kLocal ? local_time(stamp) : stamp.wall->time_since_epoch()) - value;
}

}  // namespace gcconv
