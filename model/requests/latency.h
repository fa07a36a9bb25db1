// How much of the latency of one run's requests its stops explain.
//
// Long requests meet stops by chance. To tell how often, the slow requests are turned around their
// time span many times, and joined again. Where stops take much of the time, chance explains most
// requests too, and the test can then clear nothing. With times in whole seconds, each request gets
// its best place within its second, and what chance would find that way is taken out.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/analysis/core/threshold.h"
#include "model/requests/clock_offset.h"

namespace gcconv {

// By nearest rank.
struct LatencyRanks {
  Nanos p50{};
  Nanos p90{};
  Nanos p99{};
  Nanos p999{};
  Nanos max{};
};

struct HarmfulStop {
  DatedStop stop;
  Count requests = 0;  // explained ones, in which it was the longest stop
};

// A slow request is *explained* if stops cover half of it or more. Merely meeting a stop proves
// nothing, as a long request meets one anyway.
struct StopsPart {
  // These two are estimates if the log is not precise, and empty if no estimate can be made.
  std::optional<Count> explained;
  std::optional<double> stopped_share_pct;  // of the slow requests' time

  Count explained_at_most = 0;  // with each request at its best place
  double by_chance = 0;         // the mean of that, with the requests moved to other times
  bool beats_chance = false;
  Count explained_otherwise = 0;  // the same, had the times marked the other end than was assumed

  std::vector<HarmfulStop> worst;  // the most harmful first
  bool is_mostly_gc = true;        // else it is mostly the rest of the safepoints

  // How many requests start and end well inside a stop, and how many would at an even rate.
  Count starts_inside = 0;
  Count ends_inside = 0;
  double due_inside = 0;

  double of_time_pct = 0;  // in which there were requests
};

// A collector that runs beside the program takes CPU from it, and makes threads that allocate help
// or wait. So the requests that began in its cycles are held against the others. Their starts
// decide, since a long request meets a cycle anyway. A burst of load brings both cycles and slow
// requests, and cannot be told from that.
struct CyclesPart {
  struct Side {
    Count requests = 0;
    Count slow = 0;  // and not explained by stops
    std::optional<LatencyRanks> ranks;

    double slow_pct() const { return percent_of(slow, requests); }
  };

  double of_time_pct = 0;
  // Both are empty unless the log is precise.
  Side inside;
  Side outside;
  bool beats_chance = false;  // that so many of the slow ones began inside
};

// Which requests a run takes, on the GC log's clock.
struct RequestScope {
  WallSpan ends;
  WallTime latest_start = WallTime::max();
};

struct Latency {
  const RunStops* of = nullptr;
  std::shared_ptr<const RequestLog> own_requests;  // where the log is of several servers
  RequestScope scope;
  ClockOffset clock;
  Nanos slow{};  // the threshold
  bool is_estimate = false;

  Count requests = 0;
  Count slow_requests = 0;
  std::optional<LatencyRanks> ranks;
  std::optional<LatencyRanks> ranks_without_stops;
  std::optional<StopsPart> stops;    // empty without requests, or if the input does not show stops
  std::optional<CyclesPart> cycles;  // empty too if no concurrent cycle ran among them
};

Latency measure_latency(const RequestLog& log, const RunStops& run, RequestScope scope,
                        ClockOffset clock, Nanos slow);

struct PlacedRequest {
  Nanos start{};  // on the clock of Stamp::elapsed
  Nanos duration{};
  // These are of a slow request, and at its best place if the log is not precise.
  Nanos stopped{};
  bool is_explained = false;
};

// Up to `limit` of the requests that `latency` was measured on, in the order of their starts.
std::vector<PlacedRequest> longest_requests(const RequestLog& whole_log, const Latency& latency,
                                            std::size_t limit);

}  // namespace gcconv
