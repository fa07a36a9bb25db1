#include "model/requests/request_join.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/records/quantities.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

// The runs of one server, one after another, which share a clock.
using Server = std::span<const RunStops* const>;

Nanos longest_time_without_a_stop(const RunStops& run) {
  Nanos longest{};
  WallTime since = run.span().start;
  for (const DatedStop& stop : run.stops) {
    longest = std::max(longest, stop.span.start - since);
    since = stop.span.end;
  }
  return std::max(longest, run.span().end - since);
}

// A GC log has no line between collections, so it often ends a little before the request log that
// was taken with it. Where the difference is no more than such a quiet time, the first run and the
// last take those requests too.
WallSpan span_to_take(const RequestLog& log, Server server, const RunStops& run, Nanos offset) {
  WallSpan span = run.span();
  const Nanos quiet = 2 * longest_time_without_a_stop(run) + log.resolution;
  const WallTime first = log.requests.front().end - offset;
  const WallTime last = log.requests.back().end - offset;
  if (first > span.end || last < span.start) return span;
  if (&run == server.front() && first >= span.start - quiet)
    span.start = std::min(span.start, first);
  if (&run == server.back() && last <= span.end + quiet) span.end = std::max(span.end, last);
  return span;
}

// Those that overlap the window, or a stop that begins in it. They end only after that stop.
RequestScope scope_of_window(const RunStops& run) {
  constexpr Nanos kLongestRequest = std::chrono::minutes(1);
  WallSpan span = run.span();
  if (!run.stops.empty()) span.end = std::max(span.end, run.stops.back().span.end);
  return {{span.start, span.end + kLongestRequest}, span.end};
}

void add_server(const RequestLog& log, Server server, const JoinSettings& settings,
                std::vector<Latency>& results) {
  const std::optional<ClockOffset> clock =
      settings.clock_offset ? ClockOffset{*settings.clock_offset, ClockOffset::Basis::kGiven}
                            : find_clock_offset(log, server);
  for (const RunStops* run : server) {
    if (!clock) {
      results.push_back({.of = run, .slow = settings.slow, .is_estimate = !log.is_precise()});
      continue;
    }
    const RequestScope scope = settings.has_window
                                   ? scope_of_window(*run)
                                   : RequestScope{span_to_take(log, server, *run, clock->offset)};
    results.push_back(measure_latency(log, *run, scope, *clock, settings.slow));
  }
}

UsageError no_shared_time(const RequestLog& log, Server runs, const JoinSettings& settings) {
  WallTime last = runs.front()->span().end;
  for (const RunStops* run : runs) last = std::max(last, run->span().end);
  return UsageError{fmt::format(
      "no request falls within a run: the GC data goes from {} to {} UTC, and the "
      "requests from {} to {}{}. {}",
      date_text(runs.front()->span().start), date_text(last), date_text(log.requests.front().end),
      date_text(log.requests.back().end), log.states_zone ? " UTC" : " in a zone they do not name",
      settings.clock_offset
          ? "Check --clock-offset, which is the request log's clock less the GC log's"
          : "If they are of one time, give the request log's clock less the GC log's, as in "
            "--clock-offset 2h")};
}

// Times in perfect order were taken as ends, but may be starts that were sorted.
void refuse_if_starts_fit_better(const Latency& latency) {
  if (!latency.stops) return;
  const StopsPart& part = *latency.stops;
  const double as_ends = std::max(static_cast<double>(part.explained_at_most), part.by_chance);
  constexpr double kDeviations = 3;  // of a count, which is Poisson
  constexpr double kClearlyBetter = 1.25;
  const double noise = kDeviations * (1 + std::sqrt(as_ends));
  if (static_cast<double>(part.explained_if_starts) <= kClearlyBetter * as_ends + noise) return;
  throw UsageError(fmt::format(
      "the request log may have been sorted, so its order does not tell whether its times are "
      "starts or ends. Stops would explain up to {} slow requests if they are starts, and {} if "
      "they are ends; add --stamp start or --stamp end",
      part.explained_if_starts, part.explained_at_most));
}

}  // namespace

JoinedRequests join_requests(const RequestLog& log, const std::vector<RunStops>& runs,
                             const JoinSettings& settings) {
  std::vector<const RunStops*> dated;
  for (const RunStops& run : runs) {
    if (run.is_dated()) dated.push_back(&run);
  }
  JoinedRequests joined;
  if (dated.empty()) return joined;
  std::ranges::sort(dated, {}, [](const RunStops* run) { return run->span().start; });
  joined.runs_overlap = std::ranges::adjacent_find(dated, [](const auto* a, const auto* b) {
                          return a->span().end > b->span().start;
                        }) != dated.end();

  if (joined.runs_overlap) {
    for (const RunStops* const& run : dated) add_server(log, {&run, 1}, settings, joined.runs);
  } else {
    add_server(log, dated, settings, joined.runs);
  }
  if (std::ranges::none_of(joined.runs, [](const Latency& run) { return run.requests > 0; }))
    throw no_shared_time(log, dated, settings);
  std::ranges::for_each(joined.runs, refuse_if_starts_fit_better);
  // They point into one vector, so this is the order given.
  std::ranges::sort(joined.runs, {}, &Latency::of);
  return joined;
}

}  // namespace gcconv
