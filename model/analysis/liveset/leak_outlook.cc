#include "model/analysis/liveset/leak_outlook.h"

#include <algorithm>

#include "model/records/profile.h"

namespace gcconv {

std::optional<LeakOutlook> project_leak(const LiveTrend& live, const Summary& summary) {
  constexpr double kLeastSlopeError = 0.25;  // as measured on runs with a known leak
  constexpr double kMostSlopeError = 0.75;   // so that the slowest rate is still a rise
  constexpr double kUsableHeap = 0.85;       // collectors thrash before the heap is quite full
  const Run& run = summary.run;
  const std::optional<Bytes> limit = run.heap_max ? run.heap_max : run.heap_max_estimate;
  const std::optional<Bytes> room =
      limit || !run.runtime->committed_nears_limit ? limit : summary.heap_committed_max;
  if (!room) return std::nullopt;
  const Bytes now = live.size ? live.size->bytes : live.growth->last.bytes;

  const auto seconds_to = [&](double share, double rate) {
    const double free = share * static_cast<double>(*room) - static_cast<double>(now);
    return std::max(free, 0.0) / rate;
  };
  const double rate = live.growth->bytes_per_second;
  const double error = std::clamp(2 * live.growth->error / rate, kLeastSlopeError, kMostSlopeError);
  return LeakOutlook{.live = now,
                     .room = *room,
                     .room_is_limit = limit.has_value(),
                     .seen = to_seconds(live.growth->length()),
                     .left = seconds_to(1, rate),
                     .least_left = seconds_to(kUsableHeap, rate * (1 + error)),
                     .most_left = seconds_to(1, rate * (1 - error))};
}

}  // namespace gcconv
