#include "parsers/jfr/concurrent_allocation.h"

#include <algorithm>
#include <utility>

namespace gcconv::jfr {

// A thread's first weight is all that it allocated since it began, even before the recording.
void SampledAllocation::add(const Event& sample) {
  const bool is_first = threads_.size() < kMostThreads &&
                        threads_.insert(std::hash<std::string>()(sample.text)).second;
  const std::optional<Bytes> weight = is_first ? 0 : sample.number("weight");
  total_.add(weight);
  latest_ = std::max(latest_, sample.start);
  if (weight && plausible_size(*weight)) largest_ = std::max(largest_, *weight);
}

// After a burst the sampler takes nothing until it has paid that back, which it reckons by the
// second. A longer silence is the program's own.
Bytes SampledAllocation::most_unsampled(Nanos first, Nanos last) const {
  constexpr Nanos kLongestThrottling = std::chrono::seconds(1);
  if (latest_ <= first) return largest_;
  const double per_second = static_cast<double>(total().value_or(0)) / to_seconds(latest_ - first);
  const double in_silence =
      per_second * to_seconds(std::clamp(last - latest_, Nanos{}, kLongestThrottling));
  return std::max(largest_, static_cast<Bytes>(std::min(in_silence, double{kMaxBytes})));
}

void ConcurrentAllocation::begin(const Cycle& cycle, std::optional<Bytes> sampled_before) {
  constexpr double kMemory = 0.75;
  keep_max(sampled_, sampled_before);
  if (running_++ > 0) return;
  busy_since_.reset();
  in_last_idle_time_ = 0;
  if (!cycle.heap.before) return;
  busy_since_ = {*cycle.start.elapsed, *cycle.heap.before};
  if (!idle_since_) return;
  in_last_idle_time_ = std::max<Bytes>(busy_since_->used - idle_since_->used, 0);
  all_idle_ += std::max(busy_since_->time - idle_since_->time, Nanos{});
  idle_bytes_ = idle_bytes_ * kMemory + static_cast<double>(in_last_idle_time_);
  idle_seconds_ = idle_seconds_ * kMemory +
                  to_seconds(std::max(busy_since_->time - idle_since_->time, Nanos{}));
}

std::optional<Bytes> ConcurrentAllocation::end(const Cycle& cycle) {
  --running_;
  if (sampled_) return *sampled_ - std::exchange(sampled_and_taken_, *sampled_);
  if (running_ > 0) return std::nullopt;
  idle_since_.reset();
  if (!cycle.heap.after || !cycle.duration || !busy_since_) return std::nullopt;
  idle_since_ = {*cycle.start.elapsed + *cycle.duration, *cycle.heap.after};
  constexpr std::size_t kRecent = 8;
  if (recent_afters_.size() == kRecent) recent_afters_.pop_front();
  recent_afters_.push_back(*cycle.heap.after);
  all_busy_ =
      std::min(all_busy_ + std::max(idle_since_->time - busy_since_->time, Nanos{}), kMaxElapsed);
  if (idle_seconds_ <= 0) return std::nullopt;

  const Nanos running =
      std::max(idle_since_->time - busy_since_->time - cycle.pause_time.value_or(Nanos{}), Nanos{});
  double during = idle_bytes_ / idle_seconds_ * to_seconds(running);
  // What is allocated during a cycle outlasts it, on top of what is live. That is no more than the
  // lowest recent heap, and taken to be at least half of it. A major collection has minor ones
  // inside it.
  if (*cycle.start.elapsed == busy_since_->time && cycle.name != "Major Collection" &&
      running > *cycle.duration / 2) {
    const auto after = static_cast<double>(*cycle.heap.after);
    const auto lowest = static_cast<double>(std::ranges::min(recent_afters_));
    during = std::clamp(during, after - lowest, after - lowest / 2);
  }
  const Bytes allocated =
      in_last_idle_time_ +
      std::max(static_cast<Bytes>(std::min(during, static_cast<double>(kMaxBytes) / 2)),
               *cycle.heap.after - busy_since_->used);
  return allocated > 0 ? std::optional(allocated)
                       : std::nullopt;  // as when cycles follow at once in a full heap
}

}  // namespace gcconv::jfr
