// Puts a run's records into the order that a sink expects, and works out
// what one collection means for the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "model/analysis/core/heap_flow.h"
#include "model/records/sink.h"
#include "parsers/jfr/collection.h"
#include "parsers/jfr/concurrent_allocation.h"

namespace gcconv::jfr {

class Timeline {
 public:
  struct PlayedPause {
    Nanos start;
    Nanos end;
    std::optional<GcId> gc_id;
    bool is_cms_remark = false;
  };

  // These take what they are given in any order.
  void add(Collection&& collection);
  void add(const Safepoint& safepoint) { safepoints_.push_back(safepoint); }
  void add(Stall stall) { stalls_.push_back(std::move(stall)); }
  void add_concurrent_mode_failure(Nanos time);
  void add_break(Nanos time);  // collections may be missing here

  // Hands over all that happened before `frontier`. Nanos::max() takes in unended cycles.
  void play(Nanos frontier, RunSink& sink);

  // What waits to be played. A step can keep a whole collection in memory.
  std::size_t steps() const { return steps_.size(); }
  std::size_t stops() const { return safepoints_.size() + stalls_.size(); }

  bool has_rough_allocation() const { return concurrent_allocation_.is_rough(); }
  // Whether the collections tell what was allocated between them.
  bool has_allocation() const { return has_allocation_; }
  // What the allocation samples added up to when the last collection that measures it began.
  Bytes sampled_by_last_collection() const { return sampled_by_last_collection_; }
  Bytes allocated_by_cycles() const { return allocated_by_cycles_.value().value_or(0); }
  // Pauses that were dropped because later ones had been handed over before they were added.
  Count late_pauses() const { return late_pauses_; }
  // Pauses that seem to start before the one before them has ended. They count in full.
  Count overlapping_pauses() const { return overlapping_pauses_; }

 private:
  // In the order in which they are taken when their times are equal.
  enum class Action : std::uint8_t { kBreak, kModeFailure, kBegin, kPause, kEnd };

  struct Entry {
    explicit Entry(Collection&& from) : collection(std::move(from)) {}

    Collection collection;
    Count pauses = 0;
    Total<Nanos> pause_time;
    Nanos longest_pause{};
  };
  struct Step {
    Nanos time;
    Action action;
    std::shared_ptr<Entry> entry;
    const Pause* pause = nullptr;  // in `entry`
  };

  void play_stalls(Nanos frontier, RunSink& sink);
  void take(const Step& step, RunSink& sink);
  void begin(Collection& collection);
  void pause(const Pause& pause, Entry& entry, RunSink& sink);
  void end(Entry& entry, RunSink& sink);

  std::vector<Step> steps_;
  std::vector<Safepoint> safepoints_;
  std::vector<Stall> stalls_;
  AllocationMeter allocation_;
  ConcurrentAllocation concurrent_allocation_;
  PromotionEstimator promotion_;
  bool has_allocation_ = false;
  Bytes sampled_by_last_collection_ = 0;
  Total<Bytes> allocated_by_cycles_;
  bool mode_failed_ = false;  // and no full collection has taken over yet
  std::optional<Nanos> last_full_start_;
  std::optional<PlayedPause> last_pause_;
  Count overlapping_pauses_ = 0;
  Count late_pauses_ = 0;
};

}  // namespace gcconv::jfr
