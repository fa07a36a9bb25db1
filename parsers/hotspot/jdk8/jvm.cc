#include "parsers/hotspot/jdk8/jvm.h"

#include <utility>

namespace gcconv::hotspot::jdk8 {
namespace {

std::optional<Bytes> less(const std::optional<Bytes>& whole, const std::optional<Bytes>& part) {
  return whole && part && *whole >= *part ? std::optional(*whole - *part) : std::nullopt;
}

Occupancy less(const Occupancy& whole, const Occupancy& part) {
  return {.before = less(whole.before, part.before),
          .after = less(whole.after, part.after),
          .committed = less(whole.committed, part.committed)};
}

// Only Parallel's full collections state both generations.
void fill_generations(const Record& record, Collector collector, Spaces& spaces) {
  Occupancy& young = spaces[kYoungSpace] = record.young;
  Occupancy& old = spaces[kOldSpace] = record.old;
  if (!record.old.after) {
    old = less(record.heap, record.young);
  } else if (collector != kParallel) {
    young = less(record.heap, record.old);
    // After a young attempt, the old generation's own "before" includes what that promoted.
    if (record.young.before) {
      young.before = record.young.before;
      old.before = less(record.heap.before, record.young.before);
    }
  }
}

}  // namespace

std::string_view Jvm::words_for(const Record& record) {
  const Signs& signs = record.signs;
  switch (record.heading) {
    case Heading::kG1Pause:
      if (signs.mixed) return "Pause Young (Mixed)";
      return signs.initial_mark ? "Pause Young (Concurrent Start)" : "Pause Young (Normal)";
    case Heading::kG1Remark:
      return "Pause Remark";
    case Heading::kG1Cleanup:
      return "Pause Cleanup";
    case Heading::kFullGc:
      // JDK 6 also says "Full GC" of a young collection that was asked for by name.
      return signs.young && !signs.old && record.heap.after ? "Pause Young" : "Pause Full";
    default:
      break;
  }
  if (signs.remark) return "Pause Remark";
  if (signs.initial_mark) return "Pause Initial Mark";
  if (signs.occupancy) {
    // "[GC 47513K(83008K), 0.0026705 secs]" is all that JDK 6 and 7 say of either CMS pause.
    const OpenCycle* cycle = marking();
    return cycle != nullptr && cycle->reached == Role::kOpens ? "Pause Remark"
                                                              : "Pause Initial Mark";
  }
  return signs.old ? "Pause Full" : "Pause Young";
}

PauseTitle Jvm::title_of(const Record& record) {
  PauseTitle title = *titles_.find(words_for(record));
  title.collector = Collector();
  title.failure = record.signs.failure;
  if (title.role == Role::kWhole) {
    title.cause = record.cause;
  } else if (record.heading == Heading::kGc) {
    run_.info.collector = kCms;
  }
  return title;
}

void Jvm::end_record(Record& record, Record* nested) {
  if (record.is_shenandoah()) return end_shenandoah(record);
  if (nested != nullptr) {
    record.signs.remark |= record.signs.occupancy;
    record.signs.old |= nested->heading == Heading::kFullGc;
  }
  if (assembler_.is_repeat({}, record.id, record.start, record.duration, record.heap)) return;
  check_order(record);
  const PauseTitle title = title_of(record);
  advance_cycle(record, title);
  if (nested != nullptr && title.role == Role::kMarked) {
    // CMSScavengeBeforeRemark. The assembler knows such a collection by its cause.
    nested->cause = "CMS Final Remark";
    nested->heading = Heading::kGc;
    end_pause(*nested, title_of(*nested));
  }
  end_pause(record, title);
  if (title.kind == CycleKind::kFull && run_.info.collector == kCms) {
    assembler_.close(Generation::kOld);
  }
}

void Jvm::end_pause(Record& record, const PauseTitle& title) {
  PauseDraft& draft = assembler_.draft(std::nullopt);
  if (record.signs.young || record.signs.old) {
    fill_generations(record, run_.info.collector, draft.spaces);
  }
  draft.spaces[kMetaspace] = record.metaspace;
  if (run_.wants.phases) std::swap(draft.phases, record.phases);
  assembler_.end_pause(title, record.id, record.start, record.duration, record.heap);
  assembler_.held()->pause.where = record.where;
}

// One thread stamps every pause, so their order is sure even where the clock allows for jitter.
void Jvm::check_order(const Record& record) {
  if (!record.logged.uptime) return;
  constexpr Nanos kLongerThanRounding = std::chrono::milliseconds(2);
  if (std::exchange(latest_duration_, record.duration) > kLongerThanRounding &&
      record.logged.uptime == latest_start_) {
    run_.losses.lose_pause(record.where);
    run_.reading.report(Problem::kLostPause,
                        "two pauses start at the same time, so one has the end of another record",
                        record.where.line);
  }
  if (record.logged.uptime < std::exchange(latest_start_, record.logged.uptime)) {
    run_.reading.report(Problem::kClock,
                        "a pause starts before the one in front of it; if this is the log of more "
                        "than one JVM, split it",
                        record.where.line);
  }
}

void Jvm::advance_cycle(Record& record, const PauseTitle& title) {
  // No line ends a G1 cycle that leaves nothing to clean up.
  if (const OpenCycle* cycle = marking(); cycle != nullptr && cycle->done && !cleaning_) {
    assembler_.close(Generation::kOld);
  }
  const Stamp end = record.start.shifted(record.duration);

  if (title.role == Role::kOpens) {
    // Without PrintGCDetails, only the start of the next cycle shows that one has ended.
    if (OpenCycle* last = marking(); last != nullptr && !logs_phases_) {
      last->done = last->reached == Role::kMarked;
      last->begun = false;
    }
    OpenCycle& cycle = assembler_.open(Generation::kOld, record.id, record.start);
    cycle.reached = Role::kOpens;
    cycle.cycle.where = record.where;
  } else if (title.role != Role::kWhole) {
    OpenCycle* cycle = join_marking(record.id, record.start);
    if (cycle == nullptr) return;
    record.id = cycle->cycle.gc_id;
    cycle->reached = title.role;
    cycle->done |= title.role == Role::kCloses;
    cycle->end = end;
  } else if (record.heading == Heading::kG1Pause && record.signs.initial_mark) {
    // As in unified logs, the cycle follows this pause and has an id of its own.
    assembler_.open(Generation::kOld, std::nullopt, end);
    cleaning_ = false;
  } else if (title.kind == CycleKind::kFull && run_.info.collector == kCms) {
    take_over_from_cms(record);
  }
}

// The assembler takes a full collection in an open cycle for a concurrent mode failure. That is
// left to it only where the log would not name the failure, and the cycle was surely running.
void Jvm::take_over_from_cms(const Record& full) {
  const OpenCycle* cycle = marking();
  if (cycle == nullptr) return;
  if (!full.signs.old && !full.cause.empty() && cycle->reached == Role::kOpens) return;
  assembler_.close(Generation::kOld);
}

OpenCycle* Jvm::join_marking(std::optional<GcId> id, const Stamp& seen) {
  OpenCycle* cycle = marking();
  if (cycle == nullptr) return assembler_.join(Generation::kOld, id, seen);
  if (!cycle->cycle.gc_id) cycle->cycle.gc_id = id;
  return cycle;
}

void Jvm::begin_phase(Name name) {
  logs_phases_ = true;
  cleaning_ = name == "Concurrent Complete Cleanup";
}

void Jvm::end_phase(Name name, std::optional<GcId> id, const Stamp& end, Nanos duration) {
  logs_phases_ = true;
  const Stamp start = end.shifted(-duration);
  OpenCycle* cycle = join_marking(id, start);
  if (cycle == nullptr) return;
  run_.clock.cover(start, duration);
  cycle->end = end;
  cycle->phases.end({.name = name, .start = start, .duration = duration});
  if (name == "Concurrent Reset" || name == "Concurrent Complete Cleanup") {
    cycle->done = true;
    cleaning_ = false;
    assembler_.close(Generation::kOld);
  }
}

void Jvm::abort_marking() {
  OpenCycle* cycle = marking();
  if (cycle == nullptr) return;
  cycle->aborted = true;
  assembler_.close(Generation::kOld);
}

void Jvm::abandon(const Record& record, bool in_mid_run) {
  if (record.heading == Heading::kShenandoahPhase) return run_.cut_off("a record", record.where);
  assembler_.begin_pause(record.is_shenandoah() ? record.title : title_of(record), record.id,
                         record.start);
  assembler_.draft(std::nullopt).pause.where = record.where;
  in_mid_run ? assembler_.lose_pause() : assembler_.interrupt();
}

void Jvm::announce(const Record& record) {
  logs_starts_ = true;
  if (record.heading != Heading::kShenandoahPause) return;
  assembler_.begin_pause(record.title, record.id, record.start);
}

void Jvm::end_shenandoah(const Record& record) {
  const Stamp start =
      logs_starts_ && record.logged.known() ? record.start.shifted(-record.duration) : record.start;
  if (record.heading == Heading::kShenandoahPause) {
    if (assembler_.is_repeat(record.title, record.id, record.start, record.duration, record.heap))
      return;
    shenandoah_.end_pause(record.title, record.id, start, record.duration, record.heap);
    return;
  }
  run_.clock.cover(start, record.duration);
  shenandoah_.end_phase(record.title.name.view(), record.id, start, record.duration, record.heap);
}

void Jvm::metaspace(const Occupancy& sizes) {
  if (PauseDraft* held = assembler_.held(); held != nullptr && held->role == Role::kWhole) {
    held->spaces[kMetaspace] = sizes;
  } else if (OpenCycle* running = shenandoah_.current()) {
    running->cycle.spaces[kMetaspace] = sizes;
  }
}

}  // namespace gcconv::hotspot::jdk8
