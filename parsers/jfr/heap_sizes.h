// The sizes of the heap and its spaces, from the summaries written before and after a collection.
#pragma once

#include <span>

#include "model/records/records.h"
#include "model/runtimes/hotspot/profile.h"
#include "parsers/jfr/event.h"

namespace gcconv::jfr {

inline bool is_before(const Event& summary) { return summary.name == "Before GC"; }
inline bool is_after(const Event& summary) { return summary.name == "After GC"; }

// Sets cycle.heap and cycle.spaces from the summaries among `events`.
void read_heap_sizes(std::span<const Event> events, bool with_after, Cycle& cycle);

}  // namespace gcconv::jfr
