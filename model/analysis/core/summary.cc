#include "model/analysis/core/summary.h"

#include <algorithm>
#include <utility>

#include "model/records/profile.h"

namespace gcconv {

std::optional<Count> Summary::cycle_count() const {
  const bool counts_every_kind = has_totals && std::ranges::count(uncounted, true) == 0;
  return run.covers.cycles || counts_every_kind ? std::optional(cycles) : std::nullopt;
}

std::optional<Count> Summary::cycle_count(CycleKind kind) const {
  const bool counted =
      (run.covers.cycles || has_totals) && !uncounted[static_cast<std::size_t>(kind)];
  return counted ? std::optional(of(kind).cycles) : std::nullopt;
}

std::optional<Nanos> Summary::pause_total() const {
  return run.covers.pauses ? pauses.total.value_or_zero() : stated_pause_total.value();
}

std::optional<Nanos> Summary::pause_max() const {
  return run.covers.pauses ? pauses.longest : stated_pause_max;
}

std::optional<Nanos> Summary::paused_within() const {
  const std::optional<Nanos> total = pause_total();
  if (!total || run.format->is_partial()) return std::nullopt;
  return run.pause_overhang.within(*total);
}

Doubts Summary::doubts() const {
  Doubts found = losses.doubts();
  found.lacks_records |= run.format->is_partial();
  return found;
}

Count Summary::pauses_missing() const {
  return losses.unsized() > 0 ? 0 : losses.most_pauses(most_pauses_in_cycle);
}

void Summarizer::add_to_groups(CycleKind kind, Name name, Name cause, const auto& add_to) {
  add_to(summary_.by_cause[cause]);
  if (runtime_->word_for_cycle == nullptr || kind == CycleKind::kUnknown) return;
  const Name word = runtime_->word_for_cycle(kind, name);
  add_to(summary_.by_own_word[word.empty() ? Name::intern(word_for(kind)) : word]);
}

void Summarizer::on_pause(const Pause& pause) {
  Summary& s = summary_;
  s.pauses.add(pause.duration);
  s.pause_log.add(pause.start, pause.duration);
  if (!pause.start.elapsed) {
    ++untimed_last_;
  } else {
    if (!untimed_first_) untimed_first_ = untimed_last_;
    untimed_last_ = 0;
  }
  if (pause.kind) s.by_kind[static_cast<std::size_t>(*pause.kind)].pauses.add(pause.duration);
  if (!runtime_->collections_share_pauses || !pause.gc_id) {
    add_to_groups(pause.kind.value_or(CycleKind::kUnknown), pause.name, pause.cause,
                  [&](CycleGroup& group) { group.pauses.add(pause.duration); });
  }
  if (pause.cpu) s.gc_cpu.add(pause.cpu->user + pause.cpu->system);
  keep_max(s.heap_before_max, pause.heap.before);
  keep_max(s.heap_committed_max, pause.heap.committed);
}

void Summarizer::on_cycle(const Cycle& cycle) {
  counted_.add(cycle);
  Summary& s = summary_;
  s.allocated.add(cycle.allocated);
  keep_max(s.largest_allocation, cycle.allocated);
  s.promoted.add(cycle.promoted);
  // See PromotionEstimator.
  s.promotion_is_estimated |=
      cycle.promoted && (cycle.kind == CycleKind::kMixed || cycle.failure != Failure::kNone);
  s.most_pauses_in_cycle = std::max(s.most_pauses_in_cycle, cycle.pauses.value_or(0));
  if (cycle.pause_time > Nanos{}) {
    s.stated_pause_total.add(cycle.pause_time);
    keep_max(s.stated_pause_max, cycle.longest_pause);
  }
  keep_max(s.heap_before_max, cycle.heap.before);
  s.gc_cpu.add(cycle.sampled_cpu);
  const Occupancy& metadata = cycle.spaces.with_role(SpaceRole::kMetadata).sizes;
  keep_max(s.metadata_max, metadata.before);
  keep_max(s.metadata_max, metadata.after);
  const bool has_share = runtime_->collections_share_pauses && cycle.pauses > 0;
  const auto add_own = [&](CycleGroup& group) {
    group.cycles += cycle.complete ? 1 : 0;
    if (!has_share) return;
    group.pauses.count += *cycle.pauses;
    group.pauses.total.add(cycle.pause_time);
    group.pauses.longest = std::max(group.pauses.longest, cycle.longest_pause.value_or(Nanos{}));
  };
  if (cycle.complete || has_share) add_to_groups(cycle.kind, cycle.name, cycle.cause, add_own);
  if (!cycle.complete) {
    ++s.cycles_unfinished;
    return;
  }

  ++s.cycles;
  ++s.by_kind[static_cast<std::size_t>(cycle.kind)].cycles;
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
  if (is_for_memory(stall.kind)) summary_.allocation_stalls.add(stall.duration);
  summary_.has_pacing |= stall.kind == StallKind::kPacing;
}

void Summarizer::on_marker(const Marker& marker) {
  if (marker.kind == MarkerKind::kOpenPause) summary_.open_pause = marker;
  summary_.logs_out_of_memory |= marker.kind == MarkerKind::kOutOfMemory;
}

void Summarizer::on_totals(const Totals& totals) {
  Summary& s = summary_;
  s.has_totals = true;
  counted_.add(totals);
  for (const auto& [kind, count] : CountedKinds::counts_in(totals)) {
    s.by_kind[static_cast<std::size_t>(kind)].cycles += count.value_or(0);
    s.cycles += count.value_or(0);
  }
  s.stated_pause_total.add(totals.pause_time);
  s.full_cycles_bound = joined(s.full_cycles_bound, totals.full_cycles_bound);
  s.stopped_time_bound = joined(s.stopped_time_bound, totals.pause_time_bound);
  totals_lack_pause_time_ |= !totals.pause_time;
  totals_duration_.add(totals.duration);
  keep_max(s.heap_before_max, totals.heap.before);
  keep_max(s.heap_after_max, totals.heap.after);
  keep_max(s.heap_committed_max, totals.heap.committed);
  if (totals.heap.after) s.heap_after_last = totals.heap.after;
}

// One interval without a count makes the run's count unknown.
void Summarizer::finish(const Run& run) {
  Summary& s = summary_;
  s.run = run;
  for (std::size_t i = 0; i < summary_.uncounted.size(); ++i)
    summary_.uncounted[i] = counted_.leaves_out(static_cast<CycleKind>(i), run);
  if (run.format->cuts_times) s.stopped_time_bound = Bound::kAtLeast;
  if (totals_lack_pause_time_) s.stated_pause_total = {};
  s.allocated.add(run.allocated_after_last_cycle);
  // Without the lines that close cycles, it is not known which figures belong together.
  if (!run.covers.cycles) s.allocated = s.promoted = {};
  if (!run.covers.allocation) s.allocated = {};
  // A log that was cut in mid-line has one pause without a time. With more of them at either end,
  // the times that it has are not of the whole run.
  const bool is_timed = run.first.elapsed && run.last.elapsed &&
                        std::max(untimed_first_.value_or(0), untimed_last_) <= 1;
  if (const std::optional<Nanos> gaps = s.losses.time_in_gaps(); gaps && is_timed) {
    s.duration = std::max(*run.last.elapsed - *run.first.elapsed - *gaps, Nanos{});
  }
  // A time window cannot split an interval, so rates are over the intervals that it kept.
  if (const std::optional<Nanos> counted = totals_duration_.value()) s.duration = counted;
  for (std::size_t i = 0; i < kMmuWindows.size(); ++i) {
    if (!run.covers.pauses || run.format->is_partial() || !(s.duration >= kMmuWindows[i])) continue;
    s.busiest[i] = s.pause_log.busiest(kMmuWindows[i], *run.first.elapsed, run.pause_overhang);
  }
  // The collections that such a runtime logs are the slow ones, and are no sample of the rest.
  if (!run.format->is_partial()) s.percentiles = s.pause_log.percentiles(s.pauses_missing());
}

std::optional<double> running_pct(std::optional<Nanos> paused, std::optional<Nanos> duration) {
  if (!paused || !duration || *duration <= Nanos{}) return std::nullopt;
  const Nanos running = std::max(*duration - *paused, Nanos{});
  return 100 * static_cast<double>(running.count()) / static_cast<double>(duration->count());
}

}  // namespace gcconv
