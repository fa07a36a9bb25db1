// The times that users give to --since, --until and --around.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/records/records.h"
#include "model/records/run.h"

namespace gcconv {

struct TimeBound {
  enum class Kind : std::uint8_t {
    kUtc,        // since 1970
    kLocal,      // since 1970, on the clock of the log's zone
    kTimeOfDay,  // since midnight, on that clock
    kFromStart,
    kFromEnd,
    kElapsed,  // the run's own clock, once placed
  };
  Kind kind = Kind::kUtc;
  Nanos value{};
  std::optional<std::chrono::minutes> zone;  // of a time of day that names one
  Nanos shift{};                             // added once the time is placed
  Nanos resolution{};                        // how finely it was typed: a minute for 03:12
  std::string text;

  // Whether it is sure, whatever the run, that this is no earlier than `other`. Of two times of
  // day, the second is on the next day if need be.
  bool is_not_before(const TimeBound& other) const {
    if (kind != other.kind) return false;
    if (kind == Kind::kTimeOfDay) return value == other.value && zone == other.zone;
    return kind == Kind::kFromEnd ? value <= other.value : value >= other.value;
  }

  // Whether the run's end must be known to place it.
  bool needs_end() const { return kind == Kind::kTimeOfDay || kind == Kind::kFromEnd; }

  // The same time on one of the clocks that stamps have. Throws InputError to say why not.
  TimeBound placed_in(const Run& run) const;

  // Of a placed bound: how long after it `stamp` is.
  std::optional<Nanos> distance_to(const Stamp& stamp) const;
};

// The edges of a window, on the clocks that a run's stamps have.
struct PlacedWindow {
  // A time of day is placed so that `until` falls after `since`. Throws InputError.
  PlacedWindow(const std::optional<TimeBound>& from, const std::optional<TimeBound>& to,
               const Run& run);

  std::optional<TimeBound> since;
  std::optional<TimeBound> until;
  bool is_empty = false;  // for this run, `until` is not after `since`
};

}  // namespace gcconv
