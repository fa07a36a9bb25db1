// Adds up the allocation records of a run.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "model/allocations/by_arrival.h"
#include "model/records/sink.h"

namespace gcconv {

struct Weight {
  Bytes bytes = 0;
  Count samples = 0;

  // A sum that would overflow stays at the largest value.
  void add(const Weight& more);
};

template <typename Key>
using Weights = ByArrival<Key, Weight>;

// What samples must share to be added up.
struct SampleKey {
  Symbol type;
  Stack stack;
  // The object's size rounded down to a power of two, or to the least large size. 0 if it is small
  // or unknown.
  Bytes size_class = 0;

  std::size_t hash() const {
    constexpr std::size_t kMixer = 31;
    return type.hash() * kMixer + stack.hash() + static_cast<std::size_t>(size_class);
  }
  friend bool operator==(const SampleKey&, const SampleKey&) = default;
};

// No runtime treats a smaller object as large.
inline constexpr Bytes kLeastLargeObject = 85'000;

class AllocationProfile final : public RunSink {
 public:
  void on_allocation(const Allocation& allocation) override;
  void on_cycle(const Cycle& cycle) override;

  // What was allocated by the threads' own counters or the heap's sizes, if that is far more than
  // the samples stand for. The shares are then in doubt.
  std::optional<Bytes> total_if_samples_fall_short() const;

  Weights<SampleKey> samples;
  Weights<Symbol> samples_by_thread;
  Weight sampled;  // in all
  Bytes heaviest_sample = 0;
  bool has_object_sizes = false;

  Weights<Symbol> thread_totals;
  // Each listing repeats what lived at the one before, so only the last of each is kept.
  std::vector<Allocation> survivors;
  std::vector<Allocation> census;

 private:
  std::optional<Weight> between_cycles_;  // from the first cycle on
  std::shared_ptr<const StackTable> table_;
};

}  // namespace gcconv
