// The records that every reader produces and every command consumes.
// A value that the input did not give is an empty optional or an empty Name.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/records/diagnostics.h"
#include "model/records/enums.h"
#include "model/records/name.h"
#include "model/records/sample_kinds.h"
#include "model/records/units.h"

namespace gcconv {

// A moment on both of a run's clocks. Where `wall` is known, so is `elapsed`.
struct Stamp {
  std::optional<Nanos> elapsed;  // uptime where known, else since the first record
  std::optional<WallTime> wall;
  std::chrono::minutes zone{};  // the offset from UTC that the input wrote `wall` in

  Stamp shifted(Nanos by) const {
    Stamp moved{.zone = zone};
    if (elapsed) moved.elapsed = *elapsed + by;
    if (wall) moved.wall = *wall + by;
    return moved;
  }
};

struct Occupancy {
  std::optional<Bytes> before;
  std::optional<Bytes> after;
  std::optional<Bytes> committed;  // after
};

class Spaces {
 public:
  Occupancy& operator[](Space space) { return spaces_[static_cast<std::size_t>(space)]; }
  const Occupancy& operator[](Space space) const {
    return spaces_[static_cast<std::size_t>(space)];
  }

 private:
  std::array<Occupancy, kWords<Space>.size()> spaces_;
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

struct DotnetDetails {
  int generation = 0;
  bool background = false;  // as announced, even if it then ran blocking
  std::optional<Count> pinned_objects;
  std::optional<Count> memory_load_pct;   // of the machine or container, as the GC saw it
  std::optional<Bytes> gen0_free_after;   // free space inside gen0
  std::optional<Bytes> gen2_free_before;  // free space inside gen2
  std::optional<Nanos> sampled_cpu;       // from the kernel's CPU samples
};

// One collection.
struct Cycle {
  Stamp start;
  std::optional<Nanos> duration;
  std::optional<GcId> gc_id;
  Collector collector = Collector::kUnknown;  // as far as was known when the cycle ended
  CycleKind kind = CycleKind::kYoung;
  Name name;
  // G1: "Normal", "Concurrent Start", "Prepare Mixed" or "Mixed", whatever the JDK's own words.
  // Shenandoah: the point at which a degenerated cycle failed, such as "Mark".
  Name type;
  Name cause;
  bool complete = false;
  Failure failure = Failure::kNone;

  std::optional<Count> pauses;
  std::optional<Nanos> pause_time;
  std::optional<Nanos> longest_pause;
  std::optional<CpuTimes> cpu;  // summed over its pauses

  // The marking cycles of G1 and CMS have no `after`: young collections run inside them, so the
  // heap at their end says nothing about what they freed.
  Occupancy heap;
  Spaces spaces;
  std::optional<Bytes> allocated;  // by the program, since the last cycle that has this value
  std::optional<Bytes> promoted;
  std::optional<Bytes> live;  // in the whole heap, where the collector states it

  std::optional<DotnetDetails> dotnet;
  std::vector<Phase> phases;  // the concurrent ones; a pause carries its own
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
  return kind == StallKind::kAllocation ? Name("Allocation Stall") : Name("Relocation Stall");
}

// One thread waiting for the collector.
struct Stall {
  Stamp start;
  Nanos duration{};
  StallKind kind = StallKind::kAllocation;
  std::string thread;
  Position where;
};

// A value particular to one collector.
struct Sample {
  Stamp start;
  std::optional<GcId> gc_id;
  SampleKind kind;
  Name detail;
  double value = 0;  // finite, in the unit that ends the kind's name
};

// A row of ZGC's statistics table.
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
  MarkerKind kind = MarkerKind::kGap;
  Position where;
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

// Which records the input would hold had the event happened. Only then does none mean zero.
struct Coverage {
  bool cycles = true;
  bool pauses = false;
  bool safepoints = false;
  bool stalls = false;
  bool failures = false;
  bool mmu_violations = false;
};

// What a run is called in every row of output.
struct RunId {
  Name source;
  Count number = 0;  // from 1 within its source
};

// One process lifetime.
struct Run {
  RunId id;
  Format format = Format::kUnified;
  Runtime runtime = Runtime::kHotspot;
  Name runtime_version;
  Collector collector = Collector::kUnknown;
  std::optional<Count> pid;
  Name process;
  Name label;

  Stamp first;       // no record of the run starts before this...
  Stamp last;        // ...or ends after this
  Stamp first_line;  // of a log: later than `first` if that line ends a pause
  bool elapsed_is_uptime = false;

  // Of a time window: the part inside it of a pause that began earlier, and the part past its end
  // of its last pause.
  Nanos paused_at_start{};
  Nanos paused_past_end{};

  std::optional<Bytes> heap_max;           // the configured limit
  std::optional<Bytes> heap_max_estimate;  // from ZGC's percentages, for a log without the limit
  std::optional<Nanos> pause_goal;
  std::optional<Bytes> allocated_after_last_cycle;
  std::optional<Bytes> peak_working_set;
  std::optional<Bytes> peak_virtual;

  Coverage covers;
  Count unrecognized_lines = 0;
  Count dropped_messages = 0;
  bool replayed = false;  // from saved records, which hold the derived samples too
};

}  // namespace gcconv
