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
inline Bytes most_heap_in(Bytes memory) { return memory * kMostOfMemoryPct / 100 / kMiB * kMiB; }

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

// "Use -Xmx54m, which is ...", after `lead`. There is no flag where `size` finds that no larger
// heap would help.
Advice larger_heap(const Analyses& a, std::string_view lead = {});
Advise advising_larger_heap(std::string_view lead = {});

// The rules that would explain a lack of room, with `others` before the last resort.
Causes causes_of_no_room(const Causes& others = {});

}  // namespace gcconv::hotspot
