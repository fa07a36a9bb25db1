#include "model/analysis/time_bound.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "model/records/calendar.h"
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
    double count = 0;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), count, std::chars_format::fixed);
    if (error != std::errc() || !(count >= 0)) return std::nullopt;
    text.remove_prefix(end - text.data());
    const auto* unit = std::ranges::find_if(
        kDurationUnits, [&](const DurationUnit& u) { return text.starts_with(u.suffix); });
    if (unit == std::end(kDurationUnits)) return std::nullopt;
    text.remove_prefix(unit->suffix.size());
    total += count * static_cast<double>(unit->length.count());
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

}  // namespace

Nanos parse_duration(std::string_view text) {
  if (const std::optional<Nanos> span = scan_duration(text)) return *span;
  throw UsageError(fmt::format("'{}' is not a duration such as 500ms, 30s, 5m or 1h30m", text));
}

TimeBound TimeBound::parse(std::string_view text) {
  TimeBound bound{.text = std::string(text)};
  if (text.starts_with('+') || text.starts_with('-')) {
    bound.kind = text.front() == '+' ? Kind::kFromStart : Kind::kFromEnd;
    bound.value = parse_duration(text.substr(1));
  } else if (scan_duration(text)) {
    throw UsageError(fmt::format(
        "'{0}' could count from either end: write +{0} from the run's start, or -{0} from its end",
        text));
  } else if (const auto date = scan_loose_date(bound.text)) {
    bound.kind = date->zone ? Kind::kUtc : Kind::kLocal;
    bound.value = date->time.time_since_epoch();
  } else if (const auto clock =
                 text.empty() ? std::nullopt : scan_loose_date("2000-01-01T" + bound.text)) {
    bound.kind = Kind::kTimeOfDay;
    bound.zone = clock->zone;
    bound.value = (clock->time.time_since_epoch() + clock->zone.value_or(0min)) % kDay;
  } else {
    throw UsageError(
        fmt::format("'{}' is not a time such as 2026-03-14T03:12:00Z, 03:12, +5m or -5m", text));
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
