// Holds a process's records back while their figures depend on a version that is still to come.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "model/records/sink.h"

namespace gcconv::dotnet {

// A trace of a running process tells the runtime's version only at its end. The one figure that
// needs it is what a background GC hid of the allocation (see HeapGrowth). From the first cycle
// that has such a part, all records wait, so that they keep their order.
class VersionWait final : public UniformSink<VersionWait> {
 public:
  // About 20,000 collections, in some tens of megabytes. Then the runtime is taken to be an old
  // one.
  static constexpr std::size_t kMostHeld = 65536;

  explicit VersionWait(RunSink& next) : next_(next) {}

  template <typename Record>
  void on_record(const Record& record) {
    if (held_.empty()) return send(next_, record);
    hold([this, record] { send(next_, record); });
  }
  // `before_net9` is the part of its allocation that is true only of those runtimes.
  void add_cycle(Cycle cycle, Bytes before_net9) {
    if (before_net9 == 0) return on_record(cycle);
    auto send_cycle = [this, cycle = std::move(cycle), before_net9]() mutable {
      if (is_net9_or_later_) *cycle.allocated -= before_net9;
      next_.on_cycle(cycle);
    };
    is_waiting_ ? hold(std::move(send_cycle)) : send_cycle();
  }

  void set_major_version(int version) {
    constexpr int kFirstToMeasureAtSweep = 9;
    is_net9_or_later_ = version >= kFirstToMeasureAtSweep;
    stop_waiting();
  }
  void stop_waiting() {
    is_waiting_ = false;
    for (const std::function<void()>& step : std::exchange(held_, {})) step();
  }
  // False while that is unknown.
  bool is_net9_or_later() const { return is_net9_or_later_; }

 private:
  void hold(std::function<void()> step) {
    held_.push_back(std::move(step));
    if (held_.size() == kMostHeld) stop_waiting();
  }

  RunSink& next_;
  bool is_waiting_ = true;
  bool is_net9_or_later_ = false;
  std::vector<std::function<void()>> held_;
};

}  // namespace gcconv::dotnet
