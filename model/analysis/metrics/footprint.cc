#include "model/analysis/metrics/footprint.h"

#include <algorithm>
#include <span>

namespace gcconv {
namespace {

// A log rounds its times to milliseconds, and stamps a line a little after its event.
constexpr Nanos kTolerance = std::chrono::milliseconds(3);

std::span<const Nanos> between(const std::vector<Nanos>& sorted, Nanos from, Nanos to) {
  return {std::lower_bound(sorted.begin(), sorted.end(), from),
          std::upper_bound(sorted.begin(), sorted.end(), to)};
}

}  // namespace

Footprint::Footprint(const Run& run, const PauseLog& pauses)
    : pauses_(pauses),
      format_(run.format),
      collector_(run.collector),
      pid_(run.pid),
      first_(run.first.elapsed),
      last_(run.last.elapsed),
      clock_is_uptime_(run.elapsed_is_uptime) {
  if (run.first.wall && first_) origin_ = *run.first.wall - *first_;
}

const std::vector<Nanos>& Footprint::pause_starts() {
  if (pause_starts_.empty()) {
    for (const PauseLog::Entry& pause : pauses_.entries()) pause_starts_.push_back(pause.start);
    std::sort(pause_starts_.begin(), pause_starts_.end());
  }
  return pause_starts_;
}

std::optional<Nanos> Footprint::shift_from(const Footprint& other) const {
  if (origin_ && other.origin_) return *other.origin_ - *origin_;
  return clock_is_uptime_ && other.clock_is_uptime_ ? std::optional(Nanos{}) : std::nullopt;
}

bool Footprint::matches(Footprint& other) {
  const bool differs =
      (pid_ && other.pid_ && pid_ != other.pid_) ||
      (collector_.known() && other.collector_.known() && collector_ != other.collector_);
  const std::optional<Nanos> shift = shift_from(other);
  if (differs || !shift || !first_ || !last_ || !other.first_ || !other.last_) return false;
  const Nanos from = std::max(*first_, *other.first_ + *shift) - kTolerance;
  const Nanos to = std::min(*last_, *other.last_ + *shift) + kTolerance;
  if (from >= to) return false;

  const std::span<const Nanos> own = between(pause_starts(), from, to);
  const std::span<const Nanos> others = between(other.pause_starts(), from - *shift, to - *shift);
  if (own.empty() || others.empty()) {
    // With no pauses to go by, they must have started at one moment.
    return origin_ && other.origin_ && clock_is_uptime_ && other.clock_is_uptime_ &&
           std::chrono::abs(*shift) <= kTolerance;
  }
  // One may split a pause that the other has whole, so the shorter list is sought in the longer.
  const bool own_is_shorter = own.size() < others.size();
  const std::span<const Nanos> sought = own_is_shorter ? own : others;
  const std::vector<Nanos>& among = own_is_shorter ? other.pause_starts() : pause_starts();
  const Nanos to_among = own_is_shorter ? -*shift : *shift;
  const auto found = std::ranges::count_if(sought, [&](Nanos start) {
    return !between(among, start + to_among - kTolerance, start + to_among + kTolerance).empty();
  });
  const std::ptrdiff_t most = std::max(std::ssize(own), std::ssize(others));
  if (found * 5 < std::ssize(sought) * 4 || found * 2 < most) return false;
  // All runs start at an uptime of zero, where few or crowded pauses coincide by chance.
  const Nanos spacing = (to - from) / most;
  return (origin_ && other.origin_) || (found >= 4 && spacing >= 8 * kTolerance) ||
         (found >= 20 && spacing >= 3 * kTolerance);
}

}  // namespace gcconv
