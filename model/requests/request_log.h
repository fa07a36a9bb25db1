// The requests that a server or a load generator logged.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/records/units.h"
#include "model/records/words.h"
#include "model/records/zone.h"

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
  std::vector<Request> requests;   // in the order of their ends
  Nanos resolution{};              // a request may have come up to this much later than it says
  Zone zone;                       // that the times were written in
  bool counts_from_start = false;  // the times are since the log began, as if that were in 1970
  // Which end the times were taken to mark, where nothing showed it.
  std::optional<StampSide> assumed_side;
  // The same requests under each value of the field that names their server, if there is one.
  std::map<std::string, std::vector<Request>, std::less<>> by_server;
  std::vector<std::string> readings;  // for each file, a sentence on how it was read

  // Whether a request can be placed beside a stop. If not, its part in one is only estimated.
  bool is_precise() const {
    constexpr Nanos kCoarsestPrecise = std::chrono::milliseconds(10);
    return resolution <= kCoarsestPrecise;
  }
};

}  // namespace gcconv
