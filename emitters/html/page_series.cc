#include "emitters/html/page_series.h"

#include <algorithm>

namespace gcconv {
namespace {

bool is_charted(SampleKind kind, const RuntimeProfile& runtime) {
  const auto has_it = [&](const SampleChart& chart) {
    return std::ranges::find(chart.lines, kind, &SampleChart::Line::kind) != chart.lines.end();
  };
  return std::ranges::any_of(runtime.sample_charts, has_it) ||
         std::ranges::any_of(process_charts(), has_it);
}

}  // namespace

void PageSeries::add_sample(std::string_view name, std::string_view detail,
                            const ValuePoint& point) {
  constexpr std::size_t kMostSeries = 32;
  const std::pair key(name, detail);
  if (samples.size() < kMostSeries || samples.contains(key)) samples[key].add(point);
}

// Only the first level, so that no time counts twice. Where a cycle works on two generations, that
// level may be a mere heading, and the second then counts. Returns the time that was added.
Nanos PageSeries::add_phases(ByName<Tally>& totals, const std::vector<Phase>& phases) const {
  Nanos added{};
  for (const Phase& phase : phases) {
    const int deepest = phase.generation == Generation::kUnknown ? 1 : 2;
    if (phase.depth > deepest) continue;
    if (runtime_.is_heading_phase != nullptr && runtime_.is_heading_phase(phase)) continue;
    totals[phase.name].add(phase.duration);
    added = std::min(added + phase.duration, kMaxElapsed);
  }
  return added;
}

void PageSeries::on_pause(const Pause& pause) {
  has_pause_phases |= !pause.phases.empty();
  const Nanos rest = pause.duration - add_phases(pause_phases, pause.phases);
  if (rest <= Nanos{}) return;
  Name name;
  if (rest > pause.duration / 2 && runtime_.main_work_of != nullptr)
    name = runtime_.main_work_of(pause);
  if (name.empty()) name = pause.phases.empty() ? pause.name : Name("(outside any phase)");
  pause_phases[name].add(rest);
}

void PageSeries::on_cycle(const Cycle& cycle) {
  add_phases(concurrent_phases, cycle.phases);
  if (!cycle.start.elapsed) return;
  const Nanos end = *cycle.start.elapsed + cycle.duration.value_or(Nanos{});
  for (const Space space : runtime_.charted_spaces) {
    const Occupancy& sizes = cycle.spaces[space];
    // The space for new objects is empty after a collection, so its size before says more.
    const bool is_emptied = space->role == SpaceRole::kNursery;
    if (const std::optional<Bytes> size = is_emptied ? sizes.before : sizes.after)
      add_sample(is_emptied ? kSpaceBefore : kSpaceAfter, space->name,
                 {end, static_cast<double>(*size)});
  }
}

void PageSeries::on_sample(const Sample& sample) {
  if (sample.start.elapsed && is_charted(sample.kind, runtime_))
    add_sample(sample.kind->name, sample.detail.view(), {*sample.start.elapsed, sample.value});
}

}  // namespace gcconv
