#include "model/analysis/core/stop_joiner.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

// Whether `pause`, which came just before `safepoint`, took place inside it.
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

}  // namespace

void StopJoiner::on_pause(const Pause& pause) {
  if (waiting_ == kMostPausesInSafepoint) emit_oldest_alone();
  waiting(waiting_++) = pause;
}

void StopJoiner::on_safepoint(const Safepoint& safepoint) {
  Stop stop{.safepoint = &safepoint};
  // From the latest pause backwards, for as long as they fit.
  std::size_t inside = 0;
  for (; inside < waiting_; ++inside) {
    const Pause& pause = waiting(waiting_ - 1 - inside);
    if (!is_inside(pause, safepoint)) break;
    if (inside > 0 && stop.paused + pause.duration > safepoint.duration + 1ms) break;
    stop.paused += pause.duration;
    if (inside == 0 || pause.duration >= stop.longest_pause->duration) stop.longest_pause = &pause;
  }
  while (waiting_ > inside) emit_oldest_alone();
  stop.pauses = inside;
  emit(stop);
  waiting_ = 0;
}

void StopJoiner::finish(const Run& /*run*/) {
  while (waiting_ > 0) emit_oldest_alone();
}

void StopJoiner::emit_oldest_alone() {
  emit({.longest_pause = &waiting(0), .pauses = 1, .paused = waiting(0).duration});
  oldest_ = (oldest_ + 1) % pauses_.size();
  --waiting_;
}

void StopJoiner::emit(const Stop& stop) {
  for (StopSink* sink : sinks_) sink->on_stop(stop);
}

}  // namespace gcconv
