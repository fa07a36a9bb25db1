// Checks what every sink relies on, whatever the input. Shared by the tests and the fuzzers.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "model/records/sink.h"
#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::jfr::contract {

class Sink final : public RunSink {
 public:
  explicit Sink(std::string& breach) : breach_(breach) {}
  ~Sink() override { require(finished_, "a run was not finished"); }

  void on_pause(const Pause& pause) override {
    check_time(pause.start, pause.duration);
    require(pause.start.elapsed >= last_pause_, "pauses are out of order");
    last_pause_ = pause.start.elapsed;
    check_sizes(pause.heap);
    for (const Phase& phase : pause.phases) check_time(phase.start, phase.duration);
  }
  void on_cycle(const Cycle& cycle) override {
    check_time(cycle.start, cycle.duration.value_or(Nanos{}));
    require(!cycle.pause_time || plausible(*cycle.pause_time), "impossible pause time");
    require(cycle.allocated.value_or(0) >= 0, "negative allocation");
    require(plausible_size(cycle.promoted.value_or(0)), "impossible promotion");
    check_sizes(cycle.heap);
    for (const auto word : kWords<Space>) check_sizes(cycle.spaces[*enum_for<Space>(word)]);
    for (const Phase& phase : cycle.phases) check_time(phase.start, phase.duration);
  }
  void on_safepoint(const Safepoint& safepoint) override {
    check_time(safepoint.start, safepoint.duration);
    const Nanos reaching = safepoint.time_to_safepoint.value_or(Nanos{});
    require(plausible(reaching) && reaching <= safepoint.duration, "impossible time to safepoint");
  }
  void on_stall(const Stall& stall) override { check_time(stall.start, stall.duration); }
  void on_marker(const Marker& marker) override { check_time(marker.start, marker.duration); }
  void on_sample(const Sample& sample) override {
    check_time(sample.start, {});
    require(std::isfinite(sample.value), "a sample is not finite");
  }
  void finish(const Run& run) override {
    check_time(run.first, {});
    check_time(run.last, {});
    require(run.first.elapsed == first_ && run.last.elapsed == last_,
            "a record lies outside its run");
    finished_ = true;
  }

 private:
  void require(bool holds, const char* otherwise) {
    if (!holds && breach_.empty()) breach_ = otherwise;
  }
  void check_time(const Stamp& start, Nanos duration) {
    require(!finished_, "a record came after the end of its run");
    const bool possible = start.elapsed && start.wall && plausible(*start.elapsed) &&
                          plausible(*start.wall) && plausible(duration);
    require(possible, "impossible time");
    if (!possible) return;
    first_ = std::min(first_, *start.elapsed);
    last_ = std::max(last_, *start.elapsed + duration);
  }
  void check_sizes(const Occupancy& sizes) {
    for (const auto& size : {sizes.before, sizes.after, sizes.committed}) {
      require(plausible_size(size.value_or(0)), "impossible size");
    }
  }

  std::string& breach_;
  std::optional<Nanos> last_pause_;
  Nanos first_ = Nanos::max();
  Nanos last_ = Nanos::min();
  bool finished_ = false;
};

// What `reader` did wrong on `bytes`, or the empty text. It may throw only InputError.
template <typename Reader>
std::string breach(const Reader& reader, std::string_view bytes, const Wants& wants = {}) {
  struct Checker final : Destination {
    Wants wants() const override { return wanted; }
    std::unique_ptr<RunSink> open_run(const Run& run) override {
      if (!run.first.wall) found = "a run was opened before its start was known";
      return std::make_unique<Sink>(found);
    }
    Wants wanted;
    std::string found;
  } checker;
  checker.wanted = wants;
  Diagnostics diagnostics;
  MemorySource source(bytes);
  BufferedInput input(source);
  Reading reading("input", checker, diagnostics);
  try {
    reader(input, reading);
    if (reading.runs() == 0) return "neither a run nor an error";
  } catch (const InputError& error) {
    if (std::string_view(error.what()).empty()) return "an error without a message";
  }
  return checker.found;
}

}  // namespace gcconv::jfr::contract
