// A leak that has filled the heap. It can rise no further, and so looks level.
#pragma once

#include <optional>
#include <vector>

#include "model/analysis/liveset/heap_history.h"

namespace gcconv {

// The last floor, or a higher one from just before it.
std::optional<Floor> fullest_at_end(const HeapHistory& history, RunSpan span);

// The collections from the start of the rise to the first that left the heap full. Empty unless
// the heap ended full or the program died, or if that came at once, as in a heap that is too small
// to start in. A cache or a job that outgrows the heap looks the same as a leak.
std::vector<Floor> rise_to_limit(Bytes live, const HeapHistory& history, const Run& run,
                                 RunSpan span);

}  // namespace gcconv
