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

  // What was allocated since the last collection, if this much is in use now. Unknown if that
  // collection is.
  std::optional<Bytes> growth_to(Bytes heap, std::optional<Bytes> young,
                                 std::optional<Bytes> old) const {
    AllocationMeter meter;
    meter.last_ = last_;
    meter.observe({.before = heap}, {.before = young}, {.before = old});
    return meter.take();
  }

  // The collector is about to copy this much, which will look like growth of the heap.
  void expect_copies(Bytes bytes) {
    if (last_.heap) *last_.heap += bytes;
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

// Gives mixed and failed pauses the promotion, for each byte allocated, of the young ones before
// them.
class PromotionEstimator {
 public:
  // Call in time order, once the cycle has its allocation and any promotion that it shows.
  void complete(Cycle& cycle) {
    if (!cycle.allocated) return;
    if (cycle.kind == CycleKind::kYoung && cycle.promoted) {
      promoted_ = promoted_ * kMemory + static_cast<double>(*cycle.promoted);
      allocated_ = allocated_ * kMemory + static_cast<double>(*cycle.allocated);
    } else if (cycle.complete && allocated_ > 0 && !cycle.promoted &&
               (cycle.kind == CycleKind::kMixed ||
                (cycle.kind == CycleKind::kYoung && cycle.failure != Failure::kNone))) {
      cycle.promoted = static_cast<Bytes>(static_cast<double>(*cycle.allocated) *
                                          std::min(promoted_ / allocated_, 1.0));
    }
  }

 private:
  static constexpr double kMemory = 0.75;  // so that about the last eight pauses count
  double promoted_ = 0;
  double allocated_ = 0;
};

}  // namespace gcconv
