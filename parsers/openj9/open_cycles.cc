// The part of Jvm that keeps the pause and the cycles that are under way.
#include <algorithm>
#include <utility>

#include "model/runtimes/openj9/profile.h"
#include "parsers/openj9/cycle_terms.h"
#include "parsers/openj9/jvm.h"

namespace gcconv::openj9 {
namespace {

// A global cycle is full until it outlasts its first pause.
CycleKind kind_of(Name type) {
  if (type == kScavenge || type == kPartial) return CycleKind::kYoung;
  if (type == kMarkPhase) return CycleKind::kOld;
  return type == kGlobal || type == kGlobalCollect ? CycleKind::kFull : CycleKind::kUnknown;
}

Collector collector_implied_by(Name type) {
  if (type == kScavenge) return kGencon;
  return type == kPartial || type == kMarkPhase || type == kGlobalCollect ? kBalanced : Collector();
}

}  // namespace

void Jvm::begin_stop(const Tag& tag, const Line& line) {
  if (std::exchange(is_stopped_, true)) {
    reading_.report(Problem::kLostPause,
                    "a pause is cut off, and the log goes on without its end; it was left out",
                    line.number);
    run.losses.lose_pause(stop_.where);
    send_ended_cycles();
    ++stops_;
  }
  stop_ = {.pause = {.start = stamp(tag)}, .where = run.at(line)};
  in_concurrent_ = false;
}

void Jvm::end_stop(const Tag& tag, const Line& line) {
  const std::optional<Nanos> duration = tag.millis("durationms");
  if (!duration) return run.report_unread(line);
  Pause& pause = stop_.pause;
  pause.start = run.start_of(stamp(tag), *duration);
  pause.duration = *duration;
  pause.name = "exclusive access";
  pause.where = run.at(line);
  if (pause.cpu) pause.cpu->real = *duration;
  share_out(pause);
  run.send_pause(pause);
  if (const std::optional<Nanos> wait = stop_.time_to_stop; wait && plausible(*wait + *duration)) {
    run.sink->on_safepoint({.start = run.start_of(pause.start, *wait),
                            .duration = *wait + *duration,
                            .time_to_safepoint = wait,
                            .name = pause.name,
                            .where = pause.where});
  }
  send_ended_cycles();
  is_stopped_ = false;
  ++stops_;
  stop_ = {};
}

// The cycle that worked in a pause last owns it, less the increments of any other.
void Jvm::share_out(Pause& pause) {
  Nanos left = pause.duration;
  OpenCycle* const owner = find(stop_.owner);
  for (OpenCycle& open : cycles_) {
    if (open.last_stop != stops_ || &open == owner) continue;
    const Nanos share = std::min(open.work_in_stop, left);
    add_pause_time(open.cycle, share > Nanos{} ? 1 : 0, share, share);
    left -= share;
  }
  if (owner == nullptr) return;
  Cycle& cycle = owner->cycle;
  // A global cycle that goes on past its pause is concurrent.
  if (cycle.name == kGlobal && !owner->is_ended) cycle.kind = CycleKind::kOld;
  add_pause_time(cycle, 1, left, left);
  pause.gc_id = cycle.gc_id;
  pause.kind = cycle.kind;
  pause.name = cycle.name;
  pause.failure = cycle.failure;
  if (pause.cause.empty()) pause.cause = cycle.cause;
}

Jvm::OpenCycle* Jvm::find(std::optional<Count> id) {
  const auto found = std::find_if(cycles_.rbegin(), cycles_.rend(),
                                  [&](const OpenCycle& open) { return open.id == id; });
  return !id || found == cycles_.rend() ? nullptr : &*found;
}

Jvm::OpenCycle& Jvm::open_cycle(const Tag& tag, std::optional<Count> id, const Line& line) {
  constexpr std::size_t kMostOpen = 8;  // a sound log has up to three
  if (cycles_.size() == kMostOpen) {
    run.sink->on_cycle(cycles_.front().cycle);
    cycles_.erase(cycles_.begin());
  }
  const Name type = reading_.intern(tag.text("type"));
  if (!run.info.collector.known()) run.info.collector = collector_implied_by(type);
  const Name cause =
      stop_.pause.cause.empty() ? std::exchange(kickoff_cause_, {}) : stop_.pause.cause;
  OpenCycle& open = cycles_.emplace_back();
  open.id = id;
  Cycle& cycle = open.cycle;
  cycle.start = stamp(tag);
  cycle.gc_id = id;
  cycle.kind = kind_of(type);
  cycle.name = type;
  cycle.cause = cause;
  cycle.cause_class = classify_cause(cause.view());
  cycle.where = run.at(line);
  if (type == kScavenge) cycle.promoted = 0;
  return open;
}

void Jvm::note_work(OpenCycle& open) {
  if (std::exchange(open.last_stop, stops_) != stops_) open.work_in_stop = {};
  context_ = stop_.owner = open.id;
}

void Jvm::begin_increment(const Tag& tag, const Line& line) {
  const std::optional<Count> id = tag.number("contextid");
  OpenCycle* open = find(id);
  const bool start_is_lost = open == nullptr;
  if (start_is_lost) open = &open_cycle(tag, id, line);
  Cycle& cycle = open->cycle;
  // A pause that is whole would hold the start of a full cycle.
  if (cycle.name == kGlobal && (stop_.ends_marking || (start_is_lost && is_stopped_)))
    cycle.kind = CycleKind::kOld;
  if (cycle.kind != CycleKind::kYoung && stop_.failure != Failure::kNone)
    cycle.failure = std::exchange(stop_.failure, Failure::kNone);
  cycle.heap.after.reset();
  note_work(*open);
  sizes_ = Sizes::kBefore;
}

void Jvm::end_increment(const Tag& tag, const Line& line) {
  const std::optional<Count> id = tag.number("contextid");
  OpenCycle* open = find(id);
  if (open == nullptr) open = &open_cycle(tag, id, line);
  note_work(*open);
  open->work_in_stop =
      std::min(open->work_in_stop + tag.millis("durationms").value_or(Nanos{}), kMaxElapsed);
  sizes_ = Sizes::kAfter;
  const std::optional<Nanos> user = tag.millis("usertimems");
  const std::optional<Nanos> system = tag.millis("systemtimems");
  if (!user || !system) return;
  CpuTimes& cpu = stop_.pause.cpu ? *stop_.pause.cpu : stop_.pause.cpu.emplace();
  cpu.user = std::min(cpu.user + *user, kMaxElapsed);
  cpu.system = std::min(cpu.system + *system, kMaxElapsed);
}

void Jvm::end_cycle(const Tag& tag, const Line& line) {
  const bool was_aborted = std::exchange(marking_was_aborted_, false);
  OpenCycle* open = find(tag.number("contextid"));
  // A marking can be aborted before the pause that would have started its cycle.
  if (open == nullptr && was_aborted) open = &open_cycle(tag, std::nullopt, line);
  if (open == nullptr) return;
  Cycle& cycle = open->cycle;
  if (was_aborted) {
    cycle.kind = CycleKind::kOld;
    if (!was_requested(classify_cause(stop_.pause.cause.view())))
      cycle.failure = Failure::kConcurrentMode;
  }
  open->is_ended = true;
  cycle.complete = !open->is_abandoned && !was_aborted;
  if (const Stamp end = stamp(tag); end.elapsed && cycle.start.elapsed)
    cycle.duration = std::max(*end.elapsed - *cycle.start.elapsed, Nanos{});
  if (cycle.complete && (cycle.name == kGlobal || cycle.name == kGlobalCollect))
    cycle.live = cycle.spaces[kOldSpace].after ? cycle.spaces[kOldSpace].after : cycle.heap.after;
  if (!run.info.covers.pauses || (!is_stopped_ && open->last_stop != stops_)) send_ended_cycles();
}

// Balanced gives up a mark phase for a full collection, which keeps its id.
void Jvm::continue_cycle(const Tag& tag, const Line& line) {
  const std::optional<Count> id = tag.number("contextid");
  if (OpenCycle* const marking = find(id)) {
    marking->is_ended = true;
    marking->id.reset();
  }
  OpenCycle& full = open_cycle(tag, id, line);
  full.cycle.name = kGlobalCollect;
  full.cycle.kind = CycleKind::kFull;
  if (!was_requested(full.cycle.cause_class)) full.cycle.failure = Failure::kConcurrentMode;
  note_work(full);
}

void Jvm::abandon(OpenCycle& scavenge) {
  scavenge.is_abandoned = true;
  scavenge.cycle.complete = false;
  scavenge.cycle.failure = Failure::kPromotion;
}

void Jvm::send_ended_cycles() {
  for (OpenCycle& open : cycles_) {
    if (!open.is_ended) continue;
    open.cycle.collector = run.info.collector;
    run.allocation.take_into(open.cycle.allocated);
    run.sink->on_cycle(open.cycle);
  }
  std::erase_if(cycles_, [](const OpenCycle& open) { return open.is_ended; });
}

void Jvm::finish() {
  if (is_stopped_) {
    reading_.report(Problem::kCutOff, "a pause is cut off; all that was whole is reported");
    run.losses.break_off(stop_.pause.start, stop_.where);
  }
  // A collection has worked, but the input lies wholly inside its pause.
  if (stops_ == 0 && stop_.owner) run.info.covers.pauses = false;
  send_ended_cycles();
  for (OpenCycle& open : cycles_) open.is_ended = true;
  send_ended_cycles();
  run.info.allocated_after_last_cycle = run.allocation.take();
  run.finish();
}

}  // namespace gcconv::openj9
