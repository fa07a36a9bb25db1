#include "model/analysis/liveset/filled_heap.h"

#include <algorithm>

#include "model/analysis/liveset/stretch.h"

namespace gcconv {
namespace {

constexpr double kNoRoomLeftPct = 95;  // live, of the limit
// A program that dies with less of its heap live asked for too much at once.
constexpr double kLeastLiveAtDeathPct = 50;
// Shares of the run. An error after the first ended it, and a rise that went on past the second
// led up to that.
constexpr double kNearEnd = 0.9;
constexpr double kLastThird = 2.0 / 3;

// Of the live set at the end: the rise starts under the first, and is over at the second.
constexpr double kRiseFromPct = 85;
constexpr double kAtTopPct = 97;
// Of the time until then. What was added before is what the program needs to start.
constexpr double kWhileStarting = 0.2;
// The rise is under way once this share of it is done.
constexpr double kUnderWay = 0.1;
constexpr Nanos kShortestFilling = std::chrono::seconds(5);

bool is_heap_full(Bytes live, const HeapHistory& history, const Run& run) {
  return history.pressure == Pressure::kChoked ||
         (run.heap_max && percent_of(live, *run.heap_max) >= kNoRoomLeftPct);
}

}  // namespace

std::optional<Floor> fullest_at_end(const HeapHistory& history, RunSpan span) {
  const std::vector<Floor> floors = history.true_floors();
  if (floors.empty()) return std::nullopt;
  const auto from = std::ranges::lower_bound(
      floors, std::min(span.last_moments(), floors.back().time), {}, &Floor::time);
  // What a concurrent cycle leaves is no match for an exact floor, however high it is.
  return *std::ranges::max_element(from, floors.end(), {}, [&](const Floor& floor) {
    return std::pair(!floor.holds_garbage(), history.live_at(floor));
  });
}

std::vector<Floor> rise_to_limit(Bytes live, const HeapHistory& history, const Run& run,
                                 RunSpan span) {
  const std::vector<Floor> floors = history.true_floors();
  const auto top = std::ranges::find_if(floors, [&](const Floor& floor) {
    return percent_of(history.live_at(floor), live) >= kAtTopPct;
  });
  if (top == floors.end()) return {};
  const bool died_of_it = history.ran_out_at >= span.at(kNearEnd) &&
                          top->time >= span.at(kLastThird) &&
                          percent_of(live, run.heap_max.value_or(live)) >= kLeastLiveAtDeathPct;
  if (!died_of_it && !is_heap_full(live, history, run)) return {};

  // What any collection left is a bound, so the live set has grown by at least the difference.
  std::vector<Floor> rise = history.ceilings();
  const Nanos started = RunSpan{span.start, top->time - span.start}.at(kWhileStarting);
  std::erase_if(rise,
                [&](const Floor& one) { return one.time < started || one.time >= top->time; });
  if (rise.empty()) return {};
  const Bytes lowest = lowest_of(sizes_of(rise));
  const auto under_way =
      lowest +
      static_cast<Bytes>(kUnderWay * static_cast<double>(std::max<Bytes>(live - lowest, 0)));
  const auto first = std::find_if(rise.rbegin(), rise.rend(),
                                  [&](const Floor& one) { return one.bytes <= under_way; });
  if (percent_of(lowest, live) > kRiseFromPct || top->time - first->time < kShortestFilling)
    return {};

  std::vector<Floor> shown{*first};
  std::copy_if(floors.begin(), std::next(top), std::back_inserter(shown),
               [&](const Floor& one) { return one.time > first->time; });
  return shown;
}

}  // namespace gcconv
