// What heap a JVM's work needs. `size` and every rule that advises a heap go by this.
//
// A heap that is too small kills a program, and one that is too large costs only memory. So the
// heap must suit the most that may have been live, and the run itself outranks the model: a heap
// that had room is never doubted for a peak that nothing proves, and one that ran out of room is
// never trusted. The model holds near the heap that ran, and only for the load that the input had.
#pragma once

#include <optional>

#include "model/analysis/liveset/sizing.h"
#include "model/runtimes/hotspot/sizing/workload.h"

namespace gcconv::hotspot {

// A larger heap, in which pauses take less of the time.
struct Relief {
  Bytes heap = 0;
  double paused_pct = 0;
};

struct Recommendation {
  Bytes heap = 0;
  // Less than `heap` where that is only a step towards it.
  Bytes least = 0;
  std::optional<Relief> relief;  // where pauses take too much of the time, and a heap nearby helps
};

// Rounded up. G1's heaps come in steps of 2 MiB.
Bytes as_heap(double size);

Outlook outlook_of(const Workload& work, double heap);
Recommendation recommend(const Workload& work);

}  // namespace gcconv::hotspot
