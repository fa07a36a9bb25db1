// Makes the records of a run from the events of a GC Heap History.
#pragma once

#include <span>

#include "parsers/fragments/heap_event.h"
#include "parsers/fragments/held_runs.h"

namespace gcconv::fragments {

// `events` are in time order, and `runs` has a current run.
void add_heap_history(std::span<const HeapEvent> events, HeldRuns& runs);

}  // namespace gcconv::fragments
