#include "parsers/dotnet/event_queue.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/records/diagnostics.h"

namespace gcconv::dotnet {

void EventQueue::push(Event&& event) {
  if (events_.size() == kMaxEvents) {
    throw InputError(fmt::format(
        "more than the limit of {} events wait to be put in time order, so the rest was not read; "
        "record a shorter trace, or one without CPU samples",
        kMaxEvents));
  }
  if (!events_.empty() && event.time < events_.back().time) sorted_ = false;
  events_.push_back(std::move(event));
}

// Sorts small keys, then moves each event once, along the cycles of the permutation.
void EventQueue::sort() {
  if (std::exchange(sorted_, true)) return;
  std::vector<std::pair<Nanos::rep, std::size_t>> keys;
  keys.reserve(events_.size());
  for (const Event& event : events_) keys.emplace_back(event.time.count(), keys.size());
  std::ranges::sort(keys);

  for (std::size_t first = 0; first < keys.size(); ++first) {
    if (keys[first].second == first) continue;
    Event displaced = std::move(events_[first]);
    std::size_t to = first;
    while (keys[to].second != first) {
      const std::size_t from = std::exchange(keys[to].second, to);
      events_[to] = std::move(events_[from]);
      to = from;
    }
    keys[to].second = to;
    events_[to] = std::move(displaced);
  }
}

void EventQueue::release_until(Nanos limit, const std::function<void(Event&)>& take) {
  // Going over the same leftovers at every call would take quadratic time.
  if (events_.size() < 2 * left_behind_) return;
  sort();
  const auto end = std::ranges::upper_bound(events_, limit, {}, &Event::time);
  try {
    for (auto event = events_.begin(); event != end; ++event) take(*event);
  } catch (const InputError&) {
    events_.clear();  // so that none is handed over twice
    throw;
  }
  events_.erase(events_.begin(), end);
  left_behind_ = events_.size();
}

void EventQueue::release_all(const std::function<void(Event&)>& take) {
  left_behind_ = 0;
  release_until(Nanos::max(), take);
}

}  // namespace gcconv::dotnet
