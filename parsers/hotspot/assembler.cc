#include "parsers/hotspot/assembler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace gcconv::hotspot {
namespace {

void reset(PauseDraft& stop) {
  Pause& pause = stop.pause;
  pause.gc_id.reset();
  pause.failure = Failure::kNone;
  pause.heap = {};
  pause.cpu.reset();
  pause.phases.clear();
  stop.spaces.clear();
  stop.phases.clear();
  stop.humongous_regions.reset();
  stop.begun = false;
}

void describe(PauseDraft& stop, const PauseTitle& title) {
  stop.pause.name = title.name;
  stop.pause.cause = title.cause;
  stop.pause.kind = title.kind;
  if (stop.pause.failure == Failure::kNone) stop.pause.failure = title.failure;
  stop.type = title.type;
  stop.role = title.role;
}

// Generation lines are in K where the summary line is in M, so their sum is the finer figure.
// Returns false if they disagree with it, as when they belong to another collection.
bool refine_heap(Occupancy& heap, const Occupancy& young, const Occupancy& old) {
  if (!heap.before || !heap.after || !young.before || !young.after || !old.before || !old.after) {
    return false;
  }
  const Bytes before = *young.before + *old.before;
  const Bytes after = *young.after + *old.after;
  if (std::abs(before - *heap.before) > kMiB || std::abs(after - *heap.after) > kMiB) return false;
  heap.before = before;
  heap.after = after;
  return true;
}

}  // namespace

void Assembler::retarget_draft(GcId id) {
  // A pause nested in another has the next id, and the outer one's lines resume after it.
  if (draft_->pause.gc_id) abandon_draft(Cut::kInMidRun);
  draft_->pause.gc_id = id;
}

void Assembler::abandon_draft(Cut cut) {
  if (draft_->begun) {
    settle();
    if (cut == Cut::kInMidRun) {
      run_.pause_without_end(draft_->pause.where);
    } else {
      run_.losses.break_off(draft_->pause.start, draft_->pause.where);
      run_.cut_off("a pause", draft_->pause.where);
    }
    if (draft_->role == Role::kWhole) emit_whole(*draft_, false);
    run_.allocation.interrupt();
  }
  reset(*draft_);
}

void Assembler::begin_pause(const PauseTitle& title, std::optional<GcId> id, const Stamp& start) {
  if (id && id == outer_) return;  // the first part of its closing line, which was wrapped
  settle();
  run_.suggest(title.collector);
  const Pause& open = draft_->pause;
  const bool full_in_young = title.kind == CycleKind::kFull && open.kind == CycleKind::kYoung &&
                             id && open.gc_id == *id - 1;
  const bool young_in_remark = title.cause == "CMS Final Remark" && draft_->role == Role::kMarked;
  // The outer pause's closing text says all that its start did.
  const bool starts_twice = id && open.gc_id == id && open.name == title.name;
  if (outer_ && !starts_twice) missing_pause(*std::exchange(outer_, std::nullopt));
  if (full_in_young && draft_->begun) outer_ = open.gc_id;
  if (full_in_young || young_in_remark || starts_twice) draft_->begun = false;
  if (draft_->begun || draft_->pause.gc_id) abandon_draft(Cut::kInMidRun);

  describe(*draft_, title);
  draft_->pause.gc_id = id;
  draft_->pause.start.set(start);
  draft_->pause.where = run_.position();
  draft_->begun = true;
}

void Assembler::end_pause(const PauseTitle& title, std::optional<GcId> id, const Stamp& start,
                          Nanos duration, const Occupancy& heap, Generation lane) {
  run_.suggest(title.collector);
  run_.has_pauses = true;
  if (id == outer_) outer_.reset();
  PauseDraft& stop = draft(id);
  describe(stop, title);
  stop.lane = lane;
  stop.pause.start.set(start);
  stop.pause.duration = duration;
  stop.pause.heap = heap;
  stop.pause.where = run_.position();
  if (!absorb_nested(stop)) settle();
  if (stop.pause.kind == CycleKind::kFull) abort_marking(stop);
  run_.clock.cover(start, duration);
  run_.check_clock();
  run_.report_unrecognized();
  run_.losses.before_pause(start, *run_.sink);
  run_.allocated_by_exit.reset();

  std::swap(draft_, held_);
  holding_ = true;
  reset(*draft_);
}

