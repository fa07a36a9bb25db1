// Two sets of runs, metric by metric.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/analysis/catalog.h"
#include "model/analysis/condition.h"

namespace gcconv {

// What people see of a comparison.
inline constexpr auto kHeadlineMetrics =
    words("allocated_bytes", "allocation_rate_bytes_per_s", "promoted_bytes", "cycles",
          "cycles_full", "evacuation_failures", "pauses", "pause_total_ms", "pause_p50_ms",
          "pause_p99_ms", "pause_max_ms", "throughput_pct", "allocation_stalls",
          "heap_after_max_bytes", "live_bytes", "gc_cpu_ms", "go_gc_cpu_pct", "duration_s");

// One metric over the runs of one side.
struct Spread {
  double median = 0;
  double least = 0;
  double most = 0;
};

enum class Trend : std::uint8_t { kUnknown, kSame, kInconclusive, kBetter, kWorse, kChanged };
template <>
inline constexpr auto kWords<Trend> =
    words("unknown", "same", "inconclusive", "better", "worse", "changed");

struct Change {
  std::size_t metric = 0;
  // Unknown if any run of that side lacks the metric.
  std::optional<Spread> base;
  std::optional<Spread> candidate;

  // Between the medians. Unknown from a baseline of zero.
  std::optional<double> percent() const;
  // A new median within the baseline's own spread is inconclusive. Outside it, a change of
  // under 1% counts as the same.
  Trend trend() const;
  // A condition on the change holds only if that is conclusive. Empty when a side is unknown.
  std::optional<bool> meets(const Condition& condition) const;
};

Change compare_metric(std::size_t metric, std::span<const MetricRow> base,
                      std::span<const MetricRow> candidate);

// The ways in which the runs were not made alike, as sentences.
std::vector<std::string> unlike_conditions(std::span<const MetricRow> base,
                                           std::span<const MetricRow> candidate);

}  // namespace gcconv
