#include "model/analysis/catalog.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace gcconv {
namespace {

using enum Collector;
using enum Worse;
using S = const Summary&;

template <typename T>
Value known_if(bool known, const T& value) {
  return known ? value_of(value) : Value();
}

Value per_second(std::optional<Bytes> bytes, S s) {
  if (!bytes || !s.duration || *s.duration <= Nanos{}) return {};
  return static_cast<double>(*bytes) / to_seconds(*s.duration);
}

template <std::size_t Window>
Value mmu(S s) {
  return s.busiest[Window] ? value_of(running_pct(s.busiest[Window]->paused, kMmuWindows[Window]))
                           : Value();
}

// A count of what only `collector` does, which is 0 under any other.
Value count_under(Collector collector, S s, bool covered, Count count) {
  if (s.run.collector == collector || count > 0) {
    return known_if((covered && s.run.covers.cycles) || count > 0, count);
  }
  return known_if(s.run.collector != kUnknown || s.run.runtime != Runtime::kHotspot, 0);
}

Count sum_of(const ByName<Count>& counts) {
  Count sum = 0;
  for (const auto& entry : counts.entries()) sum += entry.figures;
  return sum;
}

// Only ZGC reports stalls. Shenandoah and .NET hold up threads too, but give no record of it.
bool stalls_known(S s) { return s.run.covers.stalls || s.allocation_stalls.count > 0; }

bool cycle_pauses_known(S s) {
  return s.run.covers.cycles && (s.run.covers.pauses || s.cycle_pauses.longest > Nanos{});
}

Value time_since(std::optional<Nanos> then, S s) {
  if (!then || !s.run.last.elapsed) return {};
  return Seconds{std::max(*s.run.last.elapsed - *then, Nanos{})};
}

// The warm-up cycles are a JVM's first, so a log that starts later cannot count them.
Value zgc_warmed_by(Count needed, S s) {
  if (s.run.collector != kZgc) return {};
  const bool from_start =
      s.first_gc_id ? s.first_gc_id == 0
                    : s.run.elapsed_is_uptime && s.run.first.elapsed < std::chrono::seconds(1);
  return known_if(s.zgc_warmup_cycles >= needed || from_start,
                  s.zgc_warmup_cycles >= needed ? 1 : 0);
}

Value zgc_time_since_last(S s) {
  if (s.run.collector != kZgc) return {};
  if (s.last_old_end) return time_since(s.last_old_end, s);
  return is_known(zgc_warmed_by(1, s)) ? seconds_of(s.run.last.elapsed) : Value();
}

// clang-format off
constexpr Metric kMetrics[] = {
    {"Identity", "source", "The file, member of an archive or rotated set", [](S s) { return value_of(s.run.id.source); }, kNeither, true},
    {"Identity", "run", "The number of the run within its source, from 1", [](S s) { return value_of(s.run.id.number); }},
    {"Identity", "format", "The format that the runtime wrote", [](S s) { return value_of(s.run.format); }, kNeither, true},
    {"Identity", "runtime", "hotspot or dotnet", [](S s) { return value_of(s.run.runtime); }, kNeither, true},
    {"Identity", "runtime_version", "The runtime's version", [](S s) { return value_of(s.run.runtime_version); }, kNeither, true},
    {"Identity", "collector", "The garbage collector", [](S s) { return value_of(s.run.collector); }, kNeither, true},
    {"Identity", "pid", "The process id", [](S s) { return value_of(s.run.pid); }},
    {"Identity", "process", "The name of the process", [](S s) { return value_of(s.run.process); }, kNeither, true},
    {"Identity", "label", "The pod, container or host", [](S s) { return value_of(s.run.label); }, kNeither, true},
    {"Identity", "start_time", "The first timestamp, in UTC", [](S s) { return value_of(s.run.first.wall); }, kNeither, true},
    {"Identity", "duration_s", "First to last timestamp, less gaps in a rotated set", [](S s) { return seconds_of(s.duration); }},

    {"Cycles", "cycles", "Completed collections", [](S s) { return known_if(s.run.covers.cycles, s.cycles); }, kHigher},
    {"Cycles", "cycles_young", "Those of the young generation", [](S s) { return known_if(s.run.covers.cycles, s.of(CycleKind::kYoung).cycles); }, kHigher},
    {"Cycles", "cycles_mixed", "Those of the young generation and part of the old (G1)", [](S s) { return known_if(s.run.covers.cycles, s.of(CycleKind::kMixed).cycles); }, kHigher},
    {"Cycles", "cycles_old", "Concurrent ones, over the old generation or the whole heap", [](S s) { return known_if(s.run.covers.cycles, s.of(CycleKind::kOld).cycles); }, kHigher},
    {"Cycles", "cycles_full", "Stop-the-world ones, over the whole heap", [](S s) { return known_if(s.run.covers.cycles, s.of(CycleKind::kFull).cycles); }, kHigher},
    {"Cycles", "cycles_unfinished", "Collections that were undone, aborted, cancelled or cut off", [](S s) { return known_if(s.run.covers.cycles, s.cycles_unfinished); }},
    {"Cycles", "evacuation_failures", "G1 pauses that found no room to copy to", [](S s) { return count_under(kG1, s, s.run.covers.failures, s.evacuation_failures); }, kHigher},

    {"Pauses", "pauses", "Stop-the-world intervals for GC; a nested one counts once", [](S s) { return known_if(s.run.covers.pauses, s.pauses.count); }, kHigher},
    {"Pauses", "pause_total_ms", "Their sum", [](S s) { return value_of(s.pause_total()); }, kHigher},
    {"Pauses", "pause_mean_ms", "Their mean", [](S s) { return known_if(s.run.covers.pauses, s.pauses.mean()); }, kHigher},
    {"Pauses", "pause_max_ms", "The longest", [](S s) { return value_of(s.pause_max()); }, kHigher},
    {"Pauses", "pause_p50_ms", "Their median, by nearest rank", [](S s) { return known_if(s.run.covers.pauses, s.percentiles.p50); }, kHigher},
    {"Pauses", "pause_p90_ms", "Their 90th percentile, by nearest rank", [](S s) { return known_if(s.run.covers.pauses, s.percentiles.p90); }, kHigher},
    {"Pauses", "pause_p99_ms", "Their 99th percentile, by nearest rank", [](S s) { return known_if(s.run.covers.pauses, s.percentiles.p99); }, kHigher},
    {"Pauses", "pause_p999_ms", "Their 99.9th percentile, by nearest rank", [](S s) { return known_if(s.run.covers.pauses, s.percentiles.p999); }, kHigher},
    {"Pauses", "throughput_pct", "The share of duration_s that was not paused", [](S s) { return value_of(running_pct(s.paused_within(), s.duration)); }, kLower},

    {"Pause time per cycle", "cycle_pause_total_ms", "Pause time of all completed cycles", [](S s) { return known_if(cycle_pauses_known(s), s.cycle_pauses.total.value_or_zero()); }, kHigher},
    {"Pause time per cycle", "cycle_pause_mean_ms", "Mean pause time of a completed cycle, its pauses added up", [](S s) { return known_if(cycle_pauses_known(s), s.cycle_pauses.mean()); }, kHigher},
    {"Pause time per cycle", "cycle_pause_max_ms", "The most pause time in one completed cycle", [](S s) { return known_if(cycle_pauses_known(s), s.cycle_pauses.longest); }, kHigher},

    {"Minimum mutator utilisation", "mmu_10ms_pct", "The share not paused of the worst 10 ms", mmu<0>, kLower},
    {"Minimum mutator utilisation", "mmu_100ms_pct", "The share not paused of the worst 100 ms", mmu<1>, kLower},
    {"Minimum mutator utilisation", "mmu_1s_pct", "The share not paused of the worst second", mmu<2>, kLower},
    {"Minimum mutator utilisation", "mmu_10s_pct", "The share not paused of the worst 10 s", mmu<3>, kLower},
    {"Minimum mutator utilisation", "mmu_60s_pct", "The share not paused of the worst minute", mmu<4>, kLower},

    {"Other stops", "allocation_stalls", "Times that a thread waited for ZGC to free memory", [](S s) { return known_if(stalls_known(s), s.allocation_stalls.count); }, kHigher},
    {"Other stops", "allocation_stall_total_ms", "Their sum, over all threads", [](S s) { return known_if(stalls_known(s), s.allocation_stalls.total.value_or_zero()); }, kHigher},
    {"Other stops", "allocation_stall_max_ms", "The longest", [](S s) { return known_if(stalls_known(s), s.allocation_stalls.longest); }, kHigher},
    {"Other stops", "safepoints", "Stops of all threads, for GC or not", [](S s) { return known_if(s.run.covers.safepoints, s.safepoints.count); }, kHigher},
    {"Other stops", "safepoint_total_ms", "Their sum, time to safepoint included", [](S s) { return known_if(s.run.covers.safepoints, s.safepoints.total.value_or_zero()); }, kHigher},
    {"Other stops", "time_to_safepoint_max_ms", "The longest wait for all threads to stop", [](S s) { return value_of(s.time_to_safepoint_max); }, kHigher},

    {"Heap", "heap_before_max_bytes", "The most heap in use before a pause or cycle", [](S s) { return value_of(s.heap_before_max); }, kHigher},
    {"Heap", "heap_after_max_bytes", "The most heap in use after a completed cycle", [](S s) { return value_of(s.heap_after_max); }, kHigher},
    {"Heap", "heap_after_last_bytes", "Heap in use after the last completed cycle that tells it", [](S s) { return value_of(s.heap_after_last); }, kHigher},
    {"Heap", "heap_committed_max_bytes", "The most heap committed", [](S s) { return value_of(s.heap_committed_max); }, kHigher},
    {"Heap", "heap_max_bytes", "The configured limit of the heap", [](S s) { return value_of(s.run.heap_max); }},
    {"Heap", "live_bytes", "The live set: the end of a line fitted to the heap's floor after old collections", [](S s) { return s.live ? value_of(s.live->last.bytes) : Value(); }, kHigher},
    {"Heap", "live_is_upper_bound", "1 when those floors still hold some garbage, as after concurrent cycles, else 0", [](S s) { return s.live ? value_of(s.live->is_upper_bound ? 1 : 0) : Value(); }},
    {"Heap", "live_growth_bytes_per_s", "The slope of that line", [](S s) { return s.live ? value_of(s.live->bytes_per_second) : Value(); }, kHigher},

    {"Work", "allocated_bytes", "Bytes that the program allocated, up to its last collection", [](S s) { return value_of(s.allocated.value()); }, kHigher},
    {"Work", "allocation_rate_bytes_per_s", "allocated_bytes over duration_s", [](S s) { return per_second(s.allocated.value(), s); }, kHigher},
    {"Work", "promoted_bytes", "Bytes that young collections moved to the old generation", [](S s) { return value_of(s.promoted.value()); }, kHigher},
    {"Work", "promotion_rate_bytes_per_s", "promoted_bytes over duration_s", [](S s) { return per_second(s.promoted.value(), s); }, kHigher},
    {"Work", "gc_cpu_ms", "JVM: user and system time within pauses. .NET: CPU samples in GC", [](S s) { return value_of(s.gc_cpu.value()); }, kHigher},

    {"Coverage", "unrecognized_lines", "Lines that looked like GC output, but were not understood", [](S s) { return value_of(s.run.unrecognized_lines); }},
    {"Coverage", "dropped_messages", "Messages or events that the runtime said it lost", [](S s) { return value_of(s.run.dropped_messages); }},

    {".NET", "gen0_cycles", "Collections of gen0", [](S s) { return value_of(s.generations[0].blocking + s.generations[0].background); }, kHigher},
    {".NET", "gen1_cycles", "Collections of gen1", [](S s) { return value_of(s.generations[1].blocking + s.generations[1].background); }, kHigher},
    {".NET", "gen2_background_cycles", "Collections of gen2 that were announced as background", [](S s) { return value_of(s.generations[2].background); }, kHigher},
    {".NET", "gen2_blocking_cycles", "The other collections of gen2", [](S s) { return value_of(s.generations[2].blocking); }, kHigher},
    {".NET", "gen0_pause_mean_ms", "Mean pause time of a gen0 collection", [](S s) { return value_of(s.generations[0].pause_time.mean()); }, kHigher},
    {".NET", "gen1_pause_mean_ms", "Mean pause time of a gen1 collection", [](S s) { return value_of(s.generations[1].pause_time.mean()); }, kHigher},
    {".NET", "gen2_pause_mean_ms", "Mean pause time of a gen2 collection of either kind", [](S s) { return value_of(s.generations[2].pause_time.mean()); }, kHigher},
    {".NET", "peak_working_set_bytes", "The peak working set, from kernel events", [](S s) { return value_of(s.run.peak_working_set); }, kHigher},
    {".NET", "peak_virtual_bytes", "The peak of virtual memory, from kernel events", [](S s) { return value_of(s.run.peak_virtual); }, kHigher},

    {"G1", "g1_normal_cycles", "Young collections of the type Normal", [](S s) { return count_under(kG1, s, true, s.g1_young_types.of("Normal")); }},
    {"G1", "g1_concurrent_start_cycles", "Young collections that started marking", [](S s) { return count_under(kG1, s, true, s.g1_young_types.of("Concurrent Start")); }},
    {"G1", "g1_prepare_mixed_cycles", "Young collections just before mixed ones; before JDK 11 they count as Normal", [](S s) { return count_under(kG1, s, true, s.g1_young_types.of("Prepare Mixed")); }},
    {"G1", "g1_mmu_violations", "Pauses that took their time slice past the pause goal", [](S s) { return count_under(kG1, s, s.run.covers.mmu_violations, s.g1_mmu_violations); }, kHigher},

    {"ZGC", "zgc_warmup_cycles", "Completed cycles with the cause Warmup", [](S s) { return count_under(kZgc, s, true, s.zgc_warmup_cycles); }},
    {"ZGC", "zgc_is_warm", "1 after three warm-up cycles, else 0", [](S s) { return zgc_warmed_by(3, s); }},
    {"ZGC", "zgc_duration_trustable", "1 after one warm-up cycle, when ZGC trusts its estimate of cycle duration, else 0", [](S s) { return zgc_warmed_by(1, s); }},
    {"ZGC", "zgc_time_since_last_cycle_s", "From the end of the last whole-heap cycle, or JVM start, to the end of the run", zgc_time_since_last},
    {"ZGC", "zgc_statistics_tables", "Statistics tables in the log", [](S s) { return count_under(kZgc, s, true, s.zgc_statistics_tables); }},

    {"CMS", "cms_time_since_cycle_start_s", "From the start of the last background cycle to the end of the run", [](S s) { return s.run.collector == kCms ? time_since(s.last_old_start, s) : Value(); }},
    {"CMS", "cms_time_since_cycle_end_s", "From the end of the last background cycle to the end of the run", [](S s) { return s.run.collector == kCms && s.last_old_start ? time_since(s.last_old_end, s) : Value(); }},

    {"Shenandoah", "shenandoah_degenerated_cycles", "Cycles that were finished in a pause", [](S s) { return count_under(kShenandoah, s, true, sum_of(s.shenandoah_degenerated)); }, kHigher},
    {"Shenandoah", "shenandoah_degenerated_outside_cycles", "Of those, the ones that failed outside a cycle", [](S s) { return count_under(kShenandoah, s, true, s.shenandoah_degenerated.of("Outside of Cycle")); }, kHigher},
    {"Shenandoah", "shenandoah_degenerated_roots_cycles", "The ones that failed while scanning roots", [](S s) { return count_under(kShenandoah, s, true, s.shenandoah_degenerated.of("Roots")); }, kHigher},
    {"Shenandoah", "shenandoah_degenerated_mark_cycles", "The ones that failed while marking", [](S s) { return count_under(kShenandoah, s, true, s.shenandoah_degenerated.of("Mark")); }, kHigher},
    {"Shenandoah", "shenandoah_degenerated_evacuation_cycles", "The ones that failed while evacuating", [](S s) { return count_under(kShenandoah, s, true, s.shenandoah_degenerated.of("Evacuation")); }, kHigher},
    {"Shenandoah", "shenandoah_degenerated_update_refs_cycles", "The ones that failed while updating references", [](S s) { return count_under(kShenandoah, s, true, s.shenandoah_degenerated.of("Update Refs") + s.shenandoah_degenerated.of("Update References")); }, kHigher},
    {"Shenandoah", "shenandoah_full_cycles", "Full compactions, also those that a degenerated cycle went on to", [](S s) { return count_under(kShenandoah, s, true, sum_of(s.shenandoah_full)); }, kHigher},
};
// clang-format on

std::string_view group_of_sample(std::string_view name) {
  if (name.starts_with("g1_")) return "G1";
  if (name.starts_with("zgc_")) return "ZGC";
  return name.starts_with("cms_") ? "CMS" : "Shenandoah";
}

// Each fold of samples goes after the last metric of its collector.
std::vector<Metric> list_metrics() {
  std::vector<Metric> metrics(std::begin(kMetrics), std::end(kMetrics));
  for (std::size_t i = 0; i < std::size(kSampleInfos); ++i) {
    const SampleInfo& info = kSampleInfos[i];
    if (info.fold == Fold::kNone) continue;
    const std::string_view group = group_of_sample(info.name);
    const auto last = std::find_if(metrics.rbegin(), metrics.rend(),
                                   [&](const Metric& m) { return m.group == group; });
    metrics.insert(last.base(), {.group = group,
                                 .name = info.metric.empty() ? info.name : info.metric,
                                 .meaning = info.meaning,
                                 .sample = i});
  }
  return metrics;
}

Value read_fold(const Metric& metric, S s) {
  const std::optional<double> value = s.folded[metric.sample];
  if (!value || !std::isfinite(*value)) return {};
  const Unit unit = unit_of(metric.name);
  const bool whole = unit == Unit::kBytes || (unit == Unit::kNone && *value == std::floor(*value));
  if (!whole) return *value;
  return known_if(std::abs(*value) < 1e18, std::llround(*value));
}

}  // namespace

