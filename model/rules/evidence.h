// What the rules need from a run's records, beyond its summary.
#pragma once

#include <optional>

#include "model/analysis/summary.h"

namespace gcconv {

// Something that a finding can point at.
struct Event {
  Stamp start;
  std::optional<Nanos> duration;
  Position where;
};

// How often something happened, and the worst case of it.
template <typename Record>
struct Occurrences {
  Count count = 0;
  Total<Nanos> total;
  Nanos severity{};  // of `worst`
  Record worst;

  void add(const Record& record, Nanos measure) {
    total.add(measure);
    if (count++ > 0 && measure <= severity) return;
    severity = measure;
    worst = record;
  }
};

// The collection that left the largest share of a space in use.
struct Fullest {
  Bytes used = 0;
  Bytes committed = 0;
  Bytes heap_committed = 0;
  Event event;

  double share() const {
    return committed > 0 ? static_cast<double>(used) / static_cast<double>(committed) : 0;
  }
};

struct Evidence {
  Summary summary;

  Occurrences<Pause> pauses;
  Occurrences<Pause> starved;
  Occurrences<Pause> system_heavy;
  Count pauses_with_cpu = 0;
  Occurrences<Safepoint> slow_to_reach;
  Occurrences<Safepoint> slow_to_suspend;  // .NET's stricter test
  Occurrences<Safepoint> not_for_gc;
  Occurrences<Stall> stalls;

  // Cycles, measured by their pause time.
  Occurrences<Cycle> evacuation_failures;
  Occurrences<Cycle> pinned_regions;
  Occurrences<Cycle> promotion_failures;
  Occurrences<Cycle> concurrent_mode_failures;
  Occurrences<Cycle> degenerated;
  Count full_after_failure = 0;
  Occurrences<Cycle> unexplained_full;  // neither asked for, nor after a failure
  Occurrences<Cycle> explicit_gc;
  Occurrences<Cycle> diagnostic_gc;
  Occurrences<Cycle> humongous;
  Occurrences<Cycle> gc_locker;
  Occurrences<Cycle> late_metaspace;
  Occurrences<Cycle> large_object_gen2;
  Occurrences<Cycle> pinned_gen0;
  Count cycles_with_cause = 0;

  Fullest fullest_heap;  // after a full collection
  Fullest fullest_old;
  Count tight_full_collections = 0;  // after which the heap did not grow
  Fullest most_live;                 // as ZGC states it
  Fullest most_humongous;
  Minima metaspace;  // after collections that unload classes, past the first minute
  Event last_metaspace;
  std::optional<Event> out_of_memory;
};

class EvidenceCollector : public RunSink {
 public:
  static constexpr Wants kWants{
      .phases = false, .spaces = true, .metrics = true, .all_samples = false};

  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_safepoint(const Safepoint& safepoint) override;
  void on_stall(const Stall& stall) override;
  void on_sample(const Sample& sample) override { summarizer_.on_sample(sample); }
  void on_statistic(const Statistic& statistic) override { summarizer_.on_statistic(statistic); }
  void on_marker(const Marker& marker) override;
  void finish(const Run& run) override;

  Evidence& result() { return evidence_; }

 private:
  void add_cause(const Cycle& cycle, Nanos paused);
  void add_failure(const Cycle& cycle, Nanos paused);
  void add_sizes(const Cycle& cycle);
  void add_dotnet(const Cycle& cycle, Nanos paused);

  Summarizer summarizer_;
  Evidence evidence_;
  bool last_cycle_failed_ = false;
  std::optional<Pause> pause_in_safepoint_;
};

// Whether a pause took far longer than the CPU time that its threads got.
bool is_starved(const CpuTimes& cpu);

}  // namespace gcconv
