// What is kept of the records that a finding may later point at.
#pragma once

#include <algorithm>
#include <optional>

#include "model/analysis/core/threshold.h"
#include "model/records/records.h"

namespace gcconv {

// Something that a finding can point at.
struct Occasion {
  Stamp start;
  std::optional<Nanos> duration;
  Position where;
};

template <typename Record>
Occasion occasion_of(const Record& record) {
  return {record.start, record.duration, record.where};
}

// From the first time that something happened to the last, on the clock of Stamp::elapsed.
struct Period {
  Nanos first;
  Nanos last;
};

inline constexpr Threshold kGraveStop{"stop_max_ms", Past::kFrom, 1000,
                                      "A stop this long is grave: requests time out"};

// How often something happened, the time that it cost, and the worst case of it.
template <typename Record>
struct Occurrences {
  Count count = 0;
  Total<Nanos> total;
  Total<Nanos> in_grave_stops;
  Nanos longest{};  // the cost of `worst`
  Record worst;
  std::optional<Period> period;

  void add(const Record& record, Nanos cost) {
    total.add(cost);
    if (kGraveStop.passed_by(cost)) in_grave_stops.add(cost);
    if (record.start.elapsed) widen({*record.start.elapsed, *record.start.elapsed});
    if (count++ > 0 && cost <= longest) return;
    longest = cost;
    worst = record;
  }

  void add(const Occurrences& other) {
    total.add(other.total);
    in_grave_stops.add(other.in_grave_stops);
    if (other.period) widen(*other.period);
    if (count == 0 || other.longest > longest) {
      longest = other.longest;
      worst = other.worst;
    }
    count += other.count;
  }

 private:
  void widen(Period more) {
    period = period ? Period{std::min(period->first, more.first), std::max(period->last, more.last)}
                    : more;
  }
};

// A sum too large to hold is as bad as can be.
inline Nanos total_of(const Total<Nanos>& total) {
  return total.value_or_zero().value_or(kMaxElapsed);
}

template <typename Record>
Nanos total_of(const Occurrences<Record>& seen) {
  return total_of(seen.total);
}

// What a cycle costs the program.
inline Nanos pause_time_of(const Cycle& cycle) { return cycle.pause_time.value_or(Nanos{}); }

}  // namespace gcconv
