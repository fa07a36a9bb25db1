// Joins each safepoint to the pauses inside it, so that no stopped time is counted twice.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "model/records/sink.h"

namespace gcconv {

// One time that all of a program's threads stood still: a safepoint with the pauses inside it, a
// safepoint that was not for GC, or a pause whose safepoint the input does not show.
struct Stop {
  const Safepoint* safepoint = nullptr;
  const Pause* longest_pause = nullptr;
  std::size_t pauses = 0;  // the oldest that no earlier stop had
  Nanos paused{};          // by all of those

  const Stamp& start() const {
    return safepoint != nullptr ? safepoint->start : longest_pause->start;
  }
  Nanos duration() const {
    return safepoint != nullptr ? std::max(safepoint->duration, paused) : paused;
  }
};

class StopSink {
 public:
  virtual ~StopSink() = default;
  // In time order. What `stop` points at is valid during the call.
  virtual void on_stop(const Stop& stop) = 0;
};

class StopJoiner final : public RunSink {
 public:
  void add_sink(StopSink& sink) { sinks_.push_back(&sink); }

  void on_pause(const Pause& pause) override;
  void on_safepoint(const Safepoint& safepoint) override;
  void finish(const Run& run) override;

 private:
  // A failed young pause and the full ones after it share a safepoint.
  static constexpr std::size_t kMostPausesInSafepoint = 4;

  Pause& waiting(std::size_t index) { return pauses_[(oldest_ + index) % pauses_.size()]; }
  void emit_oldest_alone();
  void emit(const Stop& stop);

  std::vector<StopSink*> sinks_;
  // The latest pauses, which wait for a safepoint to enclose them. Overwriting them in a ring
  // reuses the memory of their phases, where a std::deque made `top` 7% slower.
  std::array<Pause, kMostPausesInSafepoint> pauses_;
  std::size_t oldest_ = 0;
  std::size_t waiting_ = 0;
};

}  // namespace gcconv
