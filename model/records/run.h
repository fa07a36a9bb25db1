// One process lifetime: what an input says of it as a whole, apart from its records.
#pragma once

#include <algorithm>
#include <optional>

#include "model/records/records.h"

namespace gcconv {

// Which records the input would hold had the event happened. Only then does none mean zero.
struct Coverage {
  bool cycles = true;
  bool mixed_cycles = true;  // else they count as young ones
  bool pauses = false;
  bool safepoints = false;
  bool stalls = false;
  bool failures = false;
  bool mmu_violations = false;
  bool allocation = true;          // false where the cycles' figures may be far off
  bool allocation_to_end = false;  // also what was allocated after the last collection
  bool process = false;            // it was sampled, up to its end or that of the recording
};

// What a run is called in every row of output.
struct RunId {
  Name source;
  Count number = 0;  // from 1 within its source
};

// See model/records/profile.h.
struct RuntimeProfile;
extern const RuntimeProfile kUnknownRuntime;

// Where the edges of a time window fall inside stops.
struct Overhang {
  Nanos at_start{};  // the part inside the window of a stop that began earlier
  Nanos past_end{};  // the part of its last stop that lies past its end

  // The time inside the window, from the `total` of the stops that began in it.
  Nanos within(Nanos total) const {
    return std::clamp(total, past_end, kMaxElapsed) - past_end + at_start;
  }
};

// One process lifetime.
struct Run {
  RunId id;
  Format format;
  const RuntimeProfile* runtime = &kUnknownRuntime;  // never null, and set before the run is opened
  Name runtime_version;
  Collector collector;
  std::optional<Count> pid;
  Name process;
  Name entry_assembly;  // the program, where `process` may be only its host
  Name label;

  Stamp first;       // no record of the run starts before this...
  Stamp last;        // ...or ends after this
  Stamp first_line;  // of a log: later than `first` if that line ends a pause
  bool elapsed_is_uptime = false;

  // Of a time window.
  Overhang pause_overhang;
  Overhang safepoint_overhang;
  Nanos cut_from_start{};       // by the window, so `first` is this much later than the run's own
  std::optional<Nanos> around;  // the time of --around, on the clock of Stamp::elapsed

  std::optional<Bytes> heap_max;           // the configured limit
  std::optional<Bytes> heap_max_estimate;  // from ZGC's percentages, for a log without the limit
  std::optional<Nanos> pause_goal;
  std::optional<Bytes> allocated_after_last_cycle;
  Bound allocation_bound = Bound::kExact;  // by the way in which it was measured
  // Where samples show allocation to the end: how much can have come after the last one.
  std::optional<Bytes> allocation_resolution;
  // Of a run that was watched for longer than its log tells: the time before the first collection
  // and after the last, if what was allocated in it is unknown.
  std::optional<Nanos> time_without_allocation;
  std::optional<Bytes> peak_working_set;
  std::optional<Bytes> peak_virtual;

  Coverage covers;
  Count unrecognized_lines = 0;
  Count dropped_messages = 0;
  bool replayed = false;  // from saved records, which hold the derived samples too

  Name program() const { return entry_assembly.empty() ? process : entry_assembly; }
};

// Whether threads that allocate may have been slowed down with no record of it.
inline bool hides_pacing(const Run& run) {
  return run.collector->paces_allocation && !run.covers.stalls;
}

// What every reader knows of a run before its first record. Analyses are set up from this alone,
// and get the whole Run when it ends, so that an input and its saved records give the same answers.
struct RunStart {
  RunStart() = default;
  // Implicit, as a run can stand wherever its start does.
  RunStart(const Run& run) : runtime(run.runtime), format(run.format) {}

  const RuntimeProfile* runtime = &kUnknownRuntime;
  Format format;
};

}  // namespace gcconv
