#include "parsers/requests/stamp_side.h"

namespace gcconv::requests {
namespace {

// How the time changes from each line to the next.
struct Steps {
  Count forwards = 0;
  Count back_to_slower = 0;  // to a request that took longer than the one before
  Count back_to_quicker = 0;
  Count far_back = 0;  // further than any duration explains
  // How many requests would overlap the next, if the times are starts or if they are ends.
  Count overlaps_as_starts = 0;
  Count overlaps_as_ends = 0;
};

Steps count_steps(std::span<const Request> logged, Nanos resolution) {
  // A stop between taking the time and writing the line puts it this much out of order.
  constexpr Nanos kLateLine = std::chrono::seconds(2);
  Steps steps;
  for (std::size_t i = 1; i < logged.size(); ++i) {
    const Request& before = logged[i - 1];
    const Request& line = logged[i];
    const Nanos step = line.end - before.end;
    if (step > Nanos{}) ++steps.forwards;
    if (step < -(line.duration + resolution + kLateLine)) {
      ++steps.far_back;
    } else if (step < Nanos{}) {
      ++(line.duration > before.duration ? steps.back_to_slower : steps.back_to_quicker);
    }
    if (step + 2 * resolution < before.duration) ++steps.overlaps_as_starts;
    if (step + 2 * resolution < line.duration) ++steps.overlaps_as_ends;
  }
  return steps;
}

}  // namespace

// A line is written as its request ends. So if the times are starts, they step back, and only ever
// to a slower request. Threads that race to write step back to quick and slow ones alike.
SideShown side_shown_by_order(std::span<const Request> logged, Nanos resolution) {
  constexpr Count kFewToIgnore = 4;
  const Steps steps = count_steps(logged, resolution);
  if (steps.far_back > kFewToIgnore + steps.forwards / 50 ||
      steps.back_to_slower + steps.back_to_quicker > kFewToIgnore + 3 * steps.forwards)
    return SideShown::kReordered;
  if (steps.back_to_slower > kFewToIgnore + 4 * steps.back_to_quicker) return SideShown::kStart;
  // One thread sends a request only once the last has ended.
  if (steps.overlaps_as_starts == 0 && steps.overlaps_as_ends > kFewToIgnore)
    return SideShown::kStart;
  return SideShown::kNothing;
}

}  // namespace gcconv::requests
