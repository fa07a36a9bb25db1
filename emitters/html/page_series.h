// What a run's page has in outline only: the sizes of spaces, samples, and where the time went.
#pragma once

#include <map>
#include <utility>

#include "model/analysis/core/summary.h"
#include "model/analysis/core/time_series.h"
#include "model/records/profile.h"

namespace gcconv {

struct ValuePoint {
  Nanos time{};
  double value = 0;
};

class PageSeries final : public RunSink {
 public:
  // The names in `samples` for the sizes of spaces, whose own names are the details.
  static constexpr std::string_view kSpaceBefore = "space_before_bytes";
  static constexpr std::string_view kSpaceAfter = "space_after_bytes";
  static constexpr std::size_t kMostPoints = 1000;  // in a series

  struct Peaks : TimeSeries<ValuePoint, KeepMost<&ValuePoint::value>> {
    Peaks() : TimeSeries(kMostPoints) {}
  };

  explicit PageSeries(const RuntimeProfile& runtime) : runtime_(runtime) {}

  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;

  std::map<std::pair<std::string_view, std::string_view>, Peaks> samples;  // by name and detail
  ByName<Tally> pause_phases;  // they add up to the pauses' time
  bool has_pause_phases = false;
  ByName<Tally> concurrent_phases;

 private:
  void add_sample(std::string_view name, std::string_view detail, const ValuePoint& point);
  Nanos add_phases(ByName<Tally>& totals, const std::vector<Phase>& phases) const;

  const RuntimeProfile& runtime_;
};

}  // namespace gcconv
