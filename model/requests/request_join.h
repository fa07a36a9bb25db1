// Gives each run the requests of its own time, and measures them against its stops.
//
// A run takes the requests that end within its time, less any gap. A GC log has no line between
// collections, so the first and last run also take what lies just outside, if that is all there is
// and it spans no more than twice their longest time without a stop. That is wrong where the log
// was cut and the requests were not, as stops are then missing from that time.
#pragma once

#include <optional>
#include <vector>

#include "model/requests/latency.h"

namespace gcconv {

struct JoinSettings {
  static constexpr Nanos kUsualSlow = std::chrono::milliseconds(100);

  Nanos slow = kUsualSlow;
  std::optional<Nanos> clock_offset;  // found, where it is not given
  bool has_window = false;            // so the runs end where the user chose, and not their logs
};

// The result has the runs that have dates, in the order given, and points into `runs`. Throws
// UsageError if the logs share no time, or if the answer hangs on a guess that an option can
// settle. `log` must not be empty.
std::vector<Latency> join_requests(const RequestLog& log, const std::vector<RunStops>& runs,
                                   const JoinSettings& settings);

}  // namespace gcconv
