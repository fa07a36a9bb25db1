#include "emitters/html/chart_data.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "model/records/fields.h"

namespace gcconv {
namespace {

constexpr std::size_t kMaxSampleSeries = 24;

constexpr auto kChartedSamples =
    words("g1_ihop_threshold_bytes", "g1_ihop_occupancy_bytes", "g1_copied_bytes", "zgc_live_bytes",
          "zgc_allocated_bytes", "zgc_reclaimed_bytes", "cms_promotion_rate_bytes_per_s",
          "cms_allocation_rate_bytes_per_s");

bool is_longer(const StopPoint& a, const StopPoint& b) { return a.duration > b.duration; }

void add_phases(ByName<Tally>& totals, const std::vector<Phase>& phases) {
  for (const Phase& phase : phases) {
    // Only the first level, so that no time counts twice. Generational ZGC's only names the
    // generation.
    const int deepest = phase.generation == Generation::kUnknown ? 1 : 2;
    if (phase.depth <= deepest && !phase.name.view().starts_with("Young Generation") &&
        phase.name != "Old Generation") {
      totals[phase.name].add(phase.duration);
    }
  }
}

}  // namespace

void StopSeries::add(const StopPoint& point) {
  ++count_;
  spread_.add(point);
  longest_.push_back(point);
  std::ranges::push_heap(longest_, is_longer);
  limit_to(kMaxChartPoints);
}

void StopSeries::limit_to(std::size_t max_points) {
  spread_.limit_to(max_points);
  for (; longest_.size() > max_points / 4; longest_.pop_back()) {
    std::ranges::pop_heap(longest_, is_longer);
  }
}

std::vector<StopPoint> StopSeries::points() const {
  std::vector<StopPoint> all = spread_.points();
  all.insert(all.end(), longest_.begin(), longest_.end());
  const auto identity = [](const StopPoint& point) {
    return std::tuple(point.time, point.duration, point.line);
  };
  std::ranges::sort(all, {}, identity);
  all.erase(std::ranges::unique(all, {}, identity).begin(), all.end());
  return all;
}

void ChartData::limit_to(std::size_t max_points) {
  for (auto& [kind, series] : stops) series.limit_to(max_points);
  for (auto& [name, series] : samples) series.limit_to(max_points / 2);
  heap_before.limit_to(max_points);
  heap_after.limit_to(max_points);
  heap_committed.limit_to(max_points / 2);
}

void ChartCollector::add_stop(std::string_view kind, const Stamp& start, StopPoint point) {
  if (!start.elapsed) return;
  point.time = *start.elapsed;
  data_.stops[kind].add(point);
}

void ChartCollector::add_sample(std::string_view name, std::string_view detail,
                                const ValuePoint& point) {
  const std::pair key(name, detail);
  if (data_.samples.size() == kMaxSampleSeries && !data_.samples.contains(key)) return;
  data_.samples[key].add(point);
}

void ChartCollector::on_pause(const Pause& pause) {
  EvidenceCollector::on_pause(pause);
  add_phases(data_.pause_phases, pause.phases);
  add_stop(pause.kind ? word_for(*pause.kind) : "pause", pause.start,
           {.duration = pause.duration,
            .name = pause.name,
            .cause = pause.cause,
            .gc_id = pause.gc_id,
            .line = pause.where.line});
  paused_since_safepoint_ = std::min(paused_since_safepoint_ + pause.duration, kMaxElapsed);
}

// One that is little more than the pause inside it would only hide that pause.
void ChartCollector::on_safepoint(const Safepoint& safepoint) {
  EvidenceCollector::on_safepoint(safepoint);
  if (safepoint.duration <
      2 * std::exchange(paused_since_safepoint_, {}) + std::chrono::milliseconds(1))
    return;
  add_stop("safepoint", safepoint.start,
           {.duration = safepoint.duration, .name = safepoint.name, .line = safepoint.where.line});
}

void ChartCollector::on_stall(const Stall& stall) {
  EvidenceCollector::on_stall(stall);
  add_stop("stall", stall.start,
           {.duration = stall.duration, .name = name_for(stall.kind), .line = stall.where.line});
}

void ChartCollector::on_cycle(const Cycle& cycle) {
  EvidenceCollector::on_cycle(cycle);
  add_phases(data_.concurrent_phases, cycle.phases);
  if (!cycle.start.elapsed) return;
  const Nanos end = *cycle.start.elapsed + cycle.duration.value_or(Nanos{});
  const auto point_for = [&](Bytes size) {
    return ValuePoint{end, static_cast<double>(size), cycle.name, cycle.gc_id};
  };
  const auto add = [&](auto& series, std::optional<Bytes> size) {
    if (size) series.add(point_for(*size));
  };
  add(data_.heap_before, cycle.heap.before);
  add(data_.heap_after, cycle.heap.after);
  add(data_.heap_committed, cycle.heap.committed);
  add(data_.allocated, cycle.allocated);
  add(data_.promoted, cycle.promoted);

  const auto spaces = cycle.dotnet
                          ? std::vector{Space::kGen1, Space::kGen2, Space::kLoh, Space::kPoh}
                          : std::vector{Space::kOld, Space::kHumongous, Space::kMetaspace};
  for (const Space space : spaces) {
    if (const std::optional<Bytes> size = cycle.spaces[space].after) {
      add_sample("space_after_bytes", word_for(space), point_for(*size));
    }
  }
}

void ChartCollector::on_sample(const Sample& sample) {
  EvidenceCollector::on_sample(sample);
  const std::string_view name = sample.kind.info().name;
  if (sample.start.elapsed && std::ranges::find(kChartedSamples, name) != kChartedSamples.end()) {
    add_sample(name, sample.detail.view(),
               {.time = *sample.start.elapsed, .value = sample.value, .gc_id = sample.gc_id});
  }
}

void ChartCollector::finish(const Run& run) {
  EvidenceCollector::finish(run);
  data_.evidence = std::move(EvidenceCollector::result());
}

}  // namespace gcconv
