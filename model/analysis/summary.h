// What is added up over a run's records. The metrics are read off it.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "model/analysis/live_set.h"
#include "model/analysis/pause_log.h"
#include "model/analysis/time_series.h"
#include "model/records/sink.h"

namespace gcconv {

inline constexpr std::array<Nanos, 5> kMmuWindows{
    std::chrono::milliseconds(10), std::chrono::milliseconds(100), std::chrono::seconds(1),
    std::chrono::seconds(10), std::chrono::seconds(60)};

// Figures by name, in the order the names came. Names past a limit share one entry.
template <typename Figures>
class ByName {
 public:
  static constexpr std::size_t kMaxNames = 64;
  struct Entry {
    Name name;
    Figures figures{};
  };

  Figures& operator[](Name name) {
    for (Entry& entry : entries_) {
      if (entry.name == name) return entry.figures;
    }
    if (entries_.size() <= kMaxNames) {
      entries_.push_back({entries_.size() < kMaxNames ? name : Name("(others)")});
    }
    return entries_.back().figures;
  }
  Figures of(Name name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    return found == entries_.end() ? Figures{} : found->figures;
  }
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

struct CycleGroup {
  Count cycles = 0;  // completed
  Tally pauses;
};

struct Summary {
  Run run;
  std::optional<Nanos> duration;  // less the gaps

  std::array<CycleGroup, kWords<CycleKind>.size()> by_kind;
  ByName<CycleGroup> by_cause;
  std::optional<GcId> first_gc_id;
  Count cycles = 0;
  Count cycles_unfinished = 0;
  Count evacuation_failures = 0;

  Tally pauses;
  PauseLog pause_log;
  Percentiles percentiles;
  std::array<std::optional<PauseLog::Window>, kMmuWindows.size()>
      busiest;         // for windows that fit the run
  Tally cycle_pauses;  // the pause time of each completed cycle
  // From the cycles' own figures, for an input that has those but no pauses.
  Total<Nanos> stated_pause_total;
  std::optional<Nanos> stated_pause_max;

  Tally allocation_stalls;
  Tally safepoints;
  std::optional<Nanos> time_to_safepoint_max;

  std::optional<Bytes> heap_before_max;
  std::optional<Bytes> heap_after_max;
  std::optional<Bytes> heap_after_last;
  std::optional<Bytes> heap_committed_max;
  Maxima heap_after;
  std::optional<LiveTrend> live;

  Total<Bytes> allocated;
  Total<Bytes> promoted;
  Total<Nanos> gc_cpu;

  struct DotnetGeneration {
    Count blocking = 0;
    Count background = 0;
    Tally pause_time;
  };
  std::array<DotnetGeneration, 3> generations;

  std::array<std::optional<double>, std::size(kSampleInfos)> folded;
  ByName<Count> g1_young_types;
  Count g1_mmu_violations = 0;
  Count zgc_warmup_cycles = 0;
  Count zgc_statistics_tables = 0;
  std::vector<Statistic> zgc_statistics;  // the last table, as each holds all before it
  ByName<Count> shenandoah_triggers;
  ByName<Count> shenandoah_degenerated;  // by the point of failure
  ByName<Count> shenandoah_full;
  // Of the last completed concurrent cycle over the old generation or the whole heap.
  std::optional<Nanos> last_old_start;
  std::optional<Nanos> last_old_end;

  const CycleGroup& of(CycleKind kind) const { return by_kind[static_cast<std::size_t>(kind)]; }
  std::optional<Nanos> pause_total() const;
  std::optional<Nanos> pause_max() const;
  // The total, less and plus what straddles the edges of a time window.
  std::optional<Nanos> paused_within() const;
};

class Summarizer : public RunSink {
 public:
  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_safepoint(const Safepoint& safepoint) override;
  void on_stall(const Stall& stall) override;
  void on_sample(const Sample& sample) override;
  void on_statistic(const Statistic& statistic) override;
  void on_marker(const Marker& marker) override;
  void finish(const Run& run) override;

  Summary& result() { return summary_; }

 private:
  void add_heap(const Cycle& cycle);

  Summary summary_;
  LiveSet live_;
  Total<Nanos> gaps_;
};

// Pools runs into one summary with the duration, the cycles and the pauses of all together.
class Pool {
 public:
  // Whether the pooled summary tells this metric.
  static bool pools(std::string_view metric) {
    return metric.starts_with("pause") || metric.starts_with("cycles") || metric == "duration_s" ||
           metric == "throughput_pct";
  }

  void add(Summary& run);
  Summary& finish();

  // Pause figures come from the other runs only.
  Count runs_without_pauses() const { return runs_without_pauses_; }
  // Over the runs that tell both their pauses and their duration.
  std::optional<double> throughput_pct() const;

 private:
  Summary pooled_;
  Total<Nanos> duration_;
  Total<Nanos> measured_duration_;
  Total<Nanos> measured_pauses_;
  Count runs_without_pauses_ = 0;
};

// The share of `duration` that was not paused.
std::optional<double> running_pct(std::optional<Nanos> paused, std::optional<Nanos> duration);

}  // namespace gcconv
