// The records that every reader produces and every command consumes.
// A value that the input did not give is an empty optional or an empty Name.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "model/records/diagnostics.h"
#include "model/records/kinds.h"
#include "model/records/name.h"
#include "model/records/stacks.h"
#include "model/records/terms.h"
#include "model/records/units.h"
#include "model/records/zone.h"

namespace gcconv {

// A moment on both of a run's clocks. Where `wall` is known, so is `elapsed`.
struct Stamp {
  std::optional<Nanos> elapsed;  // uptime where known, else since the first record
  std::optional<WallTime> wall;
  Zone zone;  // that the input wrote `wall` in. Only if it is known is `wall` in UTC

  Stamp shifted(Nanos by) const {
    Stamp moved;
    moved.set(*this, by);
    return moved;
  }
  // Quicker than assigning: copying a stamp whose parts were just written stalls the processor.
  void set(const Stamp& from, Nanos later_by = {}) {
    elapsed.reset();
    if (from.elapsed) elapsed = *from.elapsed + later_by;
    wall.reset();
    if (from.wall) wall = *from.wall + later_by;
    zone = from.zone;
  }
};

struct Occupancy {
  std::optional<Bytes> before;
  std::optional<Bytes> after;
  std::optional<Bytes> committed;  // after
};

// The sizes of the parts of the heap.
class Spaces {
 public:
  struct Entry {
    Space space;
    Occupancy sizes;
  };

  Occupancy& operator[](Space space) {
    Entry& entry = by_role_[static_cast<std::size_t>(space->role)];
    entry.space = space;
    roles_used_ |= 1U << static_cast<unsigned>(space->role);
    return entry.sizes;
  }
  const Occupancy& operator[](Space space) const {
    static constexpr Occupancy kUnknown;
    const Entry& entry = with_role(space->role);
    return entry.space == space ? entry.sizes : kUnknown;
  }
  // Makes every size unknown. Readers do this for each pause, and most use two or three roles.
  void clear() {
    for (; roles_used_ != 0; roles_used_ &= roles_used_ - 1)
      by_role_[std::countr_zero(roles_used_)].sizes = {};
  }
  const Entry& with_role(SpaceRole role) const { return by_role_[static_cast<std::size_t>(role)]; }
  const std::array<Entry, kSpaceRoles>& entries() const { return by_role_; }

 private:
  std::array<Entry, kSpaceRoles> by_role_;
  unsigned roles_used_ = 0;  // a bit for each
};

struct CpuTimes {
  Nanos user{};
  Nanos system{};
  Nanos real{};
};

// A part of a pause or of a concurrent cycle. In a list, a phase comes before its own parts.
struct Phase {
  Name name;
  Stamp start;  // unknown where the input gives only a duration
  Nanos duration{};
  int depth = 1;  // 1 for a direct part of its pause or cycle
  Generation generation = Generation::kUnknown;
};

// One stop-the-world interval for GC.
struct Pause {
  Stamp start;
  Nanos duration{};
  std::optional<GcId> gc_id;
  std::optional<CycleKind> kind;  // of the cycle that owns it
  Name name;
  Name cause;
  Failure failure = Failure::kNone;
  Occupancy heap;
  std::optional<CpuTimes> cpu;
  std::vector<Phase> phases;
  Position where;
};

// The figures of a cycle that only its runtime has.
class CycleFigures {
 public:
  // Each figure is set at most once.
  void set(CycleFigure figure, std::optional<Count> value) {
    if (!value) return;
    constexpr std::size_t kUsualCount = 16;
    entries_.reserve(kUsualCount);
    entries_.push_back({figure, *value});
  }
  std::optional<Count> operator[](CycleFigure figure) const {
    for (const Entry& entry : entries_) {
      if (entry.figure == figure) return entry.value;
    }
    return std::nullopt;
  }

 private:
  struct Entry {
    CycleFigure figure;
    Count value = 0;
  };
  std::vector<Entry> entries_;
};

// One collection.
struct Cycle {
  Stamp start;
  std::optional<Nanos> duration;
  std::optional<GcId> gc_id;
  Collector collector;  // as far as was known when the cycle ended
  CycleKind kind = CycleKind::kYoung;
  Name name;
  // G1: "Normal", "Concurrent Start", "Prepare Mixed" or "Mixed", whatever the JDK's own words.
  // Shenandoah: the point at which a degenerated cycle failed, such as "Mark".
  Name type;
  Name cause;
  CauseClass cause_class = CauseClass::kOther;
  bool complete = false;
  Failure failure = Failure::kNone;

  std::optional<Count> pauses;
  std::optional<Nanos> pause_time;
  std::optional<Nanos> longest_pause;
  std::optional<CpuTimes> cpu;       // summed over its pauses
  std::optional<Nanos> sampled_cpu;  // of its threads, where a profiler measured that instead

