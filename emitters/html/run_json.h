// The parts of a run, as the page's scripts take them. The shapes are those of page/types.d.ts.
#pragma once

#include "emitters/html/reported_run.h"
#include "emitters/json_writer.h"

namespace gcconv {

// Each writes members of the run's object.

// Its figures, findings and tables.
void write_run_facts(JsonWriter& json, const ReportedRun& reported);
// With `rounds`, all but the lengths of pauses and stalls is a little coarser, and so smaller.
void write_run_records(JsonWriter& json, const ReportedRun& reported, bool rounds);
// What the commands `size`, `allocations` and `requests` say of it, and where a leak is heading.
void write_run_answers(JsonWriter& json, const ReportedRun& reported);

// An object with those of `names` that are not exact.
inline void write_bounds(JsonWriter& json, const MetricRow& metrics,
                         std::span<const std::string_view> names) {
  json.object([&] {
    for (const std::string_view name : names) {
      const Bound bound = metrics.figure(name).bound;
      if (bound != Bound::kExact) json.key(name).value(value_of(bound));
    }
  });
}

inline void write_flags(JsonWriter& json, const Flags& flags) {
  json.each(flags, [&](const Flag& flag) { json.value(flag.text()); });
}

// The metrics that the page shows by themselves, in its tiles and tables.
inline constexpr auto kShownMetrics =
    words("duration_s", "throughput_pct", "stopped_pct", "pauses", "pause_total_ms", "pause_p50_ms",
          "pause_p90_ms", "pause_p99_ms", "pause_p999_ms", "pause_max_ms", "cycles", "cycles_full",
          "allocation_stalls", "allocation_stall_total_ms", "allocated_bytes",
          "allocation_rate_bytes_per_s", "heap_after_max_bytes", "heap_max_bytes", "live_bytes",
          "live_growth_bytes_per_s", "go_gc_cpu_pct");

}  // namespace gcconv
