// What rules keep of the records that they may later point at.
#pragma once

#include <optional>

#include "model/records/records.h"

namespace gcconv {

// Something that a finding can point at.
struct Event {
  Stamp start;
  std::optional<Nanos> duration;
  Position where;
};

template <typename Record>
Event event_of(const Record& record) {
  return {record.start, record.duration, record.where};
}

// How often something happened, the time that it cost, and the worst case of it.
template <typename Record>
struct Occurrences {
  Count count = 0;
  Total<Nanos> total;
  Nanos longest{};  // the cost of `worst`
  Record worst;

  void add(const Record& record, Nanos cost) {
    total.add(cost);
    if (count++ > 0 && cost <= longest) return;
    longest = cost;
    worst = record;
  }
};

template <typename Record>
Nanos total_of(const Occurrences<Record>& seen) {
  return seen.total.value_or_zero().value_or(kMaxElapsed);
}

// What a cycle costs the program.
inline Nanos pause_time_of(const Cycle& cycle) { return cycle.pause_time.value_or(Nanos{}); }

}  // namespace gcconv
