// Allocation and promotion, derived from the heap sizes around collections.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "model/records/records.h"

namespace gcconv {

// Adds up how much the heap grew between one collection and the next.
class AllocationMeter {
 public:
  // The next collection is the process's first, so all that it finds was allocated in this run.
  void start_empty() { last_ = {.heap = 0, .young = 0, .old = 0}; }

  // Collections are missing here, so the growth up to the next one cannot be told.
  void interrupt() { last_ = {}; }

  // Call in time order. Sizes by generation are preferred, because memory that is freed
  // concurrently in the old generation then hides no allocation in the young.
  void observe(const Occupancy& heap, const Occupancy& young = {}, const Occupancy& old = {}) {
    if (young.before && old.before && last_.young && last_.old) {
      add(*young.before - *last_.young);
      add(*old.before - *last_.old);
    } else if (heap.before && last_.heap) {
      add(*heap.before - *last_.heap);
    }
    last_ = {.heap = heap.after, .young = young.after, .old = old.after};
  }

  // Allocation that the collector itself stated.
  void add(Bytes bytes) { allocated_.add(std::max<Bytes>(bytes, 0)); }

  // What was allocated since the last call.
  std::optional<Bytes> take() { return std::exchange(allocated_, {}).value(); }
  // The same, written in place: copying an optional that was just built stalls the processor.
  void take_into(std::optional<Bytes>& allocated) {
    allocated.reset();
    // NOLINTNEXTLINE(bugprone-optional-value-conversion)
    if (const std::optional<Bytes> bytes = take()) allocated = *bytes;
  }

 private:
  struct Sizes {
    std::optional<Bytes> heap;
    std::optional<Bytes> young;
    std::optional<Bytes> old;
  };
  Sizes last_;
  Total<Bytes> allocated_;
};

// The growth of the old generation over a young pause. Any other collection also frees or
// abandons old objects, which hides what it promoted.
inline std::optional<Bytes> promotion_of(const Cycle& cycle) {
  const Occupancy& old = cycle.spaces[kOldSpace];
  if (cycle.kind != CycleKind::kYoung || cycle.failure != Failure::kNone || !old.before ||
      !old.after) {
    return std::nullopt;
  }
  return std::max<Bytes>(*old.after - *old.before, 0);
}

}  // namespace gcconv
