// The counters that a JVM keeps of its collections, as jstat prints them and its hsperfdata file
// holds them.
#pragma once

#include <optional>

#include "model/records/records.h"

namespace gcconv::fragments {

// Which of the two collectors that need a CGC column a JVM may have, if its own is unknown.
struct Suspects {
  bool g1 = true;
  bool cms = true;

  void narrow_to(Suspects others) {
    g1 &= others.g1;
    cms &= others.cms;
  }
};

// Counts and times are since the JVM started. The comments have jstat's columns; what is "-" or has
// no column is unknown.
struct JvmCounters {
  std::optional<Nanos> uptime;      // Timestamp
  std::optional<Count> young;       // YGC
  std::optional<Count> full;        // FGC
  std::optional<Count> concurrent;  // CGC, the pauses of concurrent cycles
  std::optional<Nanos> gc_time;     // GCT
  std::optional<Bytes> committed;   // S0C + S1C + EC + OC
  // jstat does not name the collector, but blank cells and causes can give it away.
  Collector collector;
  Suspects suspects;
  bool has_no_concurrent_cycles = false;  // CGC is "-", as under Serial and Parallel
};

inline constexpr JvmCounters kCountersAtJvmStart{
    .young = 0, .full = 0, .concurrent = 0, .gc_time = Nanos{}};

// With no time or place. The counters mean what their titles say only under some collectors.
Totals totals_between(const JvmCounters& from, const JvmCounters& to, Collector collector);

}  // namespace gcconv::fragments
