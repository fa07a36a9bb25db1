// What the report's charts show of one run, thinned to a fixed number of points.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/analysis/by_name.h"
#include "model/analysis/pause_log.h"
#include "model/analysis/stop_joiner.h"
#include "model/analysis/time_series.h"
#include "model/runtimes/profile.h"

namespace gcconv {

inline constexpr std::size_t kMaxChartPoints = 2000;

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
  void add(const StopPoint& point);
  void limit_to(std::size_t max_points);
  // In time order.
  std::vector<StopPoint> points() const;
  Count count() const { return count_; }

 private:
  TimeSeries<StopPoint, KeepMost<&StopPoint::duration>> spread_{kMaxChartPoints};
  std::vector<StopPoint> longest_;  // a heap, the shortest on top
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
  // A rate over a shorter time says more about when collections fall than about the program.
  static constexpr std::size_t kRatePoints = 120;

  // The name in `samples` for the sizes of spaces, whose own names are the details.
  static constexpr std::string_view kSpaceSeries = "space_after_bytes";

  // Thins every series further.
  void limit_to(std::size_t max_points);

  std::map<std::string_view, StopSeries> stops;  // by cycle kind, "safepoint" or "stall"
  Peaks heap_before{kMaxChartPoints};
  Troughs heap_after{kMaxChartPoints};
  Peaks heap_committed;
  Sums allocated{kRatePoints};
  Sums promoted{kRatePoints};
  std::map<std::pair<std::string_view, std::string_view>, Peaks> samples;  // by name and detail
  ByName<Tally> pause_phases;
  ByName<Tally> concurrent_phases;
};

class ChartCollector final : public RunSink, public StopSink {
 public:
  explicit ChartCollector(const RuntimeProfile& runtime) : runtime_(runtime) {}

  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_stop(const Stop& stop) override;
  void on_stall(const Stall& stall) override;
  void on_sample(const Sample& sample) override;

  ChartData& data() { return data_; }

 private:
  void add_stop(std::string_view kind, const Stamp& start, StopPoint point);
  void add_sample(std::string_view name, std::string_view detail, const ValuePoint& point);

  void add_phases(ByName<Tally>& totals, const std::vector<Phase>& phases) const;

  const RuntimeProfile& runtime_;
  ChartData data_;
};

}  // namespace gcconv
