#include "model/requests/clock_offset.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace gcconv {
namespace {

using namespace std::chrono_literals;

// Clocks differ by a time zone, and by a skew that is tried in steps of a millisecond.
constexpr Nanos kZoneStep = 15min;
constexpr Nanos kFurthestZone = 26h;
constexpr Nanos kLargestSkew = 30s;
constexpr Nanos kSkewStep = 1ms;
constexpr Count kSkewSteps = 2 * (kLargestSkew / kSkewStep) + 1;

// The rate of requests at a stop is taken from this much time on each side of it.
constexpr Nanos kSurroundings = 1s;
// The edges of a stop are known only this well.
constexpr Nanos kEdgeError = 1ms;

// A count for each skew, to which ranges of skews are added in constant time.
class SkewCounts {
 public:
  // For the skews from `least` to `most`.
  void add(Nanos least, Nanos most, double weight) {
    const Count from = std::max<Count>((least + kLargestSkew + kSkewStep - 1ns) / kSkewStep, 0);
    const Count to = std::min<Count>((most + kLargestSkew + kSkewStep) / kSkewStep, kSkewSteps);
    if (from >= to) return;
    changes_[static_cast<std::size_t>(from)] += weight;
    changes_[static_cast<std::size_t>(to)] -= weight;
  }
  // From the step before.
  double change_at(Count step) const { return changes_[static_cast<std::size_t>(step)]; }

 private:
  std::vector<double> changes_ = std::vector<double>(kSkewSteps + 1);
};

// For each skew around one zone: how many ends are missing from the stops, in standard deviations.
struct OffsetScores {
  Nanos zone{};
  std::vector<double> scores;
  double ends_seen_at_peak = 1;  // the share of the ends that were due which came all the same
  Nanos longest_stop{};

