// The least hard limit that is safe for a .NET run.
//
// The GC fits its budgets to the limit, so any limit well above what is live works, at the price of
// more collections. How many more depends on the processor's cache, the number of heaps and DATAS,
// and is not forecast.
#pragma once

#include <optional>
#include <span>

#include "model/analysis/core/analyses.h"
#include "model/analysis/liveset/sizing.h"

namespace gcconv::dotnet {

Bytes safe_hard_limit(const Analyses& a);
// The least memory in which a heap can have that limit.
Bytes container_for(Bytes hard_limit);
// What server GC would commit for this run under DATAS.
Bytes committed_under_datas(const Analyses& a);

Sizing size_heap(const Analyses& a, std::span<const Bytes> heaps);

}  // namespace gcconv::dotnet