  // The marking cycles of G1 and CMS have no `after`: young collections run inside them, so the
  // heap at their end says nothing about what they freed.
  Occupancy heap;
  Spaces spaces;
  std::optional<Bytes> allocated;  // by the program, since the last cycle that has this value
  std::optional<Bytes> promoted;
  std::optional<Bytes> live;  // in the whole heap, where the collector states it

  CycleFigures figures;
  std::vector<Phase> phases;  // the concurrent ones; a pause carries its own
  Position where;
};

// What the collections of an interval add up to, from an input that does not list them one by one.
// A run has either these, or pauses and cycles.
struct Totals {
  Stamp start;
  std::optional<Nanos> duration;
  std::optional<Count> young_cycles;
  std::optional<Count> mixed_cycles;
  std::optional<Count> old_cycles;
  std::optional<Count> full_cycles;
  std::optional<Nanos> pause_time;
  Bound full_cycles_bound = Bound::kExact;
  Bound pause_time_bound = Bound::kExact;
  Occupancy heap;  // around the last collection; `committed` is at the end of the interval
  Position where;
};

// Any stop of all threads, for GC or not. A GC safepoint encloses its pauses.
struct Safepoint {
  Stamp start;
  Nanos duration{};  // the whole stop, time_to_safepoint included
  std::optional<Nanos> time_to_safepoint;
  Name name;
  Position where;
};

inline Name name_for(StallKind kind) {
  return kind == StallKind::kAllocation ? Name("Allocation Stall")
         : kind == StallKind::kPacing   ? Name("Allocation Pacing")
                                        : Name("Relocation Stall");
}

// One thread waiting for the collector.
struct Stall {
  Stamp start;
  Nanos duration{};
  StallKind kind = StallKind::kAllocation;
  std::string thread;
  Position where;
  std::optional<Nanos> spread;  // of pacing: the time from `start` in which its waits lie
};

// A value particular to one collector.
struct Sample {
  Stamp start;
  std::optional<GcId> gc_id;
  SampleKind kind;
  Name detail;
  double value = 0;  // finite, in the unit that ends the kind's name
};

// A row of a table of statistics that the collector prints from time to time.
struct Statistic {
  struct Window {
    double average = 0;
    double maximum = 0;
  };
  Stamp start;
  Count table = 0;  // from 1 within the run
  Name group;
  Name name;
  Name unit;
  std::array<Window, 4> windows;  // the last 10 s, 10 min and 10 h, and the whole run
};

struct Marker {
  Stamp start;
  Nanos duration{};
  MarkerKind kind = MarkerKind::kOutOfMemory;
  Position where;
  Name reason;  // a word of the runtime's profile, where its message tells
};

// Something that is missing from the input, at some time within `duration` of `start`. With an
// unknown start, it may be missing from any part of the run.
struct Loss {
  Stamp start;
  Nanos duration{};
  LossKind kind = LossKind::kData;
  std::optional<Count> count;  // of the collections, pauses or events
  Position where;

  // A loss between two moments, either of which may be unknown.
  static Loss between(const Stamp& from, const Stamp& to, LossKind kind, std::optional<Count> count,
                      const Position& where) {
    if (!from.elapsed || !to.elapsed) return {.kind = kind, .count = count, .where = where};
    return {from, std::max(*to.elapsed - *from.elapsed, Nanos{}), kind, count, where};
  }
};

// One of the runtime's GC settings. It holds for the whole run, so `start` is the run's.
struct Setting {
  Stamp start;
  Name name;
  std::string value;  // a number, "true", "false" or "unlimited"
  SettingOrigin origin = SettingOrigin::kUnknown;
  Position where;
};

// Something that the program allocated. Its texts live as long as `table`, which a sink may share.
struct Allocation {
  Stamp start;
  AllocationKind kind = AllocationKind::kSample;
  std::optional<Bytes> bytes;
  std::optional<Bytes> object_bytes;  // the size of the one object
  std::optional<Count> objects;       // of a census
  std::optional<Nanos> age;           // of a survivor
  Symbol type;
  Symbol thread;
  Stack stack;
  Stack path;  // from a GC root to a survivor
  const StackTable* table = nullptr;
};

// A measured window of a benchmark.
struct Iteration {
  struct Counter {
    Count source = 0;  // the profile source id
    Count value = 0;
  };
  Stamp start;                    // of a stop that had no start, the time of the stop
  std::optional<Nanos> duration;  // unknown when the start or the stop is missing
  bool started = true;
  IterationMode mode = IterationMode::kWorkload;
  Count operations = 0;
  std::optional<Bytes> allocated;
  std::vector<Counter> counters;
};

// A stretch of wall-clock time.
struct WallSpan {
  WallTime start;
  WallTime end;

  Nanos length() const { return end - start; }
};

}  // namespace gcconv