  Count peak() const { return std::ranges::max_element(scores) - scores.begin(); }
  double score_at(Count step) const { return scores[static_cast<std::size_t>(step)]; }
  double best() const { return score_at(peak()); }
};

WallSpan span_of_ends(const RequestLog& log) {
  return {log.requests.front().end, log.requests.back().end};
}

// Looks at the longest stops, until it has seen `budget` requests near them.
OffsetScores score_offsets(const RequestLog& log, const std::vector<WallSpan>& longest_first,
                           Nanos zone, Count budget) {
  constexpr Count kFewestStops = 10;
  constexpr Count kMostStops = 200;
  const WallSpan logged = span_of_ends(log);
  OffsetScores offsets{.zone = zone};
  SkewCounts seen;
  SkewCounts due;
  Count stops = 0;
  for (const WallSpan& stop : longest_first) {
    const WallSpan inside{stop.start + zone + kEdgeError, stop.end + zone - kEdgeError};
    if (inside.length() < kSkewStep || stops == kMostStops || (stops >= kFewestStops && budget < 0))
      break;
    const WallSpan around{inside.start - kSurroundings, inside.end + kSurroundings};
    // Beyond the log's own ends it is silent anyway.
    const Nanos least = std::max(logged.start - inside.start, -kLargestSkew);
    const Nanos most = std::min(logged.end - inside.end, kLargestSkew);
    if (least > most) continue;

    const double share = to_seconds(inside.length()) / to_seconds(around.length());
    const std::span<const Request> near =
        ending_within(log.requests, {around.start + least, around.end + most});
    for (const Request& request : near) {
      const auto count_in = [&](SkewCounts& counts, WallSpan span, double weight) {
        counts.add(std::max(request.end - span.end, least),
                   std::min(request.end - span.start, most), weight);
      };
      count_in(seen, inside, 1);
      count_in(due, around, share);
    }
    budget -= std::ssize(near);
    offsets.longest_stop = std::max(offsets.longest_stop, stop.length());
    ++stops;
  }

  double observed = 0;
  double expected = 0;
  double best = 0;
  offsets.scores.reserve(kSkewSteps);
  for (Count step = 0; step < kSkewSteps; ++step) {
    observed += seen.change_at(step);
    expected += due.change_at(step);
    offsets.scores.push_back((expected - observed) / std::sqrt(expected + 1));
    if (offsets.scores.back() <= best) continue;
    best = offsets.scores.back();
    offsets.ends_seen_at_peak = observed / expected;
  }
  return offsets;
}

// Collections that come at a steady pace make false peaks, so a peak must stand out from the next.
std::optional<Nanos> offset_at_peak(const OffsetScores& offsets) {
  constexpr double kLeastScore = 5;
  constexpr double kLeadOverRival = 1.25;
  // Where only some stops line up with others' silence, many ends are still heard.
  constexpr double kMostEndsSeen = 0.25;
  // A busy client falls silent a little early, which moves the peak.
  constexpr double kShareForNoSkew = 0.8;
  constexpr Nanos kSlopeOfPeak = 100ms;  // scores this near the best are no rivals

  const Count peak = offsets.peak();
  const double best = offsets.best();
  if (best < kLeastScore || offsets.ends_seen_at_peak > kMostEndsSeen) return std::nullopt;
  const Count width = (offsets.longest_stop + kSlopeOfPeak) / kSkewStep;
  for (Count step = 0; step < kSkewSteps; ++step) {
    if (std::abs(step - peak) > width && offsets.score_at(step) * kLeadOverRival > best)
      return std::nullopt;
  }
  if (offsets.scores[kSkewSteps / 2] >= kShareForNoSkew * best) return offsets.zone;
  return offsets.zone + peak * kSkewStep - kLargestSkew;
}

std::optional<Nanos> offset_by_silence(const RequestLog& log, std::span<const RunStops* const> runs,
                                       const std::vector<Nanos>& zones) {
  // The busier the server, the fewer stops it takes to hear them.
  constexpr Count kRequestsToLookAt = 20'000'000;
  std::vector<WallSpan> stops;
  for (const RunStops* run : runs) {
    for (const DatedStop& stop : run->stops) stops.push_back(stop.span);
  }
  std::ranges::sort(stops, std::greater<>(), &WallSpan::length);

  std::optional<OffsetScores> quietest;
  for (const Nanos zone : zones) {
    OffsetScores offsets = score_offsets(log, stops, zone, kRequestsToLookAt / std::ssize(zones));
    if (!quietest || offsets.best() > quietest->best()) quietest = std::move(offsets);
  }
  return offset_at_peak(*quietest);
}

// Those at which the logs share time, or do within the largest skew.
std::vector<Nanos> overlapping_zones(WallSpan requests, WallSpan gc) {
  std::vector<Nanos> zones;
  for (Nanos zone = -kFurthestZone; zone <= kFurthestZone; zone += kZoneStep) {
    if (requests.start - zone < gc.end + kLargestSkew &&
        requests.end - zone > gc.start - kLargestSkew)
      zones.push_back(zone);
  }
  return zones;
}

}  // namespace

std::span<const Request> ending_within(std::span<const Request> requests, WallSpan span) {
  const auto first = std::ranges::lower_bound(requests, span.start, {}, &Request::end);
  return {first, std::ranges::upper_bound(first, requests.end(), span.end, {}, &Request::end)};
}

std::optional<ClockOffset> find_clock_offset(const RequestLog& log,
                                             std::span<const RunStops* const> runs) {
  const std::vector<Nanos> zones =
      overlapping_zones(span_of_ends(log), {runs.front()->span().start, runs.back()->span().end});
  if (zones.empty()) return std::nullopt;
  if (log.is_precise()) {
    if (const std::optional<Nanos> found = offset_by_silence(log, runs, zones))
      return ClockOffset{*found, ClockOffset::Basis::kSilence};
  }

  // Local times are most likely those of the machine that wrote the other log.
  const Zone gc_zone = runs.front()->run.first.zone;
  const bool is_one_local = log.zone.known() != gc_zone.known();
  const Nanos likely = is_one_local ? gc_zone.offset() - log.zone.offset() : Nanos{};
  if (likely != Nanos{} && std::ranges::count(zones, likely) > 0)
    return ClockOffset{likely, ClockOffset::Basis::kZone};
  if (std::ranges::count(zones, Nanos{}) > 0) return ClockOffset{};
  if (!(log.zone.known() && gc_zone.known()) && zones.size() == 1)
    return ClockOffset{zones.front(), ClockOffset::Basis::kZone};
  return std::nullopt;
}

}  // namespace gcconv
