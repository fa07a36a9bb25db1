// What is added up over the records of any runtime's run. The common metrics are read off it.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/by_name.h"
#include "model/analysis/core/counted_kinds.h"
#include "model/analysis/core/goal.h"
#include "model/analysis/core/losses.h"
#include "model/analysis/core/pause_log.h"
#include "model/analysis/core/time_series.h"
#include "model/records/sink.h"

namespace gcconv {

inline constexpr std::array<Nanos, 5> kMmuWindows{
    std::chrono::milliseconds(10), std::chrono::milliseconds(100), std::chrono::seconds(1),
    std::chrono::seconds(10), std::chrono::seconds(60)};

struct CycleGroup {
  Count cycles = 0;  // completed
  Tally pauses;
};

struct Summary {
  Run run;
  Goal goal;
  std::optional<Nanos> duration;  // less the gaps
  Losses losses;
  bool logs_out_of_memory = false;
  std::optional<Marker> open_pause;  // that the input ends in

  std::array<CycleGroup, kWords<CycleKind>.size()> by_kind;
  // In these two, a pause that collections share counts for each with its share.
  ByName<CycleGroup> by_own_word;  // for a runtime that has its own words for cycles
  ByName<CycleGroup> by_cause;
  Count cycles = 0;
  Count cycles_unfinished = 0;
  bool has_totals = false;  // the counts come from Totals, and not from single cycles
  std::array<bool, kWords<CycleKind>.size()> uncounted{};  // kinds that a fragment does not count

  Tally pauses;
  PauseLog pause_log;
  Percentiles percentiles;
  std::array<std::optional<PauseLog::Window>, kMmuWindows.size()>
      busiest;  // for windows that fit the run
  Count most_pauses_in_cycle = 1;
  Tally cycle_pauses;  // the pause time of each completed cycle
  // From the figures of cycles or totals, for an input that has those but no pauses.
  Total<Nanos> stated_pause_total;
  std::optional<Nanos> stated_pause_max;
  // From the way in which the input counts. Losses come on top of these.
  Bound full_cycles_bound = Bound::kExact;
  Bound stopped_time_bound = Bound::kExact;  // of the sums of pauses and of safepoints

  Tally allocation_stalls;
  bool has_pacing = false;  // so some of those are sums of shorter waits
  Tally safepoints;
  std::optional<Nanos> time_to_safepoint_max;

  std::optional<Bytes> heap_before_max;
  std::optional<Bytes> heap_after_max;
  std::optional<Bytes> heap_after_last;
  std::optional<Bytes> heap_committed_max;
  Maxima heap_after;
  std::optional<Bytes> metadata_max;

  Total<Bytes> allocated;
  std::optional<Bytes> largest_allocation;  // between two collections
  Total<Bytes> promoted;
  bool promotion_is_estimated = false;
  Total<Nanos> gc_cpu;

  const CycleGroup& of(CycleKind kind) const { return by_kind[static_cast<std::size_t>(kind)]; }
  // Completed cycles, where the input counts them.
  std::optional<Count> cycle_count() const;
  std::optional<Count> cycle_count(CycleKind kind) const;
  std::optional<Nanos> pause_total() const;
  std::optional<Nanos> pause_max() const;
  // The total, less and plus what straddles the edges of a time window. Unknown in a partial log.
  std::optional<Nanos> paused_within() const;

  // From its losses, or from a runtime that logs only some collections.
  Doubts doubts() const;
  // The most pauses that the losses can hide, or 0 if that has no limit.
  Count pauses_missing() const;
};

class Summarizer final : public RunSink {
 public:
  explicit Summarizer(const RuntimeProfile& runtime) : runtime_(&runtime) {}

  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_safepoint(const Safepoint& safepoint) override;
  void on_stall(const Stall& stall) override;
  void on_marker(const Marker& marker) override;
  void on_loss(const Loss& loss) override { summary_.losses.add(loss); }
  void on_totals(const Totals& totals) override;
  void finish(const Run& run) override;

  Summary& summary() { return summary_; }
  const Summary& summary() const { return summary_; }

 private:
  void add_heap(const Cycle& cycle);
  void add_to_groups(CycleKind kind, Name name, Name cause, const auto& add_to);

  const RuntimeProfile* runtime_;
  Summary summary_;
  CountedKinds counted_;
  std::optional<Count> untimed_first_;  // pauses before the first that has a time, once one has
  Count untimed_last_ = 0;              // and since the latest
  Total<Nanos> totals_duration_;
  bool totals_lack_pause_time_ = false;
};

inline const Summary& summary_of(const Analyses& analyses) {
  return analyses.get<Summarizer>().summary();
}

// The share of `duration` that was not paused.
std::optional<double> running_pct(std::optional<Nanos> paused, std::optional<Nanos> duration);
// The bound of that share, from the bound of the time that was paused.
inline Bound bound_on_running(Bound paused) {
  return paused == Bound::kAtLeast  ? Bound::kAtMost
         : paused == Bound::kAtMost ? Bound::kAtLeast
                                    : paused;
}

}  // namespace gcconv
