#include "model/requests/run_requests.h"

namespace gcconv {
namespace {

constexpr Nanos kShortestRound = std::chrono::milliseconds(1);
// A slight turn would leave a request in the stop that it really met.
constexpr Nanos kClearOfAStop = std::chrono::seconds(2);
constexpr int kTurnsInShortLog = 4;

}  // namespace

LatencyRanks ranks_of(std::vector<Nanos>& durations) {
  auto from = durations.begin();
  const auto per_mille = [&](Count share) {
    const auto at = at_nearest_rank(durations, share);
    std::nth_element(from, at, durations.end());
    from = at;
    return *at;
  };
  constexpr Count kP50 = 500;
  constexpr Count kP90 = 900;
  constexpr Count kP99 = 990;
  constexpr Count kP999 = 999;
  constexpr Count kAll = 1000;
  return {per_mille(kP50), per_mille(kP90), per_mille(kP99), per_mille(kP999), per_mille(kAll)};
}

Wheel::Wheel(WallSpan covered)
    : start_(covered.start),
      round_(std::max(covered.length(), kShortestRound)),
      least_turn_(std::min(kClearOfAStop, round_ / kTurnsInShortLog)) {}

WallSpan Wheel::turned(WallSpan request, int turn) const {
  const Nanos by = least_turn_ + (round_ - 2 * least_turn_) / (kTurns - 1) * turn;
  const WallTime end = start_ + (request.end - start_ + by) % (round_ + Nanos(1));
  return {end - request.length(), end};
}

}  // namespace gcconv
