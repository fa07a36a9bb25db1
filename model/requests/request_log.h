// The requests that a server or a load generator logged.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/records/units.h"
#include "model/records/words.h"

namespace gcconv {

struct Request {
  WallTime end;  // on the request log's clock
  Nanos duration{};

  WallTime start() const { return end - duration; }
};

// Which end of a request the time in its line marks.
enum class StampSide : std::uint8_t { kStart, kEnd };
template <>
inline constexpr auto kWords<StampSide> = words("start", "end");

struct RequestLog {
  std::vector<Request> requests;  // in the order of their ends
  Nanos resolution{};             // a request may have come up to this much later than it says
  bool states_zone = true;        // else its times were taken as UTC
  // Nothing showed which end the times mark, so they were taken as ends. Starts that someone sorted
  // look just the same.
  bool side_is_assumed = false;

  std::vector<std::string> readings;  // for each file, a sentence on how it was read

  // Whether a request can be placed beside a stop. If not, its part in one is only estimated.
  bool is_precise() const {
    constexpr Nanos kCoarsestPrecise = std::chrono::milliseconds(10);
    return resolution <= kCoarsestPrecise;
  }
};

}  // namespace gcconv
