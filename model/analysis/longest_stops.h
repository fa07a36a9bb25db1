// The longest times that a program stood still, whatever stopped it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/analysis/pause_log.h"
#include "model/analysis/stop_joiner.h"

namespace gcconv {

enum class StopKind : std::uint8_t { kPause, kSafepoint, kStall };
template <>
inline constexpr auto kWords<StopKind> = words("pause", "safepoint", "stall");

// A Stop or a stall, with all that a list shows of it.
struct ListedStop {
  RunId run;
  StopKind kind = StopKind::kPause;  // what most of the time went to
  Stamp start;
  Nanos duration{};
  std::optional<Nanos> time_to_safepoint;
  std::optional<Nanos> paused;  // the part that was GC
  Name name;
  Name cause;
  Name operation;  // of the safepoint
  std::string thread;
  std::optional<GcId> gc_id;
  Occupancy heap;
  std::optional<CpuTimes> cpu;
  std::optional<Phase> longest_phase;
  Position where;
};

// The longest stops of one or more runs, and what those runs could tell.
class LongestStops {
 public:
  explicit LongestStops(std::size_t limit = 0) : limit_(limit) {}

  // Whether a stop this long would be kept.
  bool admits(Nanos duration) const { return duration > shortest_kept_; }
  void add(ListedStop stop);
  void merge(LongestStops& other);
  void set_run(const RunId& run) {
    for (ListedStop& stop : stops_) stop.run = run;
  }
  // Longest first; equal ones in the order they came.
  const std::vector<ListedStop>& sorted();

  Tally stalls;
  // A run whose input would not show such stops, if there is one.
  std::optional<Run> without_pauses;
  std::optional<Run> without_safepoints;
  Collector pacing_collector;  // of a run whose collector also slows threads that allocate, if
                               // there is one

 private:
  std::size_t limit_;
  Nanos shortest_kept_{-1};
  std::vector<ListedStop> stops_;
};

class LongestStopFinder final : public RunSink, public StopSink {
 public:
  static constexpr Wants kWants{
      .phases = true, .spaces = false, .metrics = false, .all_samples = false};

  explicit LongestStopFinder(std::size_t limit = 0) : stops_(limit) {}

  void on_stop(const Stop& stop) override;
  void on_stall(const Stall& stall) override;
  void finish(const Run& run) override;

  LongestStops& stops() { return stops_; }

 private:
  LongestStops stops_;
};

}  // namespace gcconv
