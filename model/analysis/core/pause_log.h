// Every pause of a run, at 16 bytes each, for the figures that need them all.
#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "model/records/records.h"
#include "model/records/run.h"
#include "model/records/value.h"

namespace gcconv {

// How many spans there were, their sum and the longest.
struct Tally {
  Count count = 0;
  Total<Nanos> total;
  Nanos longest{};

  void add(Nanos span) {
    ++count;
    total.add(span);
    longest = std::max(longest, span);
  }
  void add(const Tally& other) {
    count += other.count;
    total.add(other.total);
    longest = std::max(longest, other.longest);
  }
  std::optional<Nanos> mean() const;
};

// From 1, among `count` values in rising order.
constexpr Count nearest_rank(Count count, Count per_mille) {
  return count / 1000 * per_mille + (count % 1000 * per_mille + 999) / 1000;
}
// Where that percentile is once `values` are in order. There must be one.
auto at_nearest_rank(auto& values, Count per_mille) {
  return values.begin() +
         static_cast<std::ptrdiff_t>(nearest_rank(std::ssize(values), per_mille) - 1);
}

struct Percentiles {
  Figure p50;
  Figure p90;
  Figure p99;
  Figure p999;
};

class PauseLog {
 public:
  struct Entry {
    Nanos start;
    Nanos duration;
  };
  struct Window {
    Nanos start{};
    Nanos paused{};
  };

  // In time order.
  void add(const Stamp& start, Nanos duration);
  // Takes over the pauses of another run. The times of the result mean nothing.
  void absorb(PauseLog& other);

  const std::deque<Entry>& entries() const { return entries_; }

  // The stretch of this length with the most pause time in it, found in linear time. Empty if a
  // pause had no time, or time ran backwards.
  std::optional<Window> busiest(Nanos length);

  // The same in a time window from `start`, whose edges fall inside pauses (see Run).
  std::optional<Window> busiest(Nanos length, Nanos start, Overhang overhang);

  // By nearest rank, when up to `missing` more pauses of any length are not in the log. Call it
  // after the last add(), as it reorders the entries.
  Percentiles percentiles(Count missing = 0);

 private:
  Figure percentile_despite(Count missing, Count per_mille) const;

  std::deque<Entry> entries_;
  Nanos end_ = Nanos::min();  // of the latest pause
  bool timed_ = true;
  bool reordered_ = false;
};

}  // namespace gcconv
