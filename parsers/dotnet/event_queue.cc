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

void EventQueue::release_until(Nanos limit, const std::function<void(Event&)>& take) {
  // Going over the same leftovers at every call would take quadratic time.
  if (events_.size() < 2 * left_behind_) return;
  if (!std::exchange(sorted_, true)) std::ranges::stable_sort(events_, {}, &Event::time);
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
