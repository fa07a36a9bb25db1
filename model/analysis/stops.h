// The longest times that a program stood still, whatever stopped it.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "model/analysis/pause_log.h"
#include "model/records/sink.h"

namespace gcconv {

enum class StopKind : std::uint8_t { kPause, kSafepoint, kStall };
template <>
inline constexpr auto kWords<StopKind> = words("pause", "safepoint", "stall");

// A safepoint and the pauses inside it are one stop.
struct Standstill {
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

// Whether `pause`, which came just before `safepoint`, took place inside it.
bool is_inside(const Pause& pause, const Safepoint& safepoint);

// The longest stops of one or more runs, and what those runs could tell.
class Stops {
 public:
  explicit Stops(std::size_t limit = 0) : limit_(limit) {}

  // Whether a stop this long would be kept.
  bool admits(Nanos duration) const { return duration > shortest_kept_; }
  void add(Standstill stop);
  void merge(Stops& other);
  void label(const RunId& run) {
    for (Standstill& stop : stops_) stop.run = run;
  }
  // Longest first; equal ones in the order they came.
  const std::vector<Standstill>& sorted();

  Tally pauses;
  Tally stalls;
  // A run whose input would not show such stops, if there is one.
  std::optional<Run> without_pauses;
  std::optional<Run> without_safepoints;
  bool has_pacing = false;  // a run under Shenandoah

 private:
  std::size_t limit_;
  Nanos shortest_kept_{-1};
  std::vector<Standstill> stops_;
};

class StopCollector : public RunSink {
 public:
  static constexpr Wants kWants{
      .phases = true, .spaces = false, .metrics = false, .all_samples = false};

  explicit StopCollector(std::size_t limit = 0) : stops_(limit) {}

  void on_pause(const Pause& pause) override;
  void on_safepoint(const Safepoint& safepoint) override;
  void on_stall(const Stall& stall) override;
  void finish(const Run& run) override;

  Stops& result() { return stops_; }

 private:
  void release_oldest();

  Stops stops_;
  std::deque<Pause> waiting_;  // for the safepoint that they are in
};

}  // namespace gcconv
