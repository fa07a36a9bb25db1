#include "model/analysis/summary.h"

#include <algorithm>
#include <utility>

namespace gcconv {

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
  if (pause.cpu) s.gc_cpu.add(pause.cpu->user + pause.cpu->system);
  keep_max(s.heap_before_max, pause.heap.before);
  keep_max(s.heap_committed_max, pause.heap.committed);
}

void Summarizer::on_cycle(const Cycle& cycle) {
  Summary& s = summary_;
  s.allocated.add(cycle.allocated);
  s.promoted.add(cycle.promoted);
  if (cycle.pause_time > Nanos{}) {
    s.stated_pause_total.add(cycle.pause_time);
    keep_max(s.stated_pause_max, cycle.longest_pause);
  }
  keep_max(s.heap_before_max, cycle.heap.before);
  s.gc_cpu.add(cycle.sampled_cpu);
  if (!cycle.complete) {
    ++s.cycles_unfinished;
    return;
  }

  ++s.cycles;
  ++s.by_kind[static_cast<std::size_t>(cycle.kind)].cycles;
  ++s.by_cause[cycle.cause].cycles;
  if (cycle.pause_time) s.cycle_pauses.add(*cycle.pause_time);
  add_heap(cycle);
}

void Summarizer::add_heap(const Cycle& cycle) {
  Summary& s = summary_;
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

void Summarizer::on_marker(const Marker& marker) {
  if (marker.kind == MarkerKind::kGap) gaps_.add(marker.duration);
}

void Summarizer::finish(const Run& run) {
  Summary& s = summary_;
  s.run = run;
  s.allocated.add(run.allocated_after_last_cycle);
  // Without the lines that close cycles, it is not known which figures belong together.
  if (!run.covers.cycles) s.allocated = s.promoted = {};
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

std::optional<double> running_pct(std::optional<Nanos> paused, std::optional<Nanos> duration) {
  if (!paused || !duration || *duration <= Nanos{}) return std::nullopt;
  const Nanos running = std::max(*duration - *paused, Nanos{});
  return 100 * static_cast<double>(running.count()) / static_cast<double>(duration->count());
}

}  // namespace gcconv
