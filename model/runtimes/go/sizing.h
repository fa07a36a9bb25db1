// What heap a Go program's work needs.
#pragma once

#include <span>

#include "model/analysis/core/analyses.h"
#include "model/analysis/liveset/sizing.h"

namespace gcconv::go {

// The least GOGC that would keep GC under 5% of the CPU, within reason. Empty for too few cycles.
std::optional<Count> recommended_gogc(const Analyses& a);
// Empty for too few cycles.
std::optional<double> gc_cpu_pct_at(Count gogc, const Analyses& a);

Sizing size_heap(const Analyses& a, std::span<const Bytes> heaps);

}  // namespace gcconv::go