bool Assembler::is_repeat(const PauseTitle& title, const std::optional<GcId>& id,
                          const Stamp& logged, Nanos duration, const Occupancy& heap) {
  const auto name_length = static_cast<std::int64_t>(title.name.view().size());
  const Fingerprint figures = fingerprint_of(
      {duration.count(), heap.before.value_or(0), heap.after.value_or(0), name_length});
  // Two outputs can have different clocks.
  const Pause& last = held_->pause;
  if (holding_ && id && last.gc_id == id && last.duration == duration && last.name == title.name) {
    run_.link().suspect(Suspicion::kCopy);
  } else if (!run_.is_repeat(logged, id, figures, run_.progress)) {
    return false;
  }
  if (draft_->pause.gc_id == id) reset(*draft_);
  return true;
}

bool Assembler::absorb_nested(PauseDraft& outer) {
  if (!holding_) return false;
  Pause& inner = held_->pause;

  // Serial and CMS on JDK 9 to 12: a young collection that had to become a full one.
  if (outer.pause.kind == CycleKind::kYoung && inner.kind == CycleKind::kFull &&
      outer.pause.gc_id && inner.gc_id == *outer.pause.gc_id + 1) {
    outer.pause.kind = CycleKind::kFull;
    outer.pause.name = inner.name;
    if (inner.failure != Failure::kNone) outer.pause.failure = inner.failure;
    std::swap(outer.phases, held_->phases);
    holding_ = false;
    return true;
  }

  // CMSScavengeBeforeRemark: a young cycle whose time is part of the remark pause.
  if (outer.role == Role::kMarked && held_->role == Role::kWhole &&
      inner.cause == "CMS Final Remark") {
    outer.phases.end({.name = inner.name, .start = inner.start, .duration = inner.duration});
    held_->role = Role::kInside;
    holding_ = false;
    emit_whole(*held_, true);
    return true;
  }
  return false;
}

void Assembler::emit_held() {
  holding_ = false;
  PauseDraft& stop = *held_;
  if (run_.wants.phases) stop.phases.move_to(stop.pause.phases);
  if (stop.role == Role::kWhole) return emit_whole(stop, true);

  add_to_concurrent(stop);
  // G1's remark and cleanup free regions. CMS's pauses free nothing, and give no generations.
  if (run_.info.collector == kG1 && stop.pause.heap.before) {
    run_.allocation.observe(stop.pause.heap);
  }
  run_.sink->on_pause(stop.pause);
}

void Assembler::emit_whole(PauseDraft& stop, bool complete) {
  Pause& pause = stop.pause;
  const bool own_pause = complete && stop.role == Role::kWhole;
  const Occupancy& young = stop.spaces[kYoungSpace];
  const Occupancy& old = stop.spaces[kOldSpace];
  // G1 counts generations in regions, which are only partly full.
  const bool by_generation = run_.info.collector != kG1 && refine_heap(pause.heap, young, old);
  if (own_pause) run_.sink->on_pause(pause);
  if (complete && stop.humongous_regions) {
    run_.sample("g1_humongous_regions", static_cast<double>(*stop.humongous_regions), pause.start,
                pause.gc_id);
  }
  if (pause.gc_id == 0) run_.allocation.start_empty();
  if (by_generation) {
    run_.allocation.observe(pause.heap, young, old);
  } else {
    run_.allocation.observe(pause.heap);
  }

  Cycle& cycle = whole_;
  cycle.start = pause.start;
  // Set in place, as copying an optional that was just built stalls the processor.
  cycle.duration = pause.duration;
  if (!complete) cycle.duration.reset();
  cycle.gc_id = pause.gc_id;
  cycle.kind = *pause.kind;
  cycle.name = pause.name;
  cycle.type = stop.type;
  cycle.cause = pause.cause;
  cycle.complete = complete;
  cycle.failure = pause.failure;
  cycle.pauses = own_pause ? 1 : 0;
  cycle.pause_time = own_pause ? pause.duration : Nanos{};
  cycle.longest_pause = *cycle.pause_time;
  cycle.cpu = pause.cpu;
  if (!own_pause) cycle.cpu.reset();
  cycle.heap = pause.heap;
  if (run_.wants.spaces) {
    cycle.spaces = stop.spaces;
  } else {
    cycle.spaces[kYoungSpace] = young;
    cycle.spaces[kOldSpace] = old;
    cycle.spaces[kMetaspace] = stop.spaces[kMetaspace];
  }
  cycle.promoted.reset();
  if (const std::optional<Bytes> promoted = promotion_of(cycle); promoted && complete)
    cycle.promoted.emplace(*promoted);
  cycle.where = pause.where;
  if (run_.info.collector == kG1 && cycle.kind == CycleKind::kYoung && cycle.type.empty()) {
    cycle.type = "Normal";
  }
  emit(cycle);
}

