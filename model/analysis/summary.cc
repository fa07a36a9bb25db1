#include "model/analysis/summary.h"

#include <algorithm>
#include <utility>

namespace gcconv {
namespace {

double fold(Fold how, std::optional<double> so_far, double value) {
  if (!so_far) return value;
  switch (how) {
    case Fold::kMax:
      return std::max(*so_far, value);
    case Fold::kMin:
      return std::min(*so_far, value);
    case Fold::kSum:
      return *so_far + value;
    default:
      return value;
  }
}

}  // namespace

std::optional<Nanos> Summary::pause_total() const {
  return run.covers.pauses ? pauses.total.value_or_zero() : stated_pause_total.value();
}

std::optional<Nanos> Summary::pause_max() const {
  return run.covers.pauses ? pauses.longest : stated_pause_max;
}

std::optional<Nanos> Summary::paused_within() const {
  const std::optional<Nanos> total = pause_total();
  if (!total) return std::nullopt;
  return std::clamp(*total, run.paused_past_end, kMaxElapsed) - run.paused_past_end +
         run.paused_at_start;
}

void Summarizer::on_pause(const Pause& pause) {
  Summary& s = summary_;
  s.pauses.add(pause.duration);
  s.pause_log.add(pause.start, pause.duration);
  if (pause.kind) s.by_kind[static_cast<std::size_t>(*pause.kind)].pauses.add(pause.duration);
  s.by_cause[pause.cause].pauses.add(pause.duration);
  if (pause.failure == Failure::kEvacuation || pause.failure == Failure::kPinned) {
    ++s.evacuation_failures;
  }
  if (pause.cpu) s.gc_cpu.add(pause.cpu->user + pause.cpu->system);
  keep_max(s.heap_before_max, pause.heap.before);
  keep_max(s.heap_committed_max, pause.heap.committed);
}

void Summarizer::on_cycle(const Cycle& cycle) {
  Summary& s = summary_;
  if (cycle.gc_id && (!s.first_gc_id || cycle.gc_id < s.first_gc_id)) s.first_gc_id = cycle.gc_id;
  s.allocated.add(cycle.allocated);
  s.promoted.add(cycle.promoted);
  if (cycle.pause_time > Nanos{}) {
    s.stated_pause_total.add(cycle.pause_time);
    keep_max(s.stated_pause_max, cycle.longest_pause);
  }
  keep_max(s.heap_before_max, cycle.heap.before);
  if (cycle.dotnet) s.gc_cpu.add(cycle.dotnet->sampled_cpu);
  if (!cycle.complete) {
    ++s.cycles_unfinished;
    return;
  }

  ++s.cycles;
  ++s.by_kind[static_cast<std::size_t>(cycle.kind)].cycles;
  ++s.by_cause[cycle.cause].cycles;
  if (cycle.pause_time) s.cycle_pauses.add(*cycle.pause_time);
  add_heap(cycle);
  if (cycle.kind == CycleKind::kOld) {
    s.last_old_start = cycle.duration ? cycle.start.elapsed : std::nullopt;
    s.last_old_end = cycle.start.shifted(cycle.duration.value_or(Nanos{})).elapsed;
  }
  if (cycle.dotnet) {
    Summary::DotnetGeneration& generation =
        s.generations[std::clamp(cycle.dotnet->generation, 0, 2)];
    ++(cycle.dotnet->background ? generation.background : generation.blocking);
    if (cycle.pause_time) generation.pause_time.add(*cycle.pause_time);
  }
}

void Summarizer::add_heap(const Cycle& cycle) {
  Summary& s = summary_;
  live_.add(cycle);
  keep_max(s.heap_committed_max, cycle.heap.committed);
  if (!cycle.heap.after) return;
  keep_max(s.heap_after_max, cycle.heap.after);
  s.heap_after_last = cycle.heap.after;
  if (cycle.start.elapsed) {
    s.heap_after.add({*cycle.start.elapsed + cycle.duration.value_or(Nanos{}), *cycle.heap.after});
  }
}

void Summarizer::on_safepoint(const Safepoint& safepoint) {
  summary_.safepoints.add(safepoint.duration);
  keep_max(summary_.time_to_safepoint_max, safepoint.time_to_safepoint);
}

void Summarizer::on_stall(const Stall& stall) {
  if (stall.kind == StallKind::kAllocation) summary_.allocation_stalls.add(stall.duration);
}

void Summarizer::on_sample(const Sample& sample) {
  Summary& s = summary_;
  if (const Fold how = sample.kind.info().fold; how != Fold::kNone) {
    std::optional<double>& so_far = s.folded[sample.kind.index()];
    so_far = fold(how, so_far, sample.value);
  } else if (sample.kind.is("g1_young_type")) {
    ++s.g1_young_types[sample.detail];
  } else if (sample.kind.is("g1_mmu_violation")) {
    ++s.g1_mmu_violations;
  } else if (sample.kind.is("zgc_warmup_cycle")) {
    ++s.zgc_warmup_cycles;
  } else if (sample.kind.is("shenandoah_trigger")) {
    ++s.shenandoah_triggers[sample.detail];
  } else if (sample.kind.is("shenandoah_degenerated")) {
    ++s.shenandoah_degenerated[sample.detail];
  } else if (sample.kind.is("shenandoah_full")) {
    ++s.shenandoah_full[sample.detail];
  }
}

void Summarizer::on_statistic(const Statistic& statistic) {
  constexpr std::size_t kMaxRows = 1000;
  std::vector<Statistic>& table = summary_.zgc_statistics;
  if (table.empty() || table.back().table != statistic.table) {
    ++summary_.zgc_statistics_tables;
    table.clear();
  }
  if (table.size() < kMaxRows) table.push_back(statistic);
}

void Summarizer::on_marker(const Marker& marker) {
  if (marker.kind == MarkerKind::kGap) gaps_.add(marker.duration);
}

void Summarizer::finish(const Run& run) {
  Summary& s = summary_;
  s.run = run;
  s.allocated.add(run.allocated_after_last_cycle);
  // Without the lines that close cycles, it is not known which figures belong together.
  if (!run.covers.cycles) s.allocated = s.promoted = {};
  s.live = live_.trend(run);
  if (const std::optional<Nanos> gaps = gaps_.value_or_zero();
      gaps && run.first.elapsed && run.last.elapsed) {
    s.duration = std::max(*run.last.elapsed - *run.first.elapsed - *gaps, Nanos{});
  }
  for (std::size_t i = 0; i < kMmuWindows.size(); ++i) {
    if (!run.covers.pauses || !(s.duration >= kMmuWindows[i])) continue;
    s.busiest[i] = s.pause_log.busiest(kMmuWindows[i], *run.first.elapsed, run.paused_at_start,
                                       run.paused_past_end);
  }
  s.percentiles = s.pause_log.percentiles();
}

void Pool::add(Summary& run) {
  Summary& s = pooled_;
  duration_.add(run.duration);
  s.cycles += run.cycles;
  s.cycles_unfinished += run.cycles_unfinished;
  for (std::size_t i = 0; i < s.by_kind.size(); ++i) s.by_kind[i].cycles += run.by_kind[i].cycles;
  if (!run.run.covers.pauses) {
    ++runs_without_pauses_;
    return;
  }
  s.run.covers.pauses = true;
  s.pauses.add(run.pauses);
  s.pause_log.absorb(run.pause_log);
  if (run.duration) {
    measured_duration_.add(run.duration);
    measured_pauses_.add(run.paused_within());
  }
}

Summary& Pool::finish() {
  pooled_.duration = duration_.value();
  pooled_.percentiles = pooled_.pause_log.percentiles();
  return pooled_;
}

std::optional<double> Pool::throughput_pct() const {
  return running_pct(measured_pauses_.value_or_zero(), measured_duration_.value());
}

std::optional<double> running_pct(std::optional<Nanos> paused, std::optional<Nanos> duration) {
  if (!paused || !duration || *duration <= Nanos{}) return std::nullopt;
  const Nanos running = std::max(*duration - *paused, Nanos{});
  return 100 * static_cast<double>(running.count()) / static_cast<double>(duration->count());
}

}  // namespace gcconv
