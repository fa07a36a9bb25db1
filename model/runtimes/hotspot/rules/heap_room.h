// Whether the heap had room for the run, and what to give it if not. Several rules go by this.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/rules/rule.h"
#include "model/runtimes/hotspot/evidence/heap_evidence.h"
#include "model/runtimes/hotspot/sizing/recommendation.h"

namespace gcconv::hotspot {

// What the functions below read, and `more`.
std::vector<AddAnalysis> room_analyses(const std::vector<AddAnalysis>& more = {});

// After this many collections for lack of room that did not make a space grow, it cannot.
inline constexpr Count kTightCollections = 3;
// The JVM needs the rest of the memory outside the heap.
inline constexpr Bytes kMostOfMemoryPct = 75;
inline constexpr Threshold kMostOfMemory{
    "limit_of_memory_pct", Past::kOver, 85,
    "Threads, classes, compiled code and the collector's tables lie outside the heap"};
inline constexpr Threshold kLittleLeft{"memory_left_bytes", Past::kUnder, 4 * kGiB,
                                       "More than this is ample for those"};
inline bool is_near_memory(Bytes heap, Bytes memory) {
  return kMostOfMemory.passed_by(percent_of(heap, memory)) && kLittleLeft.passed_by(memory - heap);
}
// The largest heap that the run's memory holds: that share, or less if more was seen outside the
// heap. Empty if the memory is unknown.
std::optional<Bytes> most_heap(const Analyses& a);
// The other way round.
Bytes memory_for_heap(Bytes heap, const Analyses& a);

// How Shenandoah held its slowest thread after start-up, when a program loads its data at full
// speed.
struct Pacing {
  double percent = 0;  // of that time
  Nanos total{};
  Nanos longest{};  // in one cycle
};
Pacing pacing_under_load(const Analyses& a);

// Whether the collector failed, stalled threads or fell back on full collections for lack of room.
bool ran_out_of_room(const Analyses& a);

// The most that was live, against the heap's limit or what stands in for it. Empty if no collection
// shows that.
std::optional<Fullest> most_live(const Analyses& a);

// The limit where it is stated, or else what was committed if the heap showed that it cannot grow.
std::optional<Bytes> heap_limit(const Analyses& a);

// What `size` finds, where it has a model for the run.
struct SizedHeap {
  Recommendation best;
  Bytes live = 0;  // the most that can have been
};
std::optional<SizedHeap> sized_heap(const Analyses& a);

inline constexpr Threshold kWantsMore{
    "live_pct", Past::kFrom, 50,
    "The run needed more if this much was live, or if it ran out of room"};
bool wants_more_heap(const Analyses& a);
bool would_fit_in(Bytes heap, const Analyses& a);

// "Use -Xmx54m, which is ...", after `lead`. There is no flag where `size` finds that no larger
// heap would help.
struct HeapSize {
  Bytes bytes = 0;
  std::string basis;  // how it came about
};
Advice larger_heap(const Analyses& a, std::string_view lead = {}, const HeapSize& at_least = {});
Advise advising_larger_heap(std::string_view lead = {});

// The rules that would explain a lack of room, with `others` before the last resort.
Causes causes_of_no_room(const Causes& others = {});

}  // namespace gcconv::hotspot
