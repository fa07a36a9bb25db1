// The memory that a JVM takes besides its heap, for the limit of its container.
//
// Only native memory tracking measures it, and even that misses what native libraries allocate. The
// resident size also holds as much of the heap as was ever touched, which may be all that is
// committed, so only what it has beyond that is sure to lie outside. Under ZGC without generations
// it counts a page once for each of three mappings, and says nothing. For the rest there is an
// assumption. The samples of `gcconv record` also give the most that can be outside, which is what
// the process took beyond the heap in use, and the assumption is then kept between the two.
#pragma once

#include <optional>
#include <string>

#include "model/analysis/core/analyses.h"

namespace gcconv::hotspot {

struct OutsideHeap {
  std::optional<double> bytes;  // empty if that is still rising, or nothing shows it
  double share_of_heap = 0;     // for the collector's own tables, where `bytes` lacks them
  Bound bound = Bound::kAtLeast;
  std::string note;  // a sentence on where the figure is from, or on why there is none
};

OutsideHeap outside_heap_of(const Analyses& a);

}  // namespace gcconv::hotspot
