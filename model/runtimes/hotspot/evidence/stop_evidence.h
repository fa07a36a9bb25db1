// What the rules keep of stalls, and of the safepoints that had no pause in them.
#pragma once

#include <algorithm>
#include <optional>

#include "model/analysis/core/occurrences.h"
#include "model/analysis/core/stop_joiner.h"
#include "model/analysis/core/time_series.h"

namespace gcconv::hotspot {

struct StopEvidence final : RunSink, StopSink {
  void on_stall(const Stall& stall) override;
  void on_stop(const Stop& stop) override;

  Occurrences<Stall> stalls;
  Occurrences<Stall> pacing;
  // Of the thread that was held the most in each cycle.
  struct Paced {
    Nanos time{};
    Nanos total{};
    Nanos longest{};  // in one cycle

    void add(const Paced& other) {
      total = std::min(total + other.total, kMaxElapsed);
      longest = std::max(longest, other.longest);
    }
  };
  struct AddUp {
    void operator()(Paced& kept, const Paced& next) const { kept.add(next); }
  };
  Paced paced_from(Nanos time) const;
  // The cost of these leaves out the time to reach them.
  Occurrences<Safepoint> not_for_gc;
  Occurrences<Safepoint> for_gc;  // by their name
  Occurrences<Safepoint> unnamed;

 private:
  TimeSeries<Paced, AddUp> paced_;
  // Of the last report on pacing.
  std::optional<Nanos> report_end_;
  Nanos most_in_report_{};
};

}  // namespace gcconv::hotspot
