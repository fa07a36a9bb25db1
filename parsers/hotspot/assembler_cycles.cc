// The part of Assembler that keeps the cycles which run beside the program.
#include <algorithm>

#include "parsers/hotspot/assembler.h"

namespace gcconv::hotspot {
namespace {

Name default_name(Collector collector) {
  if (collector == kG1) return "Concurrent Mark Cycle";
  if (collector == kCms) return "Concurrent Mark Sweep";
  return collector == kZgc ? Name("Garbage Collection") : Name("Concurrent Cycle");
}

}  // namespace

void Assembler::abort_marking(PauseDraft& full) {
  OpenCycle* marking = find(Generation::kOld, std::nullopt);
  if (marking == nullptr || marking->done || marking->aborted) return;
  marking->aborted = true;
  if (run_.info.collector == kCms && !was_requested(classify_cause(full.pause.cause.view()))) {
    full.pause.failure = Failure::kConcurrentMode;
  }
}

void Assembler::add_to_concurrent(const PauseDraft& stop) {
  const Pause& pause = stop.pause;
  // Shenandoah's old marking goes on under the ids of later cycles.
  OpenCycle* owner =
      find(stop.lane, run_.info.collector == kShenandoah ? std::nullopt : pause.gc_id);
  if (owner == nullptr) return;
  Cycle& cycle = owner->cycle;
  cycle.pauses = cycle.pauses.value_or(0) + 1;
  owner->pause_time.add(pause.duration);
  keep_max(cycle.longest_pause, pause.duration);
  if (pause.cpu) {
    const CpuTimes sum = cycle.cpu.value_or(CpuTimes{});
    cycle.cpu = {std::min(sum.user + pause.cpu->user, kMaxElapsed),
                 std::min(sum.system + pause.cpu->system, kMaxElapsed),
                 std::min(sum.real + pause.cpu->real, kMaxElapsed)};
  }
  if (stop.spaces[kMetaspace].after) {
    cycle.spaces[kMetaspace] = stop.spaces[kMetaspace];
  }
}

OpenCycle& Assembler::open(Generation lane, std::optional<GcId> id, const Stamp& start) {
  close(lane);
  lane_used_[index_of(lane)] = true;
  OpenCycle& opened = lanes_[index_of(lane)];
  opened = {.end = start, .open = true, .begun = true};
  opened.cycle.start = start;
  opened.cycle.gc_id = id;
  opened.cycle.kind = lane == Generation::kYoung ? CycleKind::kYoung : CycleKind::kOld;
  opened.cycle.where = run_.position();
  return opened;
}

OpenCycle* Assembler::join(Generation lane, std::optional<GcId> id, const Stamp& seen) {
  if (OpenCycle* current = find(lane, id)) return current;
  const std::size_t index = index_of(lane);
  if (lane_used_[index] && (!id || id <= lanes_[index].cycle.gc_id)) return nullptr;
  OpenCycle& opened = open(lane, id, seen);
  opened.begun = false;
  return &opened;
}

void Assembler::close(Generation lane) {
  OpenCycle* closing = find(lane, std::nullopt);
  if (closing == nullptr) return;
  // A held full pause may yet turn out to be nested, and is no part of this cycle.
  if (holding_ && held_->pause.kind != CycleKind::kFull) settle();
  closing->open = false;

  Cycle& cycle = closing->cycle;
  cycle.complete = closing->done && !closing->aborted;
  if (cycle.name.empty()) cycle.name = default_name(run_.info.collector);
  if (!cycle.duration && cycle.complete && closing->begun && cycle.start.elapsed &&
      closing->end.elapsed) {
    cycle.duration = std::max(*closing->end.elapsed - *cycle.start.elapsed, Nanos{});
  }
  if (!cycle.pauses && run_.info.collector != kZgc) {
    cycle.pauses = 0;
    closing->pause_time.add(Nanos{});
  }
  cycle.pause_time = closing->pause_time.value();
  closing->phases.move_to(cycle.phases);
  emit(cycle);
}

}  // namespace gcconv::hotspot
