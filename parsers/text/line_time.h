// The time that a line of text carries, on whichever clocks its writer used.
#pragma once

#include <optional>

#include "model/records/units.h"

namespace gcconv {

struct LineTime {
  std::optional<Nanos> uptime;
  std::optional<WallTime> wall;
  std::chrono::minutes zone{};
  // A clock that tells intervals only: System.nanoTime(), or a date with no zone or no year.
  std::optional<Nanos> relative;

  bool known() const { return uptime || wall || relative; }
};

}  // namespace gcconv
