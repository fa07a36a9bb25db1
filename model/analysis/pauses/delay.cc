#include "model/analysis/pauses/delay.h"

#include <algorithm>

namespace gcconv {
namespace {

void keep_larger(std::optional<StopsInDelay::Overlap>& kept,
                 const std::optional<StopsInDelay::Overlap>& next) {
  if (next && next->length > Nanos{} &&
      (!kept || std::pair(next->length, next->stop.duration) >
                    std::pair(kept->length, kept->stop.duration))) {
    kept = next;
  }
}

}  // namespace

void StopsInDelay::merge(const StopsInDelay& other) {
  keep_larger(if_start, other.if_start);
  keep_larger(if_end, other.if_end);
  if (other.pauses.total.value() > pauses.total.value()) pauses = other.pauses;
  stalls.add(other.stalls);
  is_within_a_run |= other.is_within_a_run;
  lacks_records |= other.lacks_records;
}

bool DelayMatcher::may_overlap(const Stamp& start, Nanos duration) const {
  return start.elapsed && *start.elapsed <= if_start().end &&
         *start.elapsed + duration >= if_end().start;
}

void DelayMatcher::add(const ListedStop& stop) {
  const Nanos length = stop.spread.value_or(stop.duration);
  if (!may_overlap(stop.start, length)) return;
  const auto part_in = [&](Span span) {
    return Span{std::max(*stop.start.elapsed, span.start),
                std::min(*stop.start.elapsed + length, span.end)};
  };
  const auto overlap_of = [&](Span part) {
    return StopsInDelay::Overlap{stop, std::min(part.end - part.start, delay_.length)};
  };
  const Span part = part_in(if_start());
  // Its waits may lie anywhere in their spread, so all of them may be in this part.
  if (stop.spread) {
    if (part.end > part.start) found_.stalls.add(std::min(part.end - part.start, stop.duration));
    return;
  }
  keep_larger(found_.if_start, overlap_of(part));
  keep_larger(found_.if_end, overlap_of(part_in(if_end())));
  if (part.end <= part.start) return;
  if (stop.kind == StopKind::kStall) found_.stalls.add(part.end - part.start);
  if (stop.kind == StopKind::kPause) add_pause(part);
}

void DelayMatcher::add_pause(Span pause) {
  recent_pauses_.push_back(pause);
  in_recent_pauses_ += pause.end - pause.start;
  const Nanos from = pause.end - delay_.length;
  for (; recent_pauses_.size() > 1 && recent_pauses_.front().end <= from;
       recent_pauses_.pop_front()) {
    in_recent_pauses_ -= recent_pauses_.front().end - recent_pauses_.front().start;
  }
  const Nanos covered = in_recent_pauses_ - std::max(from - recent_pauses_.front().start, Nanos{});
  if (!(covered > found_.pauses.total.value())) return;
  found_.pauses = {.count = std::ssize(recent_pauses_)};
  found_.pauses.total.add(covered);
}

void DelayMatcher::add(const Loss& loss) {
  found_.lacks_records |= !loss.start.elapsed || may_overlap(loss.start, loss.duration);
}

StopsInDelay DelayMatcher::finish(const Run& run) {
  found_.is_within_a_run = run.first.elapsed <= time_ && run.last.elapsed >= if_start().end;
  return found_;
}

}  // namespace gcconv
