// The answer of `size` for a JVM.
#pragma once

#include <span>

#include "model/analysis/core/analyses.h"
#include "model/analysis/liveset/sizing.h"

namespace gcconv::hotspot {

// See RuntimeProfile::size_heap.
Sizing size_heap(const Analyses& a, std::span<const Bytes> heaps);

}  // namespace gcconv::hotspot
