#include "model/runtimes/hotspot/evidence/soft_evidence.h"

#include <algorithm>
#include <utility>

#include "model/runtimes/hotspot/samples.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

// What was kept, of the heap before the drop. Where full collections are routine, it must be all
// but full.
constexpr double kKeptInFullHeapPct = 80;
constexpr double kKeptInChokedHeapPct = 95;
constexpr double kLiveInFullZgcPct = 60;
constexpr double kLesserDropPct = 20;
constexpr double kGrowthOfTopPct = 110;
constexpr Count kSoundToFree = 2;         // collections after a marking
constexpr double kManyReferences = 1000;  // the JDK itself has some hundreds
// From JDK 23, Parallel's routine full collections have the cause of a retry, but come in long
// series.
constexpr Count kMoreThanRetries = 3;
constexpr std::size_t kMostRemembered = 4096;

// ZGC has no full collection, and clears soft references once threads are stalled.
bool is_last_resort(const Cycle& cycle) {
  return cycle.kind == CycleKind::kFull ? is_for_lack_of_room(cycle.cause_class)
                                        : cycle.cause == "Allocation Stall";
}

// Parallel's routine full collections can follow each other at once, and so can Shenandoah's.
bool can_be_a_retry(const Cycle& cycle) {
  return cycle.cause != "Ergonomics" && cycle.collector != kShenandoah;
}

}  // namespace

void SoftEvidence::on_sample(const Sample& sample) {
  if (sample.kind != SampleName("references_cleared") || sample.detail != "Soft reference" ||
      !sample.gc_id)
    return;
  counts_references_ = true;
  if (sample.value > 0) cleared_[*sample.gc_id] += sample.value;
  if (cleared_.size() > kMostRemembered) cleared_.erase(cleared_.begin());
}

void SoftEvidence::on_cycle(const Cycle& cycle) {
  if (!cycle.complete) return;
  if (!cycle.heap.after) {
    if (cycle.kind == CycleKind::kOld) add_marking();
    return;
  }
  const Bytes after = *cycle.heap.after;
  if (cycle.kind == CycleKind::kFull || cycle.kind == CycleKind::kOld) {
    add_whole_heap(cycle);
  } else {
    for (std::optional<Bytes>* least : {&rise_.since_last_marking, &rise_.since_marking_before}) {
      if (*least) *least = std::min(**least, after);
    }
    rise_.sound_since_marking += cycle.failure == Failure::kNone ? 1 : 0;
  }
  // Serial logs a young attempt that freed nothing before each full collection.
  if (cycle.kind == CycleKind::kFull || cycle.heap.before > after)
    was_last_full_ = cycle.kind == CycleKind::kFull;
  last_after_ = after;
  if (cycle.start.elapsed) add_size({*cycle.start.elapsed, after});
}

void SoftEvidence::add_size(TimedBytes size) {
  if (!rise_.start) rise_.start = rise_.top = size;
  if (percent_of(size.bytes, std::max<Bytes>(rise_.top.bytes, 1)) >= kGrowthOfTopPct)
    rise_.top = size;
}

// A marking shows what is live only if the collections after it could free the rest.
void SoftEvidence::add_marking() {
  if (std::exchange(rise_.sound_since_marking, 0) >= kSoundToFree)
    rise_.since_marking_before = rise_.since_last_marking;
  rise_.since_last_marking = last_after_;
}

// The last marking must have found the heap full, or its data may have died since.
std::optional<Bytes> SoftEvidence::kept_before(const Cycle& cycle) const {
  const double full_pct = has_fixed_generations(cycle.collector) ? kKeptInChokedHeapPct
                          : cycle.collector == kZgc              ? kLiveInFullZgcPct
                                                                 : kKeptInFullHeapPct;
  const auto filled_heap = [&](const std::optional<Bytes>& kept) {
    return kept && percent_of(*kept, *cycle.heap.before) >= full_pct;
  };
  if (cycle.collector == kG1 && !was_last_full_)
    return filled_heap(rise_.since_last_marking) ? rise_.since_marking_before : std::nullopt;
  return filled_heap(rise_.examined) ? rise_.examined : std::nullopt;
}

bool SoftEvidence::cleared_many(const Cycle& cycle) const {
  const auto counted = cycle.gc_id ? cleared_.find(*cycle.gc_id) : cleared_.end();
  return counted != cleared_.end() && counted->second >= kManyReferences;
}

void SoftEvidence::add_whole_heap(const Cycle& cycle) {
  // What ZGC leaves can be mostly what was allocated meanwhile.
  const std::optional<Bytes> left = cycle.collector == kZgc ? cycle.live : cycle.heap.after;
  if (left && is_last_resort(cycle) && cycle.heap.before) {
    // Of one size, a log can give one line in whole MiB and the next in KiB.
    const bool is_retry =
        was_last_full_ && *cycle.heap.before < last_after_ + kMiB && can_be_a_retry(cycle);
    last_resorts += is_retry ? 0 : 1;
    if (const std::optional<Bytes> kept = kept_before(cycle)) {
      const Drop drop{*kept, *left, occasion_of(cycle)};
      const Threshold& least = has_fixed_generations(cycle.collector) ? kSomeFreed
                               : cleared_many(cycle)                  ? kQuarterFreed
                                                                      : kMostFreed;
      if (least.passed_by(drop.freed_pct())) {
        add_drop(cycle, drop, is_retry);
      } else if (drop.freed_pct() >= kLesserDropPct) {
        ++lesser_drops_;
      }
    }
    rise_.failed_retries += is_retry && rise_.examined ? 1 : 0;
  }
  rise_.examined = left;
  rise_.since_last_marking = rise_.since_marking_before = std::nullopt;
}

void SoftEvidence::add_drop(const Cycle& cycle, const Drop& drop, bool is_retry) {
  const Rise rise = std::exchange(rise_, {});
  const auto counted = cycle.gc_id ? cleared_.find(*cycle.gc_id) : cleared_.end();
  const bool was_thrashing =
      cycle.collector == kParallel && rise.failed_retries >= kMoreThanRetries;
  const bool has_failed = rise.failed_retries > 0 && !was_thrashing;
  if (std::exchange(ran_out_, false) || has_failed ||
      (counts_references_ && counted == cleared_.end()))
    return;
  ++drops;
  has_proof_ |= (is_retry && !was_thrashing) || cleared_many(cycle);
  would_show_failure_ = cycle.collector == kG1 || cycle.collector == kZgc;
  if (drop.freed_pct() > deepest.freed_pct()) deepest = drop;
  if (rise.start && rise.top.time > rise.start->time) {
    fill_bytes_per_second =
        std::max(fill_bytes_per_second, static_cast<double>(rise.top.bytes - rise.start->bytes) /
                                            to_seconds(rise.top.time - rise.start->time));
  }
}

bool SoftEvidence::is_possible() const {
  if (would_show_failure_) return is_sure() || kRepeatedDrops.passed_by(lesser_drops_);
  return is_sure() || kManyDrops.passed_by(drops) ||
         (kRepeatedDrops.passed_by(drops) && kQuarterFreed.passed_by(deepest.freed_pct()));
}

// Among many last resorts, a few meet the end of a job by chance.
bool SoftEvidence::is_sure() const {
  if (!(kRepeatedDrops.passed_by(drops) ? kQuarterFreed : kNearlyAllFreed)
           .passed_by(deepest.freed_pct()))
    return false;
  return has_proof_ || (would_show_failure_ && 2 * drops >= last_resorts);
}

}  // namespace gcconv::hotspot