void Assembler::emit(Cycle& cycle) {
  run_.has_cycles = true;
  run_.has_complete_cycles |= cycle.complete;
  run_.update_coverage();
  cycle.collector = run_.info.collector;
  cycle.cause_class = classify_cause(cycle.cause.view());
  run_.allocation.take_into(cycle.allocated);
  if (run_.wants.metrics) promotion_.complete(cycle);
  run_.sink->on_cycle(cycle);
}

void Assembler::safepoint(Safepoint& safepoint, const Stamp& end) {
  const Fingerprint figures = fingerprint_of(
      {safepoint.duration.count(), safepoint.time_to_safepoint.value_or(Nanos{}).count()});
  if (StreamLink& link = run_.link(); link.memory.expects_copies()) {
    // Two outputs can have different decorators.
    const Fingerprint undated = fingerprint_of({end.elapsed.value_or(Nanos{}).count()}, figures);
    if (std::exchange(last_safepoint_, undated) == undated) return link.suspect(Suspicion::kCopy);
  }
  // Many short safepoints can fall in one millisecond.
  if (run_.is_repeat(end, std::nullopt, figures, safepoints_, true)) return;
  settle();
  run_.info.covers.safepoints = true;
  safepoint.start.set(end, -safepoint.duration);
  safepoint.where = run_.position();
  run_.clock.cover(safepoint.start, safepoint.duration);
  run_.sink->on_safepoint(safepoint);
}

bool Assembler::read_heap_printout(std::string_view line) {
  if (!printout_.read(line)) return false;
  if (const std::optional<HeapPrintout::Sizes> used = printout_.take()) {
    settle();
    // The JVM went on to its exit, so the end of this pause was in a file that is missing.
    if (draft_->begun && draft_->pause.where.file != run_.reading.file()) {
      run_.sink->on_loss(Loss::between(draft_->pause.start, run_.info.last, LossKind::kGap,
                                       std::nullopt, run_.position()));
      lose_pause();
    }
    if (run_.announced && !run_.has_pauses && !run_.has_cycles && run_.ids_seen == 0)
      run_.allocation.start_empty();
    run_.allocated_by_exit = run_.allocation.growth_to(used->heap, used->young, used->old);
  }
  return true;
}

void Assembler::interrupt() {
  settle();
  outer_.reset();
  abandon_draft(Cut::kAtEndOrGap);
  run_.allocation.interrupt();
}

void Assembler::lose_pause() {
  settle();
  abandon_draft(Cut::kInMidRun);
}

void Assembler::missing_pause(GcId id) {
  const OpenCycle* open = find(Generation::kOld, id);
  if (open == nullptr) open = find(Generation::kYoung, id);
  run_.missing_pause(id, open != nullptr ? open->cycle.start.elapsed : std::nullopt);
}

void Assembler::skip_collections() {
  interrupt();
  // A cycle's last lines may be among those that are missing, and an earlier size is too high.
  for (const Generation lane : {Generation::kYoung, Generation::kOld}) {
    if (OpenCycle* open = find(lane, std::nullopt)) open->cycle.heap.after.reset();
  }
}

void Assembler::gap(const Stamp& from, const Stamp& to) {
  skip_collections();
  close(Generation::kYoung);
  close(Generation::kOld);
  lane_used_ = {};

  const Loss gap = Loss::between(from, to, LossKind::kGap, std::nullopt, run_.position());
  const std::string length =
      gap.start.elapsed ? fmt::format(" ({:.3f} s)", to_seconds(gap.duration)) : "";
  run_.sink->on_loss(gap);
  run_.reading.report(Problem::kGap,
                      fmt::format("part of the rotated set is missing before this file{}; that "
                                  "time is not counted as running time",
                                  length));
}

void Assembler::idle() {
  run_.report_unrecognized();
  settle();
  for (const Generation lane : {Generation::kYoung, Generation::kOld}) {
    if (lanes_[index_of(lane)].done) close(lane);
  }
  run_.update_coverage();
}

void Assembler::finish() {
  idle();
  abandon_draft(Cut::kAtEndOrGap);
  close(Generation::kYoung);
  close(Generation::kOld);
  run_.finish();
}

}  // namespace gcconv::hotspot
