#include "model/analysis/pauses/shared_stops.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/records/sorting.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

// Hosts' clocks differ a little, and load reaches one program a little before the next.
constexpr Nanos kReachOfStop = 250ms;

// The times at which a run was in or near a stop of some length.
struct NearStops {
  std::vector<WallSpan> spans;
  double share = 0;  // of its life
};

NearStops times_near_stops(const RunWithStops& run, Nanos least) {
  NearStops near;
  for (const WallSpan& stop : run.stops) {
    if (stop.length() < least) continue;
    const WallSpan reach{stop.start - kReachOfStop, stop.end + kReachOfStop};
    if (near.spans.empty() || reach.start > near.spans.back().end) near.spans.push_back(reach);
    near.spans.back().end = std::max(near.spans.back().end, reach.end);
  }
  for (const WallSpan& span : near.spans)
    near.share += to_seconds(span.length()) / to_seconds(run.life.length() + 2 * kReachOfStop);
  near.share = std::min(near.share, 1.0);
  return near;
}

// That `least` or more of `tries` succeed, each with `chance`.
double chance_of_at_least(Count least, Count tries, double chance) {
  double sum = 0;
  double ways = 1;  // to choose `successes` of the tries
  for (Count successes = 0; successes <= tries; ++successes) {
    const auto failures = static_cast<double>(tries - successes);
    if (successes >= least) {
      sum +=
          ways * std::pow(chance, static_cast<double>(successes)) * std::pow(1 - chance, failures);
    }
    ways *= failures / static_cast<double>(successes + 1);
  }
  return sum;
}

// Looks at the stops of `least` or longer.
class SharedStopSearch {
 public:
  SharedStopSearch(std::span<const RunWithStops> runs, Nanos least) : runs_(runs), least_(least) {
    for (const RunWithStops& run : runs) {
      near_.push_back(times_near_stops(run, least));
      for (const WallSpan& span : near_.back().spans) {
        edges_.emplace_back(span.start, 1);
        edges_.emplace_back(span.end, -1);
      }
    }
    std::ranges::sort(edges_);
  }

  void add_to(std::vector<SharedStop>& found) const {
    Count stopped = 0;
    for (std::size_t i = 0; i + 1 < edges_.size(); ++i) {
      const auto [time, change] = edges_[i];
      stopped += change;
      const bool is_peak = change > 0 && edges_[i + 1].second < 0;
      if (is_peak && stopped > 1 && beats_chance(time, stopped)) found.push_back(describe(time));
    }
  }

 private:
  bool is_running(std::size_t run, WallTime time) const {
    const WallSpan life = runs_[run].life;
    return time >= life.start - kReachOfStop && time <= life.end + kReachOfStop;
  }

  // Each stop is one more try at finding the other runs stopped. Runs that have nothing to do with
  // each other should pass this test once in a hundred searches.
  bool beats_chance(WallTime time, Count stopped) const {
    Count running = 0;
    double shares = 0;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (near_[run].spans.empty() || !is_running(run, time)) continue;
      ++running;
      shares += near_[run].share;
    }
    if (running < stopped) return false;
    constexpr double kMostByChance = 0.01;  // for any of all the moments that are tried
    const double tries = static_cast<double>(edges_.size()) / 2;
    const double mean_share = shares / static_cast<double>(running);
    return tries * chance_of_at_least(stopped - 1, running - 1, mean_share) < kMostByChance;
  }

  SharedStop describe(WallTime time) const {
    SharedStop shared{.span = {WallTime::max(), WallTime::min()}, .shortest = Nanos::max()};
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      shared.running += is_running(run, time) ? 1 : 0;
      const WallSpan* longest = nullptr;
      for (const WallSpan& stop : runs_[run].stops) {
        if (stop.start - kReachOfStop > time) break;
        const bool is_near = stop.length() >= least_ && stop.end + kReachOfStop > time;
        if (is_near && (longest == nullptr || stop.length() > longest->length())) longest = &stop;
      }
      if (longest == nullptr) continue;
      shared.runs.push_back(run);
      shared.span = {std::min(shared.span.start, longest->start),
                     std::max(shared.span.end, longest->end)};
      shared.shortest = std::min(shared.shortest, longest->length());
    }
    return shared;
  }

  std::span<const RunWithStops> runs_;
  Nanos least_;
  std::vector<NearStops> near_;                    // for each run
  std::vector<std::pair<WallTime, Count>> edges_;  // of those, with the change in the runs stopped
};

}  // namespace

std::vector<SharedStop> find_shared_stops(std::span<const RunWithStops> runs) {
  std::vector<SharedStop> found;
  // Where short stops are always under way somewhere, a long one can still stand out.
  constexpr Nanos kLeastLengths[] = {kLeastSharedStop, 5 * kLeastSharedStop, 25 * kLeastSharedStop};
  for (const Nanos least : kLeastLengths) {
    if (std::ranges::all_of(runs, [&](const auto& run) { return run.complete_from <= least; }))
      SharedStopSearch(runs, least).add_to(found);
  }
  sort_stably(found, std::greater<>(), [](const SharedStop& shared) {
    return std::pair(shared.runs.size(), shared.shortest);
  });

  constexpr std::size_t kMostListed = 5;
  std::vector<SharedStop> listed;
  for (SharedStop& next : found) {
    const auto is_the_same = [&](const SharedStop& other) {
      return next.span.start <= other.span.end && other.span.start <= next.span.end;
    };
    if (listed.size() < kMostListed && std::ranges::none_of(listed, is_the_same))
      listed.push_back(std::move(next));
  }
  return listed;
}

}  // namespace gcconv
