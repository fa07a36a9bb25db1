// The requests of one run, and what the joins to its stops and to its cycles share.
#pragma once

#include <algorithm>
#include <chrono>
#include <span>
#include <vector>

#include "model/requests/latency.h"

namespace gcconv {

// The requests of one run, which are not copied, as there can be millions.
class RunRequests {
 public:
  // Hands `take` each one's span on the GC log's clock, in the order of their ends.
  void for_each(const auto& take) const {
    for (const std::span<const Request> part : parts_) {
      for (const Request& request : part) {
        const WallSpan span{request.start() - offset_, request.end - offset_};
        if (span.start <= latest_start_) take(span);
      }
    }
  }

  RunRequests(const RequestLog& log, const RunStops& run, RequestScope scope, Nanos offset)
      : offset_(offset), latest_start_(scope.latest_start) {
    WallSpan span = scope.ends;
    const auto take_until = [&](WallTime end) {
      const std::span<const Request> part =
          ending_within(log.requests, {span.start + offset, end + offset});
      if (!part.empty()) parts_.push_back(part);
    };
    for (const WallSpan& gap : run.gaps) {
      take_until(gap.start);
      span.start = std::max({span.start, gap.start + Nanos(1), gap.end});
    }
    take_until(span.end);
    for_each([&](WallSpan request) {
      if (count_++ == 0) ends_.start = request.end;
      ends_.end = request.end;
    });
  }

  Count count() const { return count_; }
  // From the first end to the last.
  WallSpan span() const { return ends_; }

 private:
  Nanos offset_;
  WallTime latest_start_;
  Count count_ = 0;
  WallSpan ends_;
  std::vector<std::span<const Request>> parts_;  // between the gaps
};

// It reorders `durations`, of which there is at least one.
LatencyRanks ranks_of(std::vector<Nanos>& durations);

inline bool is_explained_by(Nanos stopped, Nanos duration) {
  return stopped > Nanos{} && 2 * stopped >= duration;
}

// Turns requests around the time that they cover, as on a wheel, to see what chance would give.
// That keeps their bursts, which would make any other test too sure.
class Wheel {
 public:
  static constexpr int kTurns = 99;
  static constexpr int kMostTurnsAsGood = 2;    // so chance passes a test 3% of the time at most
  static constexpr Count kMostRequests = 5000;  // of more, a sample is turned

  explicit Wheel(WallSpan covered);

  // `turn` is from 0 up to kTurns.
  WallSpan turned(WallSpan request, int turn) const;

 private:
  WallTime start_;
  Nanos round_;
  Nanos least_turn_;
};

}  // namespace gcconv
