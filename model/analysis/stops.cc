#include "model/analysis/stops.h"

#include <algorithm>
#include <utility>

namespace gcconv {
namespace {

using namespace std::chrono_literals;

// A failed young pause and the full ones after it share a safepoint.
constexpr std::size_t kMostPausesInSafepoint = 4;

Standstill stop_for(const Pause& pause) {
  Standstill stop{.start = pause.start,
                  .duration = pause.duration,
                  .paused = pause.duration,
                  .name = pause.name,
                  .cause = pause.cause,
                  .gc_id = pause.gc_id,
                  .heap = pause.heap,
                  .cpu = pause.cpu,
                  .where = pause.where};
  for (const Phase& phase : pause.phases) {
    if (phase.depth == 1 &&
        (!stop.longest_phase || phase.duration > stop.longest_phase->duration)) {
      stop.longest_phase = phase;
    }
  }
  return stop;
}

}  // namespace

bool is_inside(const Pause& pause, const Safepoint& safepoint) {
  // A log's line can be stamped well after the event on a busy machine, but its order is right.
  const bool from_log = safepoint.where.line.has_value();
  if (from_log && pause.duration > safepoint.duration + 1ms) return false;
  if (!pause.start.elapsed || !safepoint.start.elapsed) return true;
  const Nanos slack = from_log ? Nanos(100ms) : Nanos(50us);
  const Nanos middle = *pause.start.elapsed + pause.duration / 2;
  return middle >= *safepoint.start.elapsed - slack &&
         middle <= *safepoint.start.elapsed + safepoint.duration + slack;
}

void Stops::add(Standstill stop) {
  if (!admits(stop.duration)) return;
  stops_.push_back(std::move(stop));
  if (stops_.size() / 2 > limit_) sorted();
}

const std::vector<Standstill>& Stops::sorted() {
  std::ranges::stable_sort(stops_, std::greater<>(), &Standstill::duration);
  if (stops_.size() > limit_) {
    shortest_kept_ = stops_[limit_].duration;
    stops_.resize(limit_);
  }
  return stops_;
}

void Stops::merge(Stops& other) {
  for (Standstill& stop : other.stops_) add(std::move(stop));
  pauses.add(other.pauses);
  stalls.add(other.stalls);
  has_pacing |= other.has_pacing;
  if (!without_pauses) without_pauses = other.without_pauses;
  if (!without_safepoints) without_safepoints = other.without_safepoints;
}

void StopCollector::on_pause(const Pause& pause) {
  stops_.pauses.add(pause.duration);
  if (waiting_.size() == kMostPausesInSafepoint) release_oldest();
  waiting_.push_back(pause);
}

void StopCollector::release_oldest() {
  if (stops_.admits(waiting_.front().duration)) stops_.add(stop_for(waiting_.front()));
  waiting_.pop_front();
}

void StopCollector::on_safepoint(const Safepoint& safepoint) {
  std::size_t inside = 0;
  Nanos paused{};
  for (auto pause = waiting_.rbegin(); pause != waiting_.rend() && is_inside(*pause, safepoint);
       ++pause) {
    if (inside > 0 && paused + pause->duration > safepoint.duration + 1ms) break;
    ++inside;
    paused += pause->duration;
  }
  while (waiting_.size() > inside) release_oldest();

  Standstill stop{.name = safepoint.name};
  if (inside > 0) stop = stop_for(*std::ranges::max_element(waiting_, {}, &Pause::duration));
  waiting_.clear();
  if (inside == 0 || safepoint.duration - paused > std::max<Nanos>(paused, 1ms)) {
    stop.kind = StopKind::kSafepoint;
    stop.where = safepoint.where;
  }
  stop.start = safepoint.start;
  stop.duration = std::max(safepoint.duration, paused);
  stop.time_to_safepoint = safepoint.time_to_safepoint;
  stop.operation = safepoint.name;
  if (inside > 0) stop.paused = paused;
  stops_.add(std::move(stop));
}

void StopCollector::on_stall(const Stall& stall) {
  stops_.stalls.add(stall.duration);
  stops_.add({.kind = StopKind::kStall,
              .start = stall.start,
              .duration = stall.duration,
              .name = name_for(stall.kind),
              .thread = stall.thread,
              .where = stall.where});
}

void StopCollector::finish(const Run& run) {
  while (!waiting_.empty()) release_oldest();
  stops_.label(run.id);
  stops_.has_pacing = run.collector == Collector::kShenandoah;
  if (!run.covers.pauses) stops_.without_pauses = run;
  if (!run.covers.safepoints) stops_.without_safepoints = run;
}

}  // namespace gcconv
