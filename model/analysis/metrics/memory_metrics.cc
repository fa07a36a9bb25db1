#include "model/analysis/metrics/memory_metrics.h"

#include <algorithm>

#include "model/analysis/core/summary.h"
#include "model/analysis/liveset/live_set.h"

namespace gcconv {
namespace {

Figure per_second(const Figure& bytes, const Summary& s, Nanos unmeasured = {}) {
  const std::optional<double> amount = number_in(bytes.value);
  if (!amount || !(s.duration > unmeasured)) return {};
  return {*amount / to_seconds(*s.duration - unmeasured), bytes.bound};
}

Figure allocated(const Analyses& a) {
  const Summary& s = summary_of(a);
  return loosened({value_of(s.allocated.value()), s.run.allocation_bound},
                  s.run.covers.allocation_to_end ? Bound::kExact : Bound::kEstimate);
}

// The next collection comes when eden is full again, so one eden is the most that can go unseen.
Figure allocated_unseen(const Analyses& a) {
  const Summary& s = summary_of(a);
  if (!s.allocated.value()) return {};
  if (!s.run.covers.allocation_to_end) return value_of(s.largest_allocation);
  const Bytes after_last_sample = s.run.allocation_resolution.value_or(0);
  const bool has_eden = s.largest_allocation && !s.run.collector->young_is_concurrent;
  return value_of(has_eden ? std::min(after_last_sample, *s.largest_allocation)
                           : after_last_sample);
}

Figure promoted(const Analyses& a) {
  const Summary& s = summary_of(a);
  return {value_of(s.promoted.value()),
          s.promotion_is_estimated ? Bound::kEstimate : Bound::kExact};
}

Figure live_bytes(const Analyses& a) {
  const std::optional<LiveSize>& live = a.get<LiveSet>().trend().size;
  if (!live) return {};
  return {live->bytes, live->is_upper_bound ? Bound::kAtMost : Bound::kEstimate};
}

Figure share_of_heap_limit(const Figure& bytes, const Run& run) {
  const std::optional<Bytes> limit = run.heap_max ? run.heap_max : run.heap_max_estimate;
  if (!is_known(bytes.value) || !(limit > 0)) return {};
  return loosened({100 * *number_in(bytes.value) / static_cast<double>(*limit), bytes.bound},
                  run.heap_max ? Bound::kExact : Bound::kEstimate);
}

constexpr Metric kHeapMetrics[] = {
    {.name = "heap_before_max_bytes",
     .meaning = "The most heap in use before a pause or cycle",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).heap_before_max); },
     .worse = Worse::kHigher},
    {.name = "heap_after_max_bytes",
     .meaning = "The most heap in use after a completed cycle",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).heap_after_max); },
     .worse = Worse::kHigher},
    {.name = "heap_after_last_bytes",
     .meaning = "Heap in use after the last completed cycle that tells it",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).heap_after_last); },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "heap_committed_max_bytes",
     .meaning = "The most heap committed",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).heap_committed_max); },
     .worse = Worse::kHigher},
    {.name = "heap_max_bytes",
     .meaning = "The configured limit of the heap",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).run.heap_max); },
     .basis = Basis::kStated},
    {.name = "live_bytes",
     .meaning = "The live set, as the last collection of the whole heap shows it",
     .read = live_bytes,
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "live_is_upper_bound",
     .meaning = "1 when that still holds some garbage, as after a concurrent cycle, else 0",
     .read = [](const Analyses& a) -> Figure {
       const std::optional<LiveSize>& live = a.get<LiveSet>().trend().size;
       return live ? value_of(live->is_upper_bound ? 1 : 0) : Value();
     },
     .basis = Basis::kStated},
    {.name = "live_growth_bytes_per_s",
     .meaning = "How fast the live set grew at the end; unknown where a leak is not decided",
     .read = [](const Analyses& a) -> Figure {
       const std::optional<Growth>& growth = a.get<LiveSet>().trend().growth;
       return {growth ? value_of(growth->bytes_per_second) : Value(), Bound::kEstimate};
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "live_pct",
     .meaning = "live_bytes, as a share of the heap's limit",
     .read = [](const Analyses& a) -> Figure {
       return share_of_heap_limit(live_bytes(a), summary_of(a).run);
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "heap_after_last_pct",
     .meaning = "heap_after_last_bytes, as a share of the heap's limit",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return share_of_heap_limit(value_of(s.heap_after_last), s.run);
     },
     .worse = Worse::kHigher,
     .basis = Basis::kTypical},
    {.name = "metaspace_max_bytes",
     .meaning = "The most in use for classes at a collection: metaspace, or PermGen before JDK 8",
     .read = [](const Analyses& a) -> Figure {
       // ZGC's log counts in whole MiB, and says 0 for anything less.
       const std::optional<Bytes> most = summary_of(a).metadata_max;
       return most == 0 ? Figure(value_of(kMiB), Bound::kAtMost) : value_of(most);
     },
     .worse = Worse::kHigher},
    {.name = "out_of_memory_logged",
     .meaning = "1 if the input has an error for want of memory; a JVM's is in its own output",
     .read = [](const Analyses& a) -> Figure {
       return value_of(Count{summary_of(a).logs_out_of_memory ? 1 : 0});
     },
     .worse = Worse::kHigher,
     .basis = Basis::kStated},
};

constexpr Metric kWorkMetrics[] = {
    {.name = "allocated_bytes",
     .meaning = "Bytes that the program allocated",
     .read = allocated,
     .worse = Worse::kHigher},
    {.name = "allocated_unseen_max_bytes",
     .meaning = "The most that it can lack of what was allocated last: one eden, one sample, or 0",
     .read = allocated_unseen,
     .basis = Basis::kTotal},
    {.name = "allocation_rate_bytes_per_s",
     .meaning =
         "allocated_bytes over duration_s; in a folder of `record`, over the time that it is of",
     .read = [](const Analyses& a) -> Figure {
       const Summary& s = summary_of(a);
       return per_second(allocated(a), s, s.run.time_without_allocation.value_or(Nanos{}));
     },
     .worse = Worse::kHigher,
     .basis = Basis::kRate},
    {.name = "promoted_bytes",
     .meaning = "Bytes that young collections moved to the old generation",
     .read = promoted,
     .worse = Worse::kHigher},
    {.name = "promotion_rate_bytes_per_s",
     .meaning = "promoted_bytes over duration_s",
     .read = [](const Analyses& a) -> Figure { return per_second(promoted(a), summary_of(a)); },
     .worse = Worse::kHigher,
     .basis = Basis::kRate},
    {.name = "gc_cpu_ms",
     .meaning = "JVM: user and system time within pauses. .NET: CPU samples in GC. "
                "Go: all but idle marking",
     .read = [](const Analyses& a) -> Figure { return value_of(summary_of(a).gc_cpu.value()); },
     .worse = Worse::kHigher},
};

}  // namespace

void add_memory_metrics(std::vector<Metric>& metrics) {
  add_group(metrics, "Heap", kHeapMetrics);
  add_group(metrics, "Work", kWorkMetrics);
}

}  // namespace gcconv
