// The memory and CPU time that a process took, and how it ended.
#pragma once

#include <optional>

#include "model/analysis/core/occurrences.h"
#include "model/analysis/core/time_series.h"
#include "model/records/process_samples.h"
#include "model/records/sink.h"

namespace gcconv {

// What a process's threads did, and what held them up, over some time.
struct CpuUse {
  Nanos time{};  // at which that ended
  Nanos length{};
  Nanos used{};
  Nanos waited{};
  // These two are for each CPU that it may run on, so they are parts of `length`.
  Nanos taken_by_others{};
  Nanos idle{};
  Nanos throttled{};
  double periods = 0;
  double throttled_periods = 0;
  double major_faults = 0;
  Bytes swapped = 0;  // at the most

  void add(const CpuUse& more);

  // Of the time in which its threads were ready to run.
  double wait_pct() const { return percent_of(waited, used + waited); }
  double throttled_pct() const { return percent_of(throttled_periods, periods); }
};

class ProcessUse final : public RunSink {
 public:
  struct AddCpuUse {
    void operator()(CpuUse& kept, const CpuUse& next) const { kept.add(next); }
  };
  // Each second of the first half hour stays apart, so that it can be held against a pause.
  static constexpr std::size_t kMostMoments = 2048;

  void on_sample(const Sample& sample) override;

  bool has(SampleKind kind) const { return (seen_ >> index_of(kind) & 1U) != 0; }

  Maxima resident;
  Maxima private_memory;
  Maxima container;
  std::optional<Bytes> resident_peak;

  CpuUse cpu;  // in all
  TimeSeries<CpuUse, AddCpuUse> moments{kMostMoments};

  Count oom_kills = 0;
  Stamp last_oom_kill;
  std::optional<Count> exit_status;
  std::optional<Count> exit_signal;
  Stamp last_sample;

 private:
  static std::size_t index_of(SampleKind kind) { return &*kind - std::data(kProcessSamples); }
  void add_cpu_use(const Sample& sample);

  unsigned seen_ = 0;  // a bit for each kind
  Nanos sampled_{};    // the length of the current moment
};

}  // namespace gcconv
