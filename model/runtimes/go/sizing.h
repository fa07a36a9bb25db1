// What heap a Go program's work needs.
//
// It goes by the pacer's formula. A cycle's goal is the live heap plus GOGC percent of that, the
// stacks and the globals. What was allocated, over the room up to that goal, gives the number of
// cycles, and the overshoot that the trace shows is kept. CPU time is taken to go with that number.
// This holds for the same load and live heap. A GOMEMLIMIT that binds from the first line on looks
// like a low GOGC.
#pragma once

#include <span>

#include "model/analysis/core/analyses.h"
#include "model/analysis/liveset/sizing.h"
#include "model/runtimes/go/pacing.h"

namespace gcconv::go {

// The least GOGC that would keep GC under 5% of the CPU, within reason. Empty for too few cycles.
std::optional<Count> recommended_gogc(const Analyses& a);
// The least that lets the heap reach its goals under that GOGC.
Flag memory_limit_for(Count gogc, const Pacing& pacing);
// GOGC, and GOMEMLIMIT where the run's own would keep it from working.
Flags settings_for(Count gogc, const Pacing& pacing);
// "a live heap that peaked at 35.0 MiB and 120 MiB of stacks"
std::string peak_text(const Pacing& pacing);
// Empty for too few cycles.
std::optional<double> gc_cpu_pct_at(Count gogc, const Analyses& a);

Sizing size_heap(const Analyses& a, std::span<const Bytes> heaps);

}  // namespace gcconv::go
