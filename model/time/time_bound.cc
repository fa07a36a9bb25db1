#include "model/time/time_bound.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/records/profile.h"
#include "model/records/time_text.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;
using Kind = TimeBound::Kind;

constexpr Nanos kDay = 24h;

Nanos local_time(const Stamp& stamp) {
  return stamp.wall->time_since_epoch() + stamp.zone.offset();
}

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
    throw InputError(fmt::format(
        "the run passes {} on more than one day, from {} to {}; give a date too", bound.text,
        time_text(*run.first.wall, run.first.zone), time_text(*run.last.wall, run.last.zone)));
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
  for (const std::optional<TimeBound>& bound : {from, to}) {
    if (bound && (bound->kind == Kind::kUtc || bound->zone) && run.first.wall &&
        !run.first.zone.known()) {
      throw InputError(
          fmt::format("cannot place {}, as the log's times have no zone; give theirs with --zone, "
                      "or a local time",
                      bound->text));
    }
  }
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
                      from->text, to->text, time_text(*run.first.wall, run.first.zone),
                      time_text(*run.last.wall, run.last.zone)));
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
