// Two sets of runs, metric by metric.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/analysis/compare/condition.h"
#include "model/analysis/metrics/metric_row.h"

namespace gcconv {

// What people see of a comparison.
inline constexpr auto kHeadlineMetrics = words(
    "allocated_bytes", "allocation_rate_bytes_per_s", "promoted_bytes", "cycles", "cycles_full",
    "evacuation_failures", "pauses", "pause_total_ms", "pause_p50_ms", "pause_p99_ms",
    "pause_max_ms", "throughput_pct", "allocation_stalls", "heap_after_max_bytes",
    "heap_committed_max_bytes", "live_bytes", "gc_cpu_ms", "go_gc_cpu_pct", "duration_s");

struct Spread {
  double median = 0;
  double least = 0;
  double most = 0;
};

// One metric over the runs of one side.
struct SideFigure : Spread {
  Bound bound = Bound::kExact;  // of the median
  // The same, had each run's figure been at the low or the high end of its range.
  Spread if_low;
  Spread if_high;
  // The same again, with all that each run may have allocated after its last collection.
  Spread with_unseen;
  bool rests_on_a_part = false;
};

enum class Trend : std::uint8_t { kUnknown, kSame, kInconclusive, kBetter, kWorse, kChanged };
template <>
inline constexpr auto kWords<Trend> =
    words("unknown", "same", "inconclusive", "better", "worse", "changed");

struct Change {
  const Metric* metric = nullptr;
  // Unknown if any run of that side lacks the metric.
  std::optional<SideFigure> base;
  std::optional<SideFigure> candidate;
  Worse worse = Worse::kNeither;

  // Between the medians. Unknown from a baseline of zero.
  std::optional<double> percent() const;
  // A new median within the baseline's own spread is inconclusive. Outside it, a change of under 1%
  // counts as the same. It is unknown if a side's bounds leave room for another answer.
  Trend trend() const;
  // A condition on the change holds only if that is conclusive. Empty when a side is unknown, or
  // when what was not seen could change the answer.
  std::optional<bool> meets(const Condition& condition) const;
};

// A rate whose total has not changed is neither better nor worse: the same work only took another
// time. That is wrong for a service that allocated just as much in a run of another length.
Change compare_metric(const Metric& metric, std::span<const MetricRow> base,
                      std::span<const MetricRow> candidate);

// The ways in which the runs were not made alike.
struct Unlikeness {
  std::optional<Change> length;
  std::set<std::string_view> collectors;  // empty if all have the same
  std::optional<Change> heap;
  std::set<std::string_view> programs;  // empty unless one side has several
};
Unlikeness find_unlikeness(std::span<const MetricRow> base, std::span<const MetricRow> candidate);

}  // namespace gcconv
