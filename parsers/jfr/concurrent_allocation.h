// Allocation under ZGC and Shenandoah, which free memory while the program allocates.
#pragma once

#include <deque>
#include <optional>
#include <unordered_set>

#include "model/records/records.h"
#include "parsers/jfr/event.h"

namespace gcconv::jfr {

// The sum of the weights of jdk.ObjectAllocationSample, which the default settings have from
// JDK 16.
class SampledAllocation {
 public:
  void add(const Event& sample);
  std::optional<Bytes> total() const { return total_.value(); }
  // The sampler is throttled, and one sample stands for all that its thread allocated since the
  // last.
  Bytes largest() const { return largest_; }
  // How much can have come after the last one, in a recording from `first` to `last`.
  Bytes most_unsampled(Nanos first, Nanos last) const;

 private:
  static constexpr std::size_t kMostThreads = 65536;  // past this, every sample counts
  std::unordered_set<std::size_t> threads_;           // by the hash of their names
  Total<Bytes> total_;
  Bytes largest_ = 0;
  Nanos latest_ = Nanos::min();
};

// Goes by the samples where there are any. Otherwise the heap's growth shows what is allocated
// while no cycle runs, and during cycles the program is taken to go on at the rate of the last few
// such times.
class ConcurrentAllocation {
 public:
  // In time order. Cycles can overlap.
  void begin(const Cycle& cycle, std::optional<Bytes> sampled_before);
  // What was allocated since the last result. There is none while another cycle still runs.
  std::optional<Bytes> end(const Cycle& cycle);
  // Cycles are missing here.
  void interrupt() { idle_since_.reset(); }
  // Whether there were no samples, and the times between cycles were under a fifth of the run.
  bool is_rough() const { return !sampled_ && idle_seconds_ > 0 && all_idle_ < all_busy_ / 4; }

 private:
  struct Moment {
    Nanos time;
    Bytes used;
  };

  std::optional<Bytes> sampled_;  // by the latest start
  Bytes sampled_and_taken_ = 0;
  Nanos all_idle_{};
  Nanos all_busy_{};
  Count running_ = 0;
  std::optional<Moment> idle_since_;
  std::optional<Moment> busy_since_;
  Bytes in_last_idle_time_ = 0;
  std::deque<Bytes> recent_afters_;  // the heap after each of the last few cycles
  // Decaying sums over the times between cycles.
  double idle_bytes_ = 0;
  double idle_seconds_ = 0;
};

}  // namespace gcconv::jfr
