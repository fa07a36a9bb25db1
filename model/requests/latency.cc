#include "model/requests/latency.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "model/records/sorting.h"
#include "model/requests/cycles_join.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

// What stops make of some slow requests.
struct Explained {
  double requests = 0;
  double stopped_nanos = 0;

  // Returns whether the request is explained.
  bool add(Nanos stopped, Nanos duration) {
    const bool is_explained = is_explained_by(stopped, duration);
    requests += is_explained ? 1 : 0;
    stopped_nanos += static_cast<double>(stopped.count());
    return is_explained;
  }
};

class Join {
 public:
  Join(const RequestLog& log, const RunStops& run, const RunRequests& requests, Nanos slow)
      : log_(log), stops_(run.stops), stopped_(run.stops), requests_(requests), slow_(slow) {}

  // `scratch` has room for a value for each request.
  LatencyRanks ranks_without_stops(std::vector<Nanos>& scratch) const {
    scratch.clear();
    requests_.for_each(
        [&](WallSpan request) { scratch.push_back(request.length() - stopped_.within(request)); });
    return ranks_of(scratch);
  }

  StopsPart stops_part(Count slow_requests) const {
    StopsPart part;
    Explained found;
    Explained otherwise;
    double slow_nanos = 0;
    std::vector<Count> harmed(stops_.size());
    for_each_slow([&](WallSpan request) {
      slow_nanos += static_cast<double>(request.length().count());
      if (found.add(stopped_in(request), request.length())) ++harmed[longest_stop_in(request)];
      if (!log_.assumed_side) return;
      const Nanos shift =
          log_.assumed_side == StampSide::kEnd ? request.length() : -request.length();
      otherwise.add(stopped_in({request.start + shift, request.end + shift}), request.length());
    });
    part.explained_at_most = std::llround(found.requests);
    part.explained_otherwise = std::llround(otherwise.requests);

    const Explained chance = test_against_chance(slow_requests, part);
    const std::optional<double> explained =
        less_chance(found.requests, chance.requests, static_cast<double>(slow_requests));
    const std::optional<double> stopped =
        less_chance(found.stopped_nanos, chance.stopped_nanos, slow_nanos);
    if (explained) part.explained = std::llround(*explained);
    if (stopped && slow_nanos > 0) part.stopped_share_pct = 100 * *stopped / slow_nanos;
    part.of_time_pct = percent_of(stopped_.within(requests_.span()), requests_.span().length());
    list_worst(harmed, part);
    if (log_.is_precise()) count_edges_inside_stops(part);
    return part;
  }

  Nanos stopped_in(WallSpan request) const {
    return log_.is_precise() ? stopped_.within(request)
                             : stopped_.at_most(request, log_.resolution);
  }

 private:
  void for_each_slow(const auto& take) const {
    requests_.for_each([&](WallSpan request) {
      if (request.length() >= slow_) take(request);
    });
  }

  // Giving each request its best place finds stops that it never met. This takes out the share
  // that chance would find, unless that is nearly all.
  std::optional<double> less_chance(double found, double chance, double whole) const {
    constexpr double kMostByChance = 0.9;
    if (log_.is_precise() || whole == 0) return found;
    if (chance > kMostByChance * whole) return std::nullopt;
    return std::max(found - chance, 0.0) / (1 - chance / whole);
  }

  // Of a request that met a stop.
  std::size_t longest_stop_in(WallSpan request) const {
    constexpr std::size_t kMostToCompare = 100;
    const WallTime end = request.end + (log_.is_precise() ? Nanos{} : log_.resolution);
    const std::size_t first = stopped_.first_ending_after(request.start);
    const std::size_t limit = std::min(stops_.size(), first + kMostToCompare);
    std::size_t longest = first;
    for (std::size_t i = first; i < limit && stops_[i].span.start < end; ++i) {
      if (stops_[i].span.length() > stops_[longest].span.length()) longest = i;
    }
    return longest;
  }

  // Returns the mean over the turns.
  Explained test_against_chance(Count slow_requests, StopsPart& part) const {
    const Count stride = slow_requests / Wheel::kMostRequests + 1;
    std::vector<WallSpan> sample;
    Count seen = 0;
    for_each_slow([&](WallSpan request) {
      if (seen++ % stride == 0) sample.push_back(request);
    });
    if (sample.empty()) return {};

    const Wheel wheel(requests_.span());
    const auto join = [&](const auto& placed) {
      Explained explained;
      for (const WallSpan& request : sample)
        explained.add(stopped_in(placed(request)), request.length());
      return explained;
    };
    const Explained real = join(std::identity());
    const double weight =
        static_cast<double>(slow_requests) / static_cast<double>(sample.size()) / Wheel::kTurns;
    Explained mean;
    int with_as_many = 0;
    int with_as_much_time = 0;
    for (int i = 0; i < Wheel::kTurns; ++i) {
      const Explained turned = join([&](WallSpan request) { return wheel.turned(request, i); });
      with_as_many += turned.requests >= real.requests ? 1 : 0;
      with_as_much_time += turned.stopped_nanos >= real.stopped_nanos ? 1 : 0;
      mean.requests += turned.requests * weight;
      mean.stopped_nanos += turned.stopped_nanos * weight;
    }
    part.by_chance = mean.requests;
    // The burst after one long stop, turned into another, can outnumber the requests that were
    // really stopped. It cannot match their stopped time.
    part.beats_chance = std::min(with_as_many, with_as_much_time) <= Wheel::kMostTurnsAsGood &&
                        static_cast<double>(part.explained_at_most) > mean.requests;
    return mean;
  }

