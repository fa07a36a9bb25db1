#include "parsers/fragments/jvm_counters.h"

#include "model/runtimes/hotspot/terms.h"

namespace gcconv::fragments {
namespace {

template <typename T>
std::optional<T> growth(const std::optional<T>& from, const std::optional<T>& to) {
  return from && to ? std::optional(*to - *from) : std::nullopt;
}

}  // namespace

Totals totals_between(const JvmCounters& from, const JvmCounters& to, Collector collector) {
  Totals totals{.heap = {.committed = to.committed}};
  // Shenandoah counts each phase as a full collection, and adds its concurrent time to GCT.
  if (collector == hotspot::kShenandoah) return totals;
  totals.pause_time = growth(from.gc_time, to.gc_time);
  // ZGC counts pauses, of which a cycle has three or more.
  if (collector == hotspot::kZgc) return totals;
  totals.young_cycles = growth(from.young, to.young);
  totals.full_cycles = growth(from.full, to.full);
  if (to.has_no_concurrent_cycles) totals.mixed_cycles = totals.old_cycles = 0;
  if (to.concurrent || to.has_no_concurrent_cycles) return totals;

  // Before there was a CGC column, CMS counted the two pauses of each concurrent cycle in FGC, and
  // G1 counted them nowhere. G1 starts such a cycle only in a young collection.
  if (collector == hotspot::kCms) totals.full_cycles.reset();
  if (!collector.known() && to.suspects.cms && totals.full_cycles > 0)
    totals.full_cycles_bound = Bound::kAtMost;
  const bool may_be_g1 = collector.known() ? collector == hotspot::kG1 : to.suspects.g1;
  if (may_be_g1 && totals.pause_time && to.young > 0) totals.pause_time_bound = Bound::kAtLeast;
  return totals;
}

}  // namespace gcconv::fragments
