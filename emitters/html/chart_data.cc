#include "emitters/html/chart_data.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace gcconv {
namespace {

constexpr std::size_t kMaxSampleSeries = 24;

bool is_longer(const StopPoint& a, const StopPoint& b) { return a.duration > b.duration; }

bool is_charted(SampleKind kind, const RuntimeProfile& runtime) {
  return std::ranges::any_of(runtime.sample_charts, [&](const SampleChart& chart) {
    return std::ranges::find(chart.lines, kind, &SampleChart::Line::kind) != chart.lines.end();
  });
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

// Only the first level, so that no time counts twice. Where a cycle works on two generations, that
// level may be a mere heading, and the second then counts.
void ChartCollector::add_phases(ByName<Tally>& totals, const std::vector<Phase>& phases) const {
  for (const Phase& phase : phases) {
    const int deepest = phase.generation == Generation::kUnknown ? 1 : 2;
    const bool is_heading =
        runtime_.is_heading_phase != nullptr && runtime_.is_heading_phase(phase);
    if (phase.depth <= deepest && !is_heading) totals[phase.name].add(phase.duration);
  }
}

void ChartCollector::on_pause(const Pause& pause) {
  add_phases(data_.pause_phases, pause.phases);
  add_stop(pause.kind && pause.kind != CycleKind::kUnknown ? word_for(*pause.kind) : "pause",
           pause.start,
           {.duration = pause.duration,
            .name = pause.name,
            .cause = pause.cause,
            .gc_id = pause.gc_id,
            .line = pause.where.line});
}

// A safepoint that is little more than the pause inside it would only hide that pause.
void ChartCollector::on_stop(const Stop& stop) {
  const Safepoint* safepoint = stop.safepoint;
  if (safepoint == nullptr || safepoint->duration < 2 * stop.paused + std::chrono::milliseconds(1))
    return;
  add_stop(
      "safepoint", safepoint->start,
      {.duration = safepoint->duration, .name = safepoint->name, .line = safepoint->where.line});
}

void ChartCollector::on_stall(const Stall& stall) {
  add_stop("stall", stall.start,
           {.duration = stall.duration, .name = name_for(stall.kind), .line = stall.where.line});
}

void ChartCollector::on_cycle(const Cycle& cycle) {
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

  for (const Space space : runtime_.charted_spaces) {
    if (const std::optional<Bytes> size = cycle.spaces[space].after) {
      add_sample(ChartData::kSpaceSeries, space->name, point_for(*size));
    }
  }
}

void ChartCollector::on_sample(const Sample& sample) {
  if (sample.start.elapsed && is_charted(sample.kind, runtime_)) {
    add_sample(sample.kind->name, sample.detail.view(),
               {.time = *sample.start.elapsed, .value = sample.value, .gc_id = sample.gc_id});
  }
}

}  // namespace gcconv
