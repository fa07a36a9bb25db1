#include "model/requests/request_join.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "model/records/quantities.h"
#include "model/records/sorting.h"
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
  const auto zone_text = [](Zone zone) {
    return zone.known() ? "UTC" : "in a zone that is not named";
  };
  return UsageError{fmt::format(
      "no request falls within a run: the GC data goes from {} to {} {}, and the requests from {} "
      "to {} {}. {}",
      date_text(runs.front()->span().start), date_text(last),
      zone_text(runs.front()->run.first.zone), date_text(log.requests.front().end),
      date_text(log.requests.back().end), zone_text(log.zone),
      settings.clock_offset
          ? "Check --clock-offset, which is the request log's clock less the GC log's"
          : "If they are of one time, give the request log's clock less the GC log's, as in "
            "--clock-offset 2h")};
}

// Where the order of its lines did not show which end the times mark, both are tried.
void refuse_if_other_side_fits_better(const RequestLog& log, const Latency& latency) {
  if (!latency.stops) return;
  const StopsPart& part = *latency.stops;
  const double as_assumed = std::max(static_cast<double>(part.explained_at_most), part.by_chance);
  constexpr double kDeviations = 3;  // of a count, which is Poisson
  constexpr double kClearlyBetter = 1.25;
  const double noise = kDeviations * (1 + std::sqrt(as_assumed));
  if (static_cast<double>(part.explained_otherwise) <= kClearlyBetter * as_assumed + noise) return;
  const bool took_ends = log.assumed_side == StampSide::kEnd;
  throw UsageError(fmt::format(
      "the request log may have been sorted, so its order does not tell whether its times are "
      "starts or ends. Stops would explain up to {} slow requests if they are starts, and {} if "
      "they are ends; add --stamp start or --stamp end",
      took_ends ? part.explained_otherwise : part.explained_at_most,
      took_ends ? part.explained_at_most : part.explained_otherwise));
}

std::string name_in_message(const RunStops& stops) {
  const Run& run = stops.run;
  return fmt::format("run {} of {}{}{}", run.id.number, run.id.source.view(),
                     run.label.empty() ? "" : ", ", run.label.view());
}

// A request log does not say which of two such runs served a request.
void refuse_overlap(Server runs) {
  const auto first = std::ranges::adjacent_find(
      runs, [](const auto* a, const auto* b) { return a->span().end > b->span().start; });
  if (first == runs.end()) return;
  throw UsageError(fmt::format(
      "{} and {} ran at the same time. Name the field that tells their requests apart "
      "with --server FIELD, or give one process's GC data, as with --pid, and its own requests",
      name_in_message(*first[0]), name_in_message(*first[1])));
}

// Whether `word` stands in `text` with no letter or digit against it.
bool has_word(std::string_view text, std::string_view word) {
  const auto is_part = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = text.find(word); !word.empty() && at != std::string_view::npos;
       at = text.find(word, at + 1)) {
    if (!is_part(at - 1) && !is_part(at + word.size())) return true;
  }
  return false;
}

// The longest value that is the run's pid, or stands in its label or else in its file's path.
// Failing that, a value may have more to it: a port behind, or HAProxy's backend in front.
std::string_view server_of(const RunStops& stops, const RequestLog& log) {
  const Run& run = stops.run;
  const std::string pid = run.pid ? std::to_string(*run.pid) : "";
  for (const bool is_cut : {false, true}) {
    for (const std::string_view text :
         {run.label.view(), std::string_view(pid), run.id.source.view()}) {
      std::string_view best;
      for (const auto& [name, requests] : log.by_server) {
        std::string_view word = name;
        if (is_cut) {
          word = word.substr(0, word.rfind(':'));
          word.remove_prefix(word.rfind('/') + 1);
        }
        if (name.size() > best.size() && has_word(text, word)) best = name;
      }
      if (!best.empty()) return best;
    }
  }
  throw UsageError(
      fmt::format("no value of the field of --server is the pid of {}, or a part of its label or "
                  "its file's name",
                  name_in_message(stops)));
}

void add_each_server(const RequestLog& log, Server runs, const JoinSettings& settings,
                     std::vector<Latency>& results) {
  std::map<std::string_view, std::vector<const RunStops*>> servers;
  for (const RunStops* run : runs) servers[server_of(*run, log)].push_back(run);
  for (const auto& [name, own_runs] : servers) {
    const auto own =
        std::make_shared<const RequestLog>(RequestLog{.requests = log.by_server.find(name)->second,
                                                      .resolution = log.resolution,
                                                      .zone = log.zone,
                                                      .assumed_side = log.assumed_side});
    refuse_overlap(own_runs);
    add_server(*own, own_runs, settings, results);
    for (Latency& latency : std::span(results).last(own_runs.size())) latency.own_requests = own;
  }
}

}  // namespace

std::vector<Latency> join_requests(const RequestLog& log, const std::vector<RunStops>& runs,
                                   const JoinSettings& settings) {
  std::vector<const RunStops*> dated;
  for (const RunStops& run : runs) {
    if (run.is_dated()) dated.push_back(&run);
  }
  std::vector<Latency> joined;
  if (dated.empty()) return joined;

  sort_stably(dated, {}, [](const RunStops* run) { return run->span().start; });
  if (log.by_server.empty()) {
    refuse_overlap(dated);
    add_server(log, dated, settings, joined);
  } else {
    add_each_server(log, dated, settings, joined);
  }
  if (std::ranges::none_of(joined, [](const Latency& run) { return run.requests > 0; }))
    throw no_shared_time(log, dated, settings);
  for (const Latency& latency : joined) refuse_if_other_side_fits_better(log, latency);
  // They point into one vector, so this is the order given.
  sort_stably(joined, {}, &Latency::of);
  return joined;
}

}  // namespace gcconv
