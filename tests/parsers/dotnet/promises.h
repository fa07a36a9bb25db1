// What the .NET readers promise their sinks for any input at all. Fuzzers and tests share it.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model/analysis/iterations.h"
#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::test {

inline void require_promise(bool kept, const char* promise) {
  if (!kept) throw std::logic_error(std::string("broken promise: ") + promise);
}

class PromiseSink final : public RunSink {
 public:
  explicit PromiseSink(int& open_runs) : open_runs_(open_runs) { ++open_runs_; }

  void on_pause(const Pause& pause) override {
    span(pause.start, pause.duration);
    require_promise(*pause.start.elapsed >= pause_end_, "pauses are in order and apart");
    pause_end_ = *pause.start.elapsed + pause.duration;
    paused_ += pause.duration;
    iterations_.on_pause(pause);
  }
  void on_cycle(const Cycle& cycle) override {
    span(cycle.start, cycle.duration.value_or(Nanos{0}));
    for (const Phase& phase : cycle.phases) span(phase.start, phase.duration);
    require_promise(cycle.pause_time.value_or(Nanos{0}) >= Nanos{0}, "no share is negative");
    shared_ += cycle.pause_time.value_or(Nanos{0});
    require_promise(shared_ <= paused_, "cycles share out no more than the pauses before them");
    iterations_.on_cycle(cycle);
  }
  void on_safepoint(const Safepoint& safepoint) override {
    span(safepoint.start, safepoint.duration);
    const Nanos wait = safepoint.time_to_safepoint.value_or(Nanos{0});
    require_promise(wait >= Nanos{0} && wait <= safepoint.duration, "a stop holds its wait");
  }
  void on_marker(const Marker& marker) override { span(marker.start, marker.duration); }
  void on_iteration(const Iteration& iteration) override {
    span(iteration.start, iteration.duration.value_or(Nanos{0}));
    iterations_.on_iteration(iteration);
  }
  void finish(const Run& run) override {
    --open_runs_;
    require_promise(*run.first.elapsed <= first_ && last_ <= *run.last.elapsed,
                    "a run holds its records");
    iterations_.finish(run);
    try {
      iterations_.result();
    } catch (const InputError& error) {
      require_promise(*error.what() != '\0', "an error has a message");
    }
  }

 private:
  void span(const Stamp& start, Nanos duration) {
    require_promise(start.elapsed && plausible(*start.elapsed) && plausible(duration),
                    "times are plausible");
    first_ = std::min(first_, *start.elapsed);
    last_ = std::max(last_, *start.elapsed + duration);
  }

  int& open_runs_;
  Nanos first_ = Nanos::max();
  Nanos last_{};
  Nanos pause_end_{};
  Nanos paused_{};
  Nanos shared_{};
  IterationCollector iterations_;
};

// Throws std::logic_error if `read` breaks a promise. An InputError breaks none.
inline void check_promises(void (*read)(BufferedInput&, Reading&), std::string_view bytes) {
  struct Sinks final : Destination {
    int open_runs = 0;
    std::unique_ptr<RunSink> open_run(const Run& /*run*/) override {
      return std::make_unique<PromiseSink>(open_runs);
    }
  } sinks;
  Diagnostics diagnostics;
  MemorySource source(bytes);
  BufferedInput input(source);
  Reading reading("input", sinks, diagnostics);
  try {
    read(input, reading);
  } catch (const InputError& error) {
    require_promise(*error.what() != '\0', "an error has a message");
  }
  require_promise(sinks.open_runs == 0, "every run is finished once");
}

}  // namespace gcconv::test
