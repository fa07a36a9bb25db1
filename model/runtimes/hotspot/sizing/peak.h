// The most that may have been live between floors.
//
// A floor shows one moment. Between two of them the heap after young collections rises, and all of
// that rise may have been live for a while: a backlog that drained, or a job that ended. So it
// counts as live, unless the input shows that it was garbage.
//
// It shows that if the heap's own growth set off several collections, each at the top of such a
// rise, and their floors are alike. Even then only the steady trickle into the old generation is
// taken for garbage, and what came faster than that still counts. This errs towards too much where
// the load varies. It errs towards too little for data that lives and dies between two young
// collections.
#pragma once

#include "model/analysis/liveset/heap_history.h"

namespace gcconv::hotspot {

// `ceiling` is the most that any collection left, which the result does not pass.
double peak_between_floors(const HeapHistory& history, double ceiling);

}  // namespace gcconv::hotspot
