#include "model/requests/cycles_join.h"

#include <algorithm>
#include <vector>

namespace gcconv {
namespace {

bool begins_in(const std::vector<WallSpan>& cycles, WallSpan request) {
  const auto next = std::ranges::upper_bound(cycles, request.start, {}, &WallSpan::end);
  return next != cycles.end() && next->start <= request.start;
}

bool are_more_inside_than_by_chance(const std::vector<WallSpan>& slow,
                                    const std::vector<WallSpan>& cycles, const Wheel& wheel) {
  const std::size_t stride = slow.size() / Wheel::kMostRequests + 1;
  const auto count_inside = [&](const auto& placed) {
    Count inside = 0;
    for (std::size_t i = 0; i < slow.size(); i += stride)
      inside += begins_in(cycles, placed(slow[i])) ? 1 : 0;
    return inside;
  };
  const Count real = count_inside(std::identity());
  int as_good = 0;
  for (int turn = 0; turn < Wheel::kTurns; ++turn) {
    as_good +=
        count_inside([&](WallSpan request) { return wheel.turned(request, turn); }) >= real ? 1 : 0;
  }
  return as_good <= Wheel::kMostTurnsAsGood;
}

}  // namespace

std::optional<CyclesPart> join_to_cycles(const RunRequests& requests, const RunStops& run,
                                         Nanos slow, bool is_precise) {
  const WallSpan covered = requests.span();
  Nanos in_cycles{};
  for (const WallSpan cycle : run.cycles)
    in_cycles +=
        std::max(std::min(cycle.end, covered.end) - std::max(cycle.start, covered.start), Nanos{});
  if (in_cycles == Nanos{}) return std::nullopt;
  CyclesPart part{.of_time_pct = percent_of(in_cycles, covered.length())};
  if (!is_precise) return part;

  const StoppedTime stopped(run.stops);
  std::vector<WallSpan> unexplained;
  for (const bool is_inside : {true, false}) {
    CyclesPart::Side& side = is_inside ? part.inside : part.outside;
    std::vector<Nanos> durations;
    requests.for_each([&](WallSpan request) {
      if (begins_in(run.cycles, request) != is_inside) return;
      durations.push_back(request.length());
      if (request.length() < slow || is_explained_by(stopped.within(request), request.length()))
        return;
      ++side.slow;
      unexplained.push_back(request);
    });
    side.requests = std::ssize(durations);
    if (!durations.empty()) side.ranks = ranks_of(durations);
  }
  part.beats_chance = are_more_inside_than_by_chance(unexplained, run.cycles, Wheel(covered));
  return part;
}

}  // namespace gcconv