const std::vector<Metric>& all_metrics() {
  static const std::vector<Metric> kAll = list_metrics();
  return kAll;
}

std::vector<std::string_view> metric_names() {
  std::vector<std::string_view> names;
  for (const Metric& metric : all_metrics()) names.push_back(metric.name);
  return names;
}

std::optional<std::size_t> find_metric(std::string_view name) {
  static const auto kIndexes = [] {
    std::unordered_map<std::string_view, std::size_t> indexes;
    for (const Metric& metric : all_metrics()) indexes.emplace(metric.name, indexes.size());
    return indexes;
  }();
  const auto found = kIndexes.find(name);
  return found == kIndexes.end() ? std::nullopt : std::optional(found->second);
}

MetricRow::MetricRow(const Summary& summary) {
  values_.reserve(all_metrics().size());
  for (const Metric& metric : all_metrics()) {
    values_.push_back(metric.read != nullptr ? metric.read(summary) : read_fold(metric, summary));
  }
}

MetricRow::MetricRow(std::span<const NamedValue> saved) : values_(all_metrics().size()) {
  for (const NamedValue& metric : saved) {
    if (const std::optional<std::size_t> index = find_metric(metric.name)) {
      values_[*index] = metric.value;
    }
  }
}

}  // namespace gcconv
