// Finds how far a request log's clock is from a GC log's.
//
// It does not look for the offset that explains the most, which would convict an innocent GC. It
// looks for silence: while a server is stopped, no request ends.
//
// Each time zone at which the logs overlap is tried, and skews to each side of it, over the longest
// stops. A peak counts only if it is deep, clear of any other, and few of the ends that were due
// still come. Short stops or few requests give no peak, and the clocks are then taken on trust. One
// offset cannot follow a clock that steps.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "model/requests/request_log.h"
#include "model/requests/run_stops.h"

namespace gcconv {

struct ClockOffset {
  enum class Basis : std::uint8_t {
    kGiven,    // by the user
    kSilence,  // found
    kZone,     // assumed to be a whole time zone
    kTrust,    // assumed to be zero
  };
  Nanos offset{};  // the request log's clock less the GC log's
  Basis basis = Basis::kTrust;

  bool is_assumed() const { return basis == Basis::kZone || basis == Basis::kTrust; }
};

// `runs` are of one server, in time order. Empty if the logs share no time at any offset that there
// is reason to believe.
std::optional<ClockOffset> find_clock_offset(const RequestLog& log,
                                             std::span<const RunStops* const> runs);

// The part of `requests` that ends within `span`.
std::span<const Request> ending_within(std::span<const Request> requests, WallSpan span);

}  // namespace gcconv
