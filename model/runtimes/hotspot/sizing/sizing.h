// What heap a JVM's work needs.
#pragma once

#include <optional>
#include <span>

#include "model/analysis/core/analyses.h"
#include "model/analysis/liveset/sizing.h"

namespace gcconv::hotspot {

struct Recommendation {
  Bytes heap = 0;
  Bytes live = 0;  // the most that can have been live
  bool is_live_a_bound = false;
};

// A tenth above the least heap that fits. Empty if the run cannot be sized.
std::optional<Recommendation> recommended_heap(const Analyses& a);

// See RuntimeProfile::size_heap.
Sizing size_heap(const Analyses& a, std::span<const Bytes> heaps);

}  // namespace gcconv::hotspot
