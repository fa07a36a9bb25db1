#include "model/analysis/pauses/longest_stops.h"

#include <algorithm>
#include <utility>

#include "model/records/profile.h"
#include "model/records/sorting.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

ListedStop listed_stop_for(const Pause& pause) {
  ListedStop stop{.start = pause.start,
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
  for (const Phase& phase : pause.phases) {
    const bool rules = phase.duration > pause.duration / 2 && stop.longest_phase;
    if (rules && std::pair(phase.depth, phase.duration) >
                     std::pair(stop.longest_phase->depth, stop.longest_phase->duration)) {
      stop.longest_phase = phase;
    }
  }
  return stop;
}

}  // namespace

void LongestStops::add(ListedStop stop) {
  if (!admits(stop.duration)) return;
  stops_.push_back(std::move(stop));
  if (stops_.size() / 2 > limit_) sorted();
}

const std::vector<ListedStop>& LongestStops::sorted() {
  sort_stably(stops_, std::greater<>(), &ListedStop::duration);
  if (stops_.size() > limit_) {
    shortest_kept_ = stops_[limit_].duration;
    stops_.resize(limit_);
  }
  return stops_;
}

void LongestStops::merge(LongestStops& other) {
  for (ListedStop& stop : other.stops_) add(std::move(stop));
  longest_pause = std::max(longest_pause, other.longest_pause);
  stalls.add(other.stalls);
  lacks_records |= other.lacks_records;
  if (!open_pause) open_pause = other.open_pause;
  in_delay.merge(other.in_delay);
  if (!pacing_collector.known()) pacing_collector = other.pacing_collector;
  if (!partial_format.known()) partial_format = other.partial_format;
  if (!without_pauses) without_pauses = other.without_pauses;
  if (!without_safepoints) without_safepoints = other.without_safepoints;
}

LongestStopFinder::LongestStopFinder(std::size_t limit, Delay delay, const Run& run)
    : stops_(limit), runtime_(run.runtime) {
  if (run.around) matcher_.emplace(delay, *run.around);
}

void LongestStopFinder::add(ListedStop stop) {
  if (matcher_) matcher_->add(stop);
  stops_.add(std::move(stop));
}

void LongestStopFinder::on_stop(const Stop& stop) {
  const Safepoint* safepoint = stop.safepoint;
  const Nanos duration = stop.duration();
  stops_.longest_pause = std::max(stops_.longest_pause, stop.paused);
  if (!stops_.admits(duration) && !(matcher_ && matcher_->may_overlap(stop.start(), duration)))
    return;
  if (safepoint == nullptr) return add(listed_stop_for(*stop.longest_pause));

  const bool has_pause = stop.longest_pause != nullptr;
  ListedStop listed =
      has_pause ? listed_stop_for(*stop.longest_pause) : ListedStop{.name = safepoint->name};
  if (kind_of(stop) == StopKind::kSafepoint) {
    listed.kind = StopKind::kSafepoint;
    listed.where = safepoint->where;
  }
  listed.start = safepoint->start;
  listed.duration = duration;
  listed.time_to_safepoint = safepoint->time_to_safepoint;
  listed.operation = safepoint->name;
  listed.is_for_gc =
      runtime_->is_gc_operation != nullptr && runtime_->is_gc_operation(safepoint->name.view());
  if (has_pause) listed.paused = stop.paused;
  add(std::move(listed));
}

void LongestStopFinder::on_stall(const Stall& stall) {
  stops_.stalls.add(stall.duration);
  add({.kind = StopKind::kStall,
       .start = stall.start,
       .duration = stall.duration,
       .name = name_for(stall.kind),
       .thread = stall.thread,
       .spread = stall.spread,
       .where = stall.where});
}

// It may have lasted any time.
void LongestStopFinder::on_marker(const Marker& marker) {
  if (marker.kind == MarkerKind::kOpenPause &&
      (!matcher_ || matcher_->may_overlap(marker.start, kMaxElapsed)))
    stops_.open_pause = marker;
}

void LongestStopFinder::on_loss(const Loss& loss) {
  stops_.lacks_records = true;
  if (matcher_) matcher_->add(loss);
}

void LongestStopFinder::finish(const Run& run) {
  if (matcher_) stops_.in_delay = matcher_->finish(run);
  stops_.set_run(run.id);
  if (hides_pacing(run)) stops_.pacing_collector = run.collector;
  if (run.format->is_partial()) stops_.partial_format = run.format;
  if (!run.covers.pauses) stops_.without_pauses = run;
  if (!run.covers.safepoints && run.runtime->stops_for_more_than_gc)
    stops_.without_safepoints = run;
}

}  // namespace gcconv
