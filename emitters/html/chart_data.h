// What the report's charts show of one run, thinned to a fixed number of points.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/rules/evidence.h"

namespace gcconv {

// A pause, safepoint or stall.
struct StopPoint {
  Nanos time{};
  Nanos duration{};
  Name name;
  Name cause;
  std::optional<GcId> gc_id;
  std::optional<Count> line;
};

// The longest stop of each stretch of time, and besides those the longest of all.
class StopSeries {
 public:
  explicit StopSeries(std::size_t max_points) : spread_(max_points), max_longest_(max_points / 4) {}

  void add(const StopPoint& point);
  // In time order.
  std::vector<StopPoint> points() const;
  Count count() const { return count_; }

 private:
  TimeSeries<StopPoint, KeepMost<&StopPoint::duration>> spread_;
  std::vector<StopPoint> longest_;  // a heap, the shortest on top
  std::size_t max_longest_;
  Count count_ = 0;
};

struct ValuePoint {
  Nanos time{};
  double value = 0;
  Name name;  // of the cycle
  std::optional<GcId> gc_id;
};

struct AddUp {
  void operator()(ValuePoint& kept, const ValuePoint& next) const {
    kept.time = next.time;
    kept.value += next.value;
  }
};

using Peaks = TimeSeries<ValuePoint, KeepMost<&ValuePoint::value>>;
using Troughs = TimeSeries<ValuePoint, KeepLeast<&ValuePoint::value>>;
using Sums = TimeSeries<ValuePoint, AddUp>;

struct ChartData {
  explicit ChartData(std::size_t points);

  Evidence evidence;
  std::size_t max_points;
  std::map<std::string_view, StopSeries> stops;  // by cycle kind, "safepoint" or "stall"
  Peaks heap_before;
  Troughs heap_after;
  Peaks heap_committed;
  Sums allocated;
  Sums promoted;
  std::map<std::pair<std::string_view, std::string_view>, Peaks> samples;  // by name and detail
  ByName<Tally> pause_phases;
  ByName<Tally> concurrent_phases;
};

class ChartCollector : public EvidenceCollector {
 public:
  static constexpr Wants kWants{};

  explicit ChartCollector(std::size_t max_points = 100) : data_(max_points) {}

  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_safepoint(const Safepoint& safepoint) override;
  void on_stall(const Stall& stall) override;
  void on_sample(const Sample& sample) override;
  void finish(const Run& run) override;

  ChartData& result() { return data_; }

 private:
  void add_stop(std::string_view kind, const Stamp& start, StopPoint point);
  void add_sample(std::string_view name, std::string_view detail, const ValuePoint& point);

  ChartData data_;
  Nanos paused_since_safepoint_{};
};

}  // namespace gcconv
