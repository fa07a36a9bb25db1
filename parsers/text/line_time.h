// The time that a line of text carries, on whichever clocks its writer used.
#pragma once

#include <optional>

#include "model/records/units.h"
#include "model/records/zone.h"

namespace gcconv {

struct LineTime {
  std::optional<Nanos> uptime;
  std::optional<WallTime> wall;
  Zone zone;
  // A clock that tells intervals only: System.nanoTime(), or a date with no year.
  std::optional<Nanos> relative;

  bool known() const { return uptime || wall || relative; }
  // For comparing times that are on the same clock, and are no uptimes.
  std::optional<Nanos> reading() const { return wall ? wall->time_since_epoch() : relative; }
};

}  // namespace gcconv