  void list_worst(const std::vector<Count>& harmed, StopsPart& part) const {
    constexpr std::size_t kListed = 5;
    double in_gc = 0;
    double in_all = 0;
    for (std::size_t i = 0; i < stops_.size(); ++i) {
      if (harmed[i] == 0) continue;
      in_gc += static_cast<double>(harmed[i]) * to_seconds(stops_[i].paused);
      in_all += static_cast<double>(harmed[i]) * to_seconds(stops_[i].span.length());
      const auto place =
          std::ranges::upper_bound(part.worst, harmed[i], std::greater<>(), &HarmfulStop::requests);
      part.worst.insert(place, {stops_[i], harmed[i]});
      if (part.worst.size() > kListed) part.worst.pop_back();
    }
    part.is_mostly_gc = 2 * in_gc >= in_all;
  }

  void count_edges_inside_stops(StopsPart& part) const {
    constexpr Nanos kMargin = 10ms;
    const WallSpan logged = requests_.span();
    std::vector<WallSpan> cores;
    double stopped_seconds = 0;
    for (const DatedStop& stop : stops_) {
      const WallSpan core{std::max(stop.span.start + kMargin, logged.start),
                          std::min(stop.span.end - kMargin, logged.end)};
      if (core.length() <= Nanos{}) continue;
      cores.push_back(core);
      stopped_seconds += to_seconds(core.length());
    }
    if (cores.empty()) return;
    part.due_inside =
        static_cast<double>(requests_.count()) * stopped_seconds / to_seconds(logged.length());

    auto next = cores.begin();  // the first that ends after the request does
    requests_.for_each([&](WallSpan request) {
      while (next != cores.end() && next->end <= request.end) ++next;
      if (next != cores.end() && next->start < request.end) ++part.ends_inside;
      auto at_start = next;
      if (next != cores.begin() && next[-1].end > request.start)
        at_start = std::ranges::upper_bound(cores.begin(), next, request.start, {}, &WallSpan::end);
      if (at_start != cores.end() && at_start->start < request.start) ++part.starts_inside;
    });
  }

  const RequestLog& log_;
  const std::vector<DatedStop>& stops_;
  StoppedTime stopped_;
  const RunRequests& requests_;
  Nanos slow_;
};

}  // namespace

Latency measure_latency(const RequestLog& log, const RunStops& run, RequestScope scope,
                        ClockOffset clock, Nanos slow) {
  const RunRequests requests(log, run, scope, clock.offset);
  Latency latency{.of = &run,
                  .scope = scope,
                  .clock = clock,
                  .slow = slow,
                  .is_estimate = !log.is_precise(),
                  .requests = requests.count()};
  if (latency.requests == 0) return latency;

  std::vector<Nanos> durations;
  durations.reserve(static_cast<std::size_t>(latency.requests));
  requests.for_each([&](WallSpan request) {
    durations.push_back(request.length());
    latency.slow_requests += request.length() >= slow ? 1 : 0;
  });
  latency.ranks = ranks_of(durations);
  if (!run.shows_stops()) return latency;

  const Join join(log, run, requests, slow);
  if (log.is_precise()) latency.ranks_without_stops = join.ranks_without_stops(durations);
  latency.stops = join.stops_part(latency.slow_requests);
  latency.cycles = join_to_cycles(requests, run, slow, log.is_precise());
  return latency;
}

std::vector<PlacedRequest> longest_requests(const RequestLog& whole_log, const Latency& latency,
                                            std::size_t limit) {
  if (latency.requests == 0) return {};
  const RequestLog& log = latency.own_requests ? *latency.own_requests : whole_log;
  const RunStops& run = *latency.of;
  const RunRequests requests(log, run, latency.scope, latency.clock.offset);
  std::vector<WallSpan> longest;
  const auto thin = [&] {
    if (longest.size() <= limit) return;
    std::ranges::nth_element(longest, longest.begin() + static_cast<std::ptrdiff_t>(limit),
                             std::greater<>(), &WallSpan::length);
    longest.resize(limit);
  };
  requests.for_each([&](WallSpan request) {
    longest.push_back(request);
    if (longest.size() > 2 * limit) thin();
  });
  thin();
  sort_stably(longest, {}, &WallSpan::start);

  const Join join(log, run, requests, latency.slow);
  std::vector<PlacedRequest> placed;
  placed.reserve(longest.size());
  for (const WallSpan request : longest) {
    const bool is_slow = request.length() >= latency.slow;
    const Nanos stopped = is_slow ? join.stopped_in(request) : Nanos{};
    placed.push_back({run.elapsed_at(request.start), request.length(), stopped,
                      is_slow && is_explained_by(stopped, request.length())});
  }
  return placed;
}

}  // namespace gcconv
