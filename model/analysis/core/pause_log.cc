#include "model/analysis/core/pause_log.h"

#include <algorithm>
#include <utility>

namespace gcconv {

std::optional<Nanos> Tally::mean() const {
  const std::optional<Nanos> sum = total.value();
  if (!sum) return std::nullopt;
  return *sum / count + Nanos(*sum % count * 2 >= Nanos(count) ? 1 : 0);
}

void PauseLog::add(const Stamp& start, Nanos duration) {
  // Logs stamp lines to the millisecond, so neighbours can seem to overlap a little.
  constexpr Nanos kLargestOverlap = std::chrono::seconds(10);
  timed_ = timed_ && start.elapsed && *start.elapsed + kLargestOverlap >= end_;
  const Nanos begin = timed_ ? std::max(*start.elapsed, end_) : Nanos{};
  end_ = begin + duration;
  entries_.push_back({begin, duration});
}

void PauseLog::absorb(PauseLog& other) {
  timed_ = false;
  for (; !other.entries_.empty(); other.entries_.pop_front()) {
    entries_.push_back(other.entries_.front());
  }
}

// Sliding any window until it starts where a pause does loses no pause time, so only those are
// tried.
std::optional<PauseLog::Window> PauseLog::busiest(Nanos length) {
  if (!timed_) return std::nullopt;
  if (std::exchange(reordered_, false)) {
    std::ranges::sort(entries_, {},
                      [](const Entry& entry) { return std::pair(entry.start, entry.duration); });
  }
  Window busiest;
  Nanos inside{};  // the pauses from `first` to `next`, which end within the window
  auto next = entries_.begin();
  const auto stop = entries_.end();
  // Once `next` is at the end, each later window holds only a part of this one's pauses.
  for (auto first = entries_.begin(); first != stop && next != stop; ++first) {
    const Nanos end = first->start + length;
    for (; next != stop && next->start + next->duration <= end; ++next) inside += next->duration;
    const Nanos straddling = next == stop ? Nanos{} : std::max(end - next->start, Nanos{});
    if (inside + straddling > busiest.paused) busiest = {first->start, inside + straddling};
    if (busiest.paused == length) break;
    inside -= first->duration;
  }
  return busiest;
}

std::optional<PauseLog::Window> PauseLog::busiest(Nanos length, Nanos start, Overhang overhang) {
  if (overhang.at_start == Nanos{} && overhang.past_end == Nanos{}) return busiest(length);
  if (!timed_) return std::nullopt;
  PauseLog clipped;
  clipped.add({.elapsed = start}, overhang.at_start);
  for (const Entry& entry : entries_) clipped.add({.elapsed = entry.start}, entry.duration);
  clipped.entries_.back().duration -= std::min(overhang.past_end, clipped.entries_.back().duration);
  return clipped.busiest(length);
}

// The entries are sorted by length. If all missing pauses were long, the percentile has its rank
// among all, and if all were short, it is that many places lower. Where the pauses at both places
// are much alike, what was seen is a fair estimate.
Figure PauseLog::percentile_despite(Count missing, Count per_mille) const {
  constexpr double kMuchAlike = 0.1;
  const Count seen = std::ssize(entries_);
  const auto at = [&](Count rank) {
    if (rank < 1 || rank > seen) return std::optional<Nanos>();
    return std::optional(entries_[static_cast<std::size_t>(rank - 1)].duration);
  };
  const Nanos as_seen = *at(nearest_rank(seen, per_mille));
  const Count rank = nearest_rank(seen + missing, per_mille);
  const std::optional<Nanos> least = at(rank - missing);
  const std::optional<Nanos> most = at(rank);
  const auto is_near = [&](std::optional<Nanos> end) {
    return end && std::chrono::abs(*end - as_seen) <= as_seen * kMuchAlike;
  };
  if (is_near(least) && is_near(most)) return {value_of(as_seen), Bound::kEstimate};
  if (is_near(least)) return {value_of(least), Bound::kAtLeast};
  // Short of that, an upper bound is what lets a gate pass.
  return most ? Figure(value_of(most), Bound::kAtMost) : Figure(value_of(least), Bound::kAtLeast);
}

Percentiles PauseLog::percentiles(Count missing) {
  reordered_ = true;
  if (entries_.empty()) return {};
  if (missing > 0) std::ranges::sort(entries_, {}, &Entry::duration);
  auto from = entries_.begin();
  const auto per_mille = [&](Count share) {
    if (missing > 0) return percentile_despite(missing, share);
    const auto at = at_nearest_rank(entries_, share);
    std::ranges::nth_element(from, at, entries_.end(), {}, &Entry::duration);
    from = at;
    return Figure(value_of(at->duration));
  };
  return {per_mille(500), per_mille(900), per_mille(990), per_mille(999)};
}

}  // namespace gcconv
