#include "parsers/hotspot/shenandoah.h"

#include <algorithm>
#include <utility>

namespace gcconv::hotspot {
namespace {

struct TriggerName {
  std::string_view prefix;
  Name name;
};

// Triggers are sentences with figures in them. These names let cycles be grouped by cause.
constexpr TriggerName kTriggers[] = {
    {"Average GC time", "Allocation Rate"},
    {"Free (", "Low Free Space"},
    {"Learning", "Learning"},
    {"Time since last", "Guaranteed Interval"},
    {"Handle Allocation Failure", "Allocation Failure"},
    {"Allocated since last", "Allocation Threshold"},
    {"Expedite mixed", "Mixed Evacuation"},
    {"Expedite promotion", "Promotion"},
    {"Old has overgrown", "Old Growth"},
    {"Old has become fragmented", "Old Fragmentation"},
};

Name name_trigger(std::string_view sentence, Reading& reading) {
  for (const TriggerName& known : kTriggers) {
    if (sentence.starts_with(known.prefix)) return known.name;
  }
  // "Explicit GC request (System.gc())"
  Cursor in(sentence);
  std::string_view cause;
  if ((in.skip_past("GC request ") || in.skip_past("GC Request ")) && in.parenthesised(cause)) {
    return reading.intern(cause);
  }
  return reading.intern(trim_end(sentence.substr(0, sentence.find_first_of("0123456789(,:"))));
}

Generation generation_in(std::string_view title) {
  if (contains(title, "(Young)") || contains(title, "(YOUNG)")) return Generation::kYoung;
  if (contains(title, "(Old)") || contains(title, "(OLD)")) return Generation::kOld;
  return Generation::kUnknown;
}

}  // namespace

bool ShenandoahCycles::owns_phase(std::string_view title) {
  Cursor in(title);
  in.skip("Concurrent ");
  return in.at("reset") || in.at("marking") || in.at("cleanup") || in.at("evacuation") ||
         in.at("update ") || in.at("Init Update") || in.at("Final Roots");
}

// "Trigger: Learning 1 of 5. Free (34304K) is below initial threshold (34406K)"
// "Trigger (Old): Old has overgrown, live at end of previous OLD marking: 33018K, ..."
void ShenandoahCycles::trigger(std::string_view text) {
  run_.suggest(kShenandoah);
  Cursor in(text);
  if (!in.skip_past(": ") || in.at("GC start is already pending") || in.at("Resume ")) return;
  trigger_ = name_trigger(in.rest(), run_.reading);
  if (generation_in(text.substr(0, text.find(':'))) == Generation::kOld) old_trigger_ = trigger_;
}

void ShenandoahCycles::upgraded_to_full() {
  assembler_.draft(std::nullopt).pause.failure = Failure::kUpgradedToFull;
}

// "    623 of  1045 ms ( 59.7%): main", with gc+stats from JDK 11 to 25
std::optional<ShenandoahCycles::Pacing> ShenandoahCycles::scan_pacing(std::string_view text) {
  Cursor in(trim_end(text));
  Pacing pacing;
  in.blanks();
  if (!(in.millis(pacing.held) && in.skip(" of") && in.blanks() &&
        in.millis(pacing.since_last_report) && in.skip(" ms (") && in.skip_past("%): ")))
    return std::nullopt;
  if (!in.at("<total>") && !in.at("<average ")) pacing.thread = in.rest();
  return pacing;
}

// Threads are paced while a cycle runs, and hardly in the idle time before it.
void ShenandoahCycles::paced(const Pacing& pacing, const Stamp& logged) {
  if (pacing.thread.empty() || pacing.held == Nanos{}) return;
  const Fingerprint figures = fingerprint_of(
      {pacing.held.count(), pacing.since_last_report.count()}, fingerprint_of(pacing.thread));
  if (run_.is_repeat(logged, std::nullopt, figures, pacings_, true)) return;
  Nanos spread = pacing.since_last_report;
  if (logged.elapsed) {
    spread =
        std::max(std::min(spread, *logged.elapsed - last_start_.value_or(Nanos{})), pacing.held);
    spread =
        std::clamp(*logged.elapsed - run_.info.first.elapsed.value_or(Nanos{}), Nanos{}, spread);
  }
  run_.has_stalls = true;
  run_.sink->on_stall({.start = logged.shifted(-spread),
                       .duration = pacing.held,
                       .kind = StallKind::kPacing,
                       .thread = std::string(pacing.thread.substr(0, NameTable::kMaxLength)),
                       .where = run_.position(),
                       .spread = spread});
}

// "Pacer for Mark. Expected Live: 63453K, Free: 73472K, ..."
// "Collectable Garbage: 167M (99%), Immediate: 0B (0%), CSet: 167M (99%)"
// "Pacer for Evacuation. Used CSet: 176M, Free: 66304K, ..."
bool ShenandoahCycles::figures(std::string_view text, std::optional<GcId> id) {
  Cursor in(text);
  if (in.skip("Pacer for Evacuation. Used CSet: ")) return in.size(set_used_);
  if (in.skip("Collectable Garbage: ")) return in.skip_past("CSet: ") && in.size(set_garbage_);
  if (!in.skip("Pacer for Mark. Expected Live: ")) return false;
  // The pacer expects what the markings before it found. For the first one it guesses, and with
  // generations most of them cover only the young one.
  OpenCycle* running = current();
  if (running != nullptr && id > 0 && run_.has_complete_cycles && !is_generational_)
    in.size(running->cycle.live);
  return true;
}

// Only a cleanup frees memory. Between a cycle's two, the copies of the live objects add to the
// heap.
void ShenandoahCycles::measure_allocation(std::optional<GcId> id, const Occupancy& heap) {
  if (id == 0 && !run_.has_cycles && !current()->cycle.heap.after) run_.allocation.start_empty();
  run_.allocation.observe(heap);
  if (set_used_ && set_garbage_)
    run_.allocation.expect_copies(std::max<Bytes>(*set_used_ - *set_garbage_, 0));
  set_used_ = set_garbage_ = std::nullopt;
}

void ShenandoahCycles::leave_current(bool cancelled) {
  if (!std::exchange(in_cycle_, false)) return;
  // Before JDK 16, a cycle with nothing to evacuate just stops after Final Mark.
  if (OpenCycle* running = current(); running != nullptr && !cancelled) {
    running->done |= running->reached == Role::kMarked;
  }
  assembler_.close(lane_);
}

OpenCycle* ShenandoahCycles::cycle_for(Generation generation, bool opens, std::optional<GcId> id,
                                       const Stamp& start) {
  if (generation == Generation::kOld) {
    // Old marking follows a young cycle under the same id, and resumes under later ones.
    leave_current(false);
    lane_ = Generation::kOld;
    if (OpenCycle* marking = current()) return marking;
    OpenCycle& marking = assembler_.open(lane_, id, start);
    marking.cycle.cause = std::exchange(old_trigger_, {});
    return &marking;
  }

  OpenCycle* running = current();
  const bool same =
      running != nullptr && (id ? running->cycle.gc_id == id : !(opens && running->cycle.pauses));
  if (same) return running;
  if (!id && !opens && run_.has_cycles) return nullptr;

  leave_current(false);
  if (OpenCycle* marking = assembler_.find(Generation::kOld, std::nullopt);
      marking && marking->done) {
    assembler_.close(Generation::kOld);
  }
  // A log can begin on a line that does not name its generation.
  if (opens || generation == Generation::kYoung) {
    lane_ = generation == Generation::kYoung ? Generation::kYoung : Generation::kOld;
  }
  running = opens ? &assembler_.open(lane_, id, start) : assembler_.join(lane_, id, start);
  if (running == nullptr) return nullptr;
  in_cycle_ = true;
  last_start_ = start.elapsed;
  running->cycle.cause = std::exchange(trigger_, {});
  return running;
}

void ShenandoahCycles::end_pause(const PauseTitle& title, std::optional<GcId> id,
                                 const Stamp& start, Nanos duration, const Occupancy& heap) {
  run_.suggest(kShenandoah);
  assembler_.settle();
  stages_.see_pause();
  PauseTitle described = title;
  if (title.role == Role::kWhole) {
    leave_current(true);
    if (described.cause.empty()) described.cause = trigger_;
    trigger_ = {};
    if (assembler_.draft(id).pause.failure == Failure::kUpgradedToFull) {
      described.kind = CycleKind::kFull;
    }
    if (described.kind == CycleKind::kFull) assembler_.close(Generation::kOld);
  } else if (OpenCycle* owner =
                 cycle_for(title.generation, title.role == Role::kOpens, id, start)) {
    described.cause = owner->cycle.cause;
    described.kind = owner->cycle.kind;
    owner->reached = title.role;
    owner->done |= title.role == Role::kCloses ||
                   (title.role == Role::kMarked && title.generation == Generation::kOld);
    owner->end = start.shifted(duration);
  }
  assembler_.end_pause(described, id, start, duration, heap, lane_);
}

// "Concurrent marking (unload classes) 77.701ms", "Concurrent cleanup (Young) 52M->38M(64M)
// 0.018ms"
void ShenandoahCycles::end_phase(std::string_view title, std::optional<GcId> id, const Stamp& start,
                                 Nanos duration, const Occupancy& heap) {
  run_.suggest(kShenandoah);
  assembler_.settle();
  const std::string_view name = trim_end(title.substr(0, title.find('(')));
  // The heap is uncommitted between cycles, under an id of its own.
  if (name == "Concurrent uncommit") return;
  if (stages_.lacks_pause_before(name, id)) assembler_.missing_pause(id.value_or(0));
  const Generation generation = generation_in(title);
  // Only marking opens an old cycle: the other phases marked "(Old)" also run between cycles.
  if (generation == Generation::kOld && name != "Concurrent marking" &&
      (in_cycle_ || current() == nullptr)) {
    return;
  }
  OpenCycle* owner = cycle_for(generation, name == "Concurrent reset", id, start);
  if (owner == nullptr) return;

  owner->done |= name == "Concurrent Final Roots";
  owner->end = start.shifted(duration);
  is_generational_ |= generation != Generation::kUnknown;
  if (heap.after) {
    if (name == "Concurrent cleanup") measure_allocation(id, heap);
    // Early versions give sizes on every phase, and so the heap at the cycle's start.
    if (!owner->cycle.heap.after && name != "Concurrent cleanup") {
      owner->cycle.heap.before = heap.before;
    }
    owner->cycle.heap.after = heap.after;
    owner->cycle.heap.committed = heap.committed;
  }
  if (run_.wants.phases) {
    owner->phases.end({.name = run_.reading.intern(name), .start = start, .duration = duration});
  }
}

}  // namespace gcconv::hotspot
