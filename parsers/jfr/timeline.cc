#include "parsers/jfr/timeline.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "model/records/sorting.h"

namespace gcconv::jfr {
namespace {

// Each time was rounded on its way from ticks.
constexpr Nanos kClockRounding = std::chrono::microseconds(1);

Nanos end_of(const Safepoint& safepoint) { return *safepoint.start.elapsed + safepoint.duration; }

bool frees_concurrently(const Cycle& cycle) { return cycle.collector->young_is_concurrent; }

// Once CMS has swept, a full collection takes nothing from its cycle.
bool swept_before(const Cycle& cycle, Nanos time) {
  return std::ranges::any_of(cycle.phases, [&](const Phase& phase) {
    return phase.name == "Concurrent Sweep" && *phase.start.elapsed + phase.duration <= time;
  });
}

// With CMSScavengeBeforeRemark, a young collection runs inside the remark pause. No other
// collection runs inside another's pause. Pauses that merely seem to were timed on processors whose
// counters differ.
bool is_part_of(const Pause& inner, const Timeline::PlayedPause& outer) {
  const Nanos start = *inner.start.elapsed;
  if (start < outer.start || start >= outer.end) return false;
  if (inner.cause == "CMS Final Remark") return true;
  if (start + inner.duration > outer.end) return false;
  // Without its GarbageCollection event a pause has no cause to go by.
  if (inner.cause.empty() && outer.is_cms_remark) return true;
  // Two recordings of one JVM that were joined can both have the event.
  return inner.gc_id == outer.gc_id && start == outer.start;
}

}  // namespace

void Timeline::add(Collection&& collection) {
  const auto entry = std::make_shared<Entry>(std::move(collection));
  const Collection& added = entry->collection;
  Nanos first = added.start();
  Nanos last = first + added.cycle.duration.value_or(Nanos{});
  for (const Pause& pause : added.pauses) {
    const Nanos start = *pause.start.elapsed;
    first = std::min(first, start);
    last = std::max(last, start);
    steps_.push_back({start, Action::kPause, entry, &pause});
  }
  if (!added.has_cycle) return;
  steps_.push_back({first, Action::kBegin, entry});
  steps_.push_back({added.ended ? last : Nanos::max(), Action::kEnd, entry});
}

void Timeline::add_concurrent_mode_failure(Nanos time) {
  steps_.push_back({time, Action::kModeFailure});
}

void Timeline::add_break(Nanos time) { steps_.push_back({time, Action::kBreak}); }

void Timeline::play(Nanos frontier, RunSink& sink) {
  // Of two pauses that start together, the longer holds the other.
  const auto order = [](const Step& step) {
    return std::tuple(step.time, step.action, step.pause ? -step.pause->duration : Nanos{});
  };
  std::ranges::stable_sort(steps_, {}, order);
  sort_stably(safepoints_, {}, end_of);

  auto safepoint = safepoints_.begin();
  const auto play_safepoints = [&](Nanos until) {
    for (; safepoint != safepoints_.end() && end_of(*safepoint) <= until; ++safepoint) {
      sink.on_safepoint(*safepoint);
    }
  };
  auto step = steps_.begin();
  for (; step != steps_.end() && (step->time < frontier || frontier == Nanos::max()); ++step) {
    play_safepoints(step->time);
    take(*step, sink);
  }
  play_safepoints(frontier);
  steps_.erase(steps_.begin(), step);
  safepoints_.erase(safepoints_.begin(), safepoint);
  play_stalls(frontier, sink);
}

void Timeline::play_stalls(Nanos frontier, RunSink& sink) {
  const auto start_of = [](const Stall& stall) { return *stall.start.elapsed; };
  sort_stably(stalls_, {}, start_of);
  const auto later = std::ranges::lower_bound(stalls_, frontier, {}, start_of);
  std::for_each(stalls_.begin(), later, [&](const Stall& stall) { sink.on_stall(stall); });
  stalls_.erase(stalls_.begin(), later);
}

void Timeline::take(const Step& step, RunSink& sink) {
  switch (step.action) {
    case Action::kBreak:
      allocation_.interrupt();
      concurrent_allocation_.interrupt();
      break;
    case Action::kModeFailure:
      mode_failed_ = true;
      break;
    case Action::kBegin:
      begin(step.entry->collection);
      break;
    case Action::kPause:
      pause(*step.pause, *step.entry, sink);
      break;
    case Action::kEnd:
      end(*step.entry, sink);
      break;
  }
}

void Timeline::begin(Collection& collection) {
  Cycle& cycle = collection.cycle;
  if (cycle.kind == CycleKind::kFull) {
    last_full_start_ = collection.start();
    // The id in a ConcurrentModeFailure event depends on the JDK; its time does not.
    if (std::exchange(mode_failed_, false) && cycle.collector == hotspot::kCms) {
      cycle.failure = Failure::kConcurrentMode;
      for (Pause& pause : collection.pauses) pause.failure = cycle.failure;
    }
  }
  if (frees_concurrently(cycle) || is_stop_the_world(cycle)) {
    has_allocation_ |= frees_concurrently(cycle) || cycle.heap.before;
    sampled_by_last_collection_ =
        std::max(sampled_by_last_collection_, collection.sampled_before.value_or(0));
  }
  if (frees_concurrently(cycle)) {
    concurrent_allocation_.begin(cycle, collection.sampled_before);
  } else if (is_stop_the_world(cycle)) {
    allocation_.observe(cycle.heap, cycle.spaces[kYoungSpace], cycle.spaces[kOldSpace]);
    cycle.allocated = allocation_.take();
    promotion_.complete(cycle);
  }
}

void Timeline::pause(const Pause& pause, Entry& entry, RunSink& sink) {
  const Nanos start = *pause.start.elapsed;
  if (last_pause_ && is_part_of(pause, *last_pause_)) return;

  ++entry.pauses;
  entry.pause_time.add(pause.duration);
  entry.longest_pause = std::max(entry.longest_pause, pause.duration);
  if (last_pause_ && start < last_pause_->start) {
    ++late_pauses_;
    return;
  }
  if (last_pause_ && start + kClockRounding < last_pause_->end) ++overlapping_pauses_;
  last_pause_ = {.start = start,
                 .end = start + pause.duration,
                 .gc_id = pause.gc_id,
                 .is_cms_remark = entry.collection.cycle.collector == hotspot::kCms &&
                                  pause.name == "Pause Remark"};
  sink.on_pause(pause);
}

void Timeline::end(Entry& entry, RunSink& sink) {
  Cycle& cycle = entry.collection.cycle;
  if (entry.collection.has_all_pauses) {
    cycle.pauses = entry.pauses;
    cycle.pause_time = entry.pause_time.value_or_zero();
    cycle.longest_pause = entry.longest_pause;
  }
  if (is_marking(cycle) && last_full_start_ >= entry.collection.start() &&
      !swept_before(cycle, *last_full_start_)) {
    cycle.complete = false;
  }
  if (frees_concurrently(cycle)) cycle.allocated = concurrent_allocation_.end(cycle);
  allocated_by_cycles_.add(cycle.allocated);
  sink.on_cycle(cycle);
}

}  // namespace gcconv::jfr
