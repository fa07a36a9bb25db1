#include "model/runtimes/hotspot/evidence/huge_allocations.h"

#include "model/runtimes/hotspot/evidence/heap_evidence.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

constexpr double kHugeOfFreePct = 25;    // a smaller array would hardly have needed the retry
constexpr double kMoreThanEdenPct = 62;  // of the heap, by the default G1MaxNewSizePercent

bool did_array_arrive(const Cycle& retry, const Cycle& next) {
  if (retry.collector != kG1 || !next.heap.before) return false;
  const std::optional<Bytes> then = retry.spaces[kHumongous].after;
  const std::optional<Bytes> now = next.spaces[kHumongous].before;
  if (then && now)
    return percent_of(*now - *then, *retry.heap.committed - *retry.heap.after) >= kHugeOfFreePct;
  return next.heap.committed && percent_of(*next.heap.before - *retry.heap.after,
                                           *next.heap.committed) >= kMoreThanEdenPct;
}

}  // namespace

void HugeAllocations::add(const Cycle& cycle, CauseClass trigger) {
  if (retry_ && did_array_arrive(*retry_, cycle)) {
    has_succeeded_ = true;
  } else if (retry_) {
    failed_.add(*retry_, pause_time_of(*retry_));
  }
  retry_.reset();
  if (is_retry_in_empty_heap(cycle, trigger)) retry_ = cycle;
}

// The input may end in a retry because the program died, unless such retries have worked before.
Occurrences<Cycle> HugeAllocations::failed() const {
  Occurrences<Cycle> all = failed_;
  if (retry_ && !has_succeeded_) all.add(*retry_, pause_time_of(*retry_));
  return all;
}

bool HugeAllocations::is_retry_in_empty_heap(const Cycle& cycle, CauseClass trigger) {
  const Occupancy& heap = cycle.heap;
  // Of one size, a log can give one line in whole MiB and the next in KiB.
  const bool nothing_was_allocated =
      after_last_full_ && heap.before && *heap.before < *after_last_full_ + kMiB;
  if (cycle.kind != CycleKind::kFull || !is_for_lack_of_room(trigger) || !heap.after) {
    if (!nothing_was_allocated) after_last_full_.reset();
    return false;
  }
  after_last_full_ = heap.after;
  return nothing_was_allocated && !cycle.cause.empty() && heap.committed &&
         *heap.before < *heap.committed / 2;
}

}  // namespace gcconv::hotspot
