// The part of UnifiedRun that reads the lines of collections, which start with "GC(n)".
#include "parsers/hotspot/unified/unified_run.h"

#include "model/runtimes/hotspot/evidence/phase_work.h"
#include "parsers/hotspot/unified/passed_over.h"
#include "parsers/hotspot/vm_flags.h"
#include "parsers/hotspot/workers_phase.h"

namespace gcconv::hotspot {
namespace {

// Whether a line that was not understood may have been the only record of a pause.
bool may_be_pause(std::string_view text) {
  return contains(text, "Pause") || contains(text, "Collection (") ||
         (contains(text, "M)") && text.ends_with("ms"));
}

// The phases at the first level of a G1 pause, for a log that has lost its indentation.
bool is_outer_phase(std::string_view name) {
  return name.ends_with("Evacuate Collection Set") || name == "Merge Heap Roots" || name == "Other";
}

// Of G1 or CMS; `in` is after "Concurrent ".
bool is_marking_phase(Cursor in) {
  return in.at("Mark") || in.at("Clear") || in.at("Scan") || in.at("Preclean") ||
         in.at("Rebuild") || in.at("Cleanup") || in.at("Complete") || in.at("Create") ||
         in.at("Abortable") || in.at("Sweep") || in.at("Reset");
}

}  // namespace

UnifiedRun::UnifiedRun(Reading& reading, const Origin& origin, std::string_view host,
                       std::optional<Count> pid)
    : run_(reading, kUnifiedLog, origin, host, pid) {
  const std::span<const Setting> known = reading.destination().known().settings;
  describe_by_settings(known, run_.info);
  const auto regions = std::ranges::find(known, Name("G1HeapRegionSize"), &Setting::name);
  if (Bytes size = 0; regions != known.end() && Cursor(regions->value).integer(size) && size > 0)
    g1_.set_region_size(size);
}

// A line without an id, or a last line without its newline.
void UnifiedRun::read_unusual_line(const Message& message) {
  if (!message.id) {
    if (!read_without_id(message)) count_unless_passed_over(message);
    return;
  }
  // Every line that is read for its figures ends in one of these, or cannot be known to be whole.
  if (!message.text.ends_with('s') && !message.text.ends_with(')')) {
    return run_.unrecognized(message.line, may_be_pause(message.text));
  }
  read_whole_line(message);
}

void UnifiedRun::count_unless_passed_over(const Message& message) {
  // Builds of the JVM have start-up notices of their own.
  const bool is_notice = !message.id && run_.announced && ids_.newest() < 0 &&
                         !may_be_pause(message.text) && trim_end(message.tags()) == "gc";
  if (!is_notice && !is_passed_over(message))
    run_.unrecognized(message.line, may_be_pause(message.text));
}

UnifiedRun::Turn UnifiedRun::step_in_time(const LineTime& time) const {
  if (!run_.clock.goes_back_at(time)) return Turn::kOnward;
  return run_.clock.restarted_by(time) ? Turn::kFarBack : Turn::kBack;
}

UnifiedRun::Turn UnifiedRun::step_to_older_id(const Message& message) {
  const LineTime uptime = message.layout.uptime(message.line.text);
  const LineTime time = uptime.uptime ? uptime : message.time();
  const Turn step = step_in_time(time);
  // Concurrent cycles go on under their own ids, and so does a pause that one began inside.
  if (assembler_.is_in_pause(message.id) || assembler_.find(Generation::kOld, message.id) ||
      assembler_.find(Generation::kYoung, message.id))
    return step == Turn::kOnward ? step : Turn::kBack;
  const bool is_whole_pause =
      message.text.starts_with("Pause Young") || message.text.starts_with("Pause Full");
  // A nested pause ends before the outer one, and CPU times can come after the next cycle has
  // begun.
  if (*message.id + 1 == ids_.newest() && run_.info.collector != kZgc)
    return step == Turn::kOnward && message.text.starts_with("User=") ? step : Turn::kBack;
  if (!time.uptime && (message.id == 0 || is_whole_pause)) return Turn::kFarBack;
  return step == Turn::kOnward ? Turn::kBack : step;
}

void UnifiedRun::next_file() {
  before_boundary_ = run_.info.last;
  after_boundary_.reset();
}

void UnifiedRun::cross_file_boundary(const Message& message) {
  const bool is_known_gap = run_.reading.follows_missing_file();
  if (!after_boundary_) {
    after_boundary_ = message.stamp(run_);
    if (is_known_gap) assembler_.gap(*before_boundary_, *after_boundary_);
  }
  // A concurrent cycle's id says nothing about what is missing.
  if (!message.id || *message.id < ids_.newest()) return;
  if (is_known_gap ? *message.id > ids_.newest() : ids_.is_far_ahead(*message.id)) {
    if (!is_known_gap) assembler_.gap(*before_boundary_, *after_boundary_);
    ids_.resume_at(*message.id);
  }
  before_boundary_.reset();
}

bool UnifiedRun::read_with_id(const Message& message) {
  if (!run_.info.collector.known() && ZgcLines::recognises(message.text)) {
    run_.info.collector = kZgc;
    return zgc_.read(message);
  }

  Cursor in(message.text);
  switch (in.peek()) {
    case ' ':
      if (run_.wants.phases && pause_phase(message)) return true;
      if (Bytes size = 0; in.skip("  region size ") && in.size(size)) g1_.set_region_size(size);
      return true;
    case 'C':
      if (in.at("Concurrent ")) return concurrent(message);
      if (in.skip("CMS: ")) return generation(kOldSpace, kCms, in, message);
      if (in.at("Cancelling GC: Upgrade To Full")) shenandoah_.upgraded_to_full();
      break;
    case 'D':
      if (in.skip("DefNew: ")) return generation(kYoungSpace, Collector(), in, message);
      if (in.at("Degenerated GC upgrading to Full")) shenandoah_.upgraded_to_full();
      break;
    case 'E':
      // Shenandoah: "Enqueued    references: Soft: 35580, Weak: 4, Final: 0, Phantom: 0"
      if (Count soft = 0; in.skip("Enqueued") && in.skip_past("references: Soft: ") &&
                          in.integer(soft) && in.at(",")) {
        run_.sample("references_cleared", static_cast<double>(soft), message.stamp(run_),
                    message.id, "Soft reference");
        return true;
      }
      break;
    case 'M':
      // It comes just before a pause's line, and may have been joined to that.
      if (in.skip("Metaspace: ")) return !message.text.ends_with("ms") && metaspace(in, message);
      break;
    case 'P':
      if (in.at("Pause ")) return pause(message);
      if (in.skip("ParNew: ")) return generation(kYoungSpace, kCms, in, message);
      if (in.skip("PSYoungGen: ")) return generation(kYoungSpace, kParallel, in, message);
      if (in.skip("ParOldGen: ") || in.skip("PSOldGen: ")) {
        return generation(kOldSpace, kParallel, in, message);
      }
      if (trim_end(in.rest()) == "Promotion failed") {
        assembler_.draft(message.id).pause.failure = Failure::kPromotion;
        return true;
      }
      break;
    case 'T':
      if (in.skip("Tenured: ")) return generation(kOldSpace, kSerial, in, message);
      if (in.at("To-space exhausted")) {
        run_.suggest(kG1);
        assembler_.draft(message.id).pause.failure = Failure::kEvacuation;
        return true;
      }
      break;
    case 'U':
      if (in.skip("User=")) return cpu_times(in, message);
      if (in.at("Using ")) {
        // This is gc+task, which in practice comes only with gc*, and so with gc+mmu.
        run_.info.covers.mmu_violations = true;
        return true;
      }
      break;
    default:
      break;
  }
  if (run_.info.collector == kShenandoah && shenandoah_.figures(message.text, message.id))
    return true;
  return g1_.tuning_figures(message) || pause_phase(message);
}

// "Pause Young (Normal) (G1 Evacuation Pause) 33M->31M(40M) 1.449ms", and before it the same
// without the figures.
bool UnifiedRun::pause(const Message& message) {
  const std::string_view text = trim_end(message.text);
  Timed timed;
  const bool ends = scan_timed(text, timed);
  const PauseTitle* title = titles_.find(ends ? timed.title : text);
  if (title == nullptr) return false;
  if (!ends) {
    assembler_.begin_pause(*title, message.id, message.stamp(run_));
    return true;
  }

  const Stamp end = message.stamp(run_);
  const Stamp start = end.shifted(-timed.duration);
  if (assembler_.is_repeat(*title, message.id, end, timed.duration, timed.heap)) return true;
  run_.suggest(title->collector);
  if (title->role == Role::kWhole && message.id) ids_.see_whole_pause(*message.id, *title);
  g1_.report_cycle_that_lacked_pauses();
  g1_.size_humongous_by(timed.heap, message.id);
  if (run_.info.collector == kShenandoah) {
    shenandoah_.end_pause(*title, message.id, start, timed.duration, timed.heap);
    return true;
  }
  if (title->role == Role::kOpens) {
    assembler_.open(Generation::kOld, message.id, start);
  } else if (title->role != Role::kWhole) {
    if (OpenCycle* owner = assembler_.join(Generation::kOld, message.id, start)) {
      if (title->role == Role::kCloses && owner->begun && owner->reached != Role::kMarked &&
          message.id)
        assembler_.missing_pause(*message.id);
      owner->reached = title->role;
    }
  }
  assembler_.end_pause(*title, message.id, start, timed.duration, timed.heap);
  return true;
}

// "Concurrent Mark From Roots 32.226ms", and before it the same without the duration.
bool UnifiedRun::concurrent(const Message& message) {
  const std::string_view text = trim_end(message.text);
  Cursor in(text);
  in.skip("Concurrent ");
  if (in.at("Mark Cycle") || in.at("Cycle") || in.at("Undo Cycle")) {
    ids_.see_marking_cycle();
    return g1_.marking_cycle(message);
  }

  Timed timed;
  if (run_.info.collector == kShenandoah ||
      (!run_.info.collector.known() && ShenandoahCycles::owns_phase(text))) {
    if (contains(text, "GC(")) return false;  // two lines that were joined
    if (!scan_timed(text, timed)) return !contains(text, "->");
    shenandoah_.end_phase(timed.title, message.id, message.stamp(run_).shifted(-timed.duration),
                          timed.duration, timed.heap);
    return true;
  }

  // Others, such as "Concurrent refinement: ...", come under the id of a young pause.
  if (!is_marking_phase(in)) {
    return !has_record_tags(trim_end(message.tags())) || contains(text, ":");
  }

  OpenCycle* owner = assembler_.find(Generation::kOld, message.id);
  // CMS's initial mark is the first line of its id.
  if (owner == nullptr && run_.info.collector == kCms && run_.has_pauses && message.id &&
      text == "Concurrent Mark") {
    assembler_.missing_pause(*message.id);
  }
  if (owner == nullptr) owner = assembler_.join(Generation::kOld, message.id, message.stamp(run_));
  if (owner == nullptr) return true;
  owner->aborted |= in.at("Mark Abort");
  const bool sweeps = in.at("Sweep");
  const bool resets = in.at("Reset") && !in.at("Reset Relocation");
  if (sweeps || resets) run_.suggest(kCms);
  if (text == "Concurrent Sweep" && owner->begun && !owner->aborted &&
      owner->reached != Role::kMarked && message.id) {
    assembler_.missing_pause(*message.id);
  }
  if (!run_.wants.phases && !sweeps && !resets) return true;

  // JDK 11 puts uptimes after the name: "Concurrent Mark (6.371s, 6.404s) 32.435ms".
  const auto name_in = [](std::string_view title) {
    return trim_end(title.substr(0, title.find('(')));
  };
  if (!scan_timed(text, timed)) {
    owner->phases.begin(name_in(text));
    return true;
  }
  owner->end = message.stamp(run_);
  owner->phases.end({.name = run_.reading.intern(name_in(timed.title)),
                     .start = owner->end.shifted(-timed.duration),
                     .duration = timed.duration});
  if (resets) {
    owner->done = true;
    assembler_.close(Generation::kOld);
  }
  return true;
}

// "PSYoungGen: 9216K->1024K(6144K)" on JDK 11. From 14:
// "DefNew: 8192K(9216K)->1024K(9216K) Eden: 8192K(8192K)->0K(8192K) From: 0K(1024K)->1024K(1024K)"
bool UnifiedRun::generation(Space space, Collector collector, Cursor in, const Message& message) {
  run_.suggest(collector);
  Occupancy sizes;
  if (!scan_change(in, sizes)) return false;
  Spaces& spaces = assembler_.draft(message.id).spaces;
  spaces[space] = sizes;
  if (run_.wants.spaces && in.skip(" Eden: ") && scan_change(in, spaces[kEden]) &&
      in.skip(" From: ")) {
    scan_change(in, spaces[kSurvivor]);
  }
  return true;
}

// "Metaspace: 8832K(9088K)->8832K(9088K) NonClass: ...". JDK 11 has "6531K->6530K(1056768K)",
// where the last figure is reserved space rather than committed.
bool UnifiedRun::metaspace(Cursor in, const Message& message) {
  // Once a program has loaded its classes, the line is the same each time.
  if (in.rest() != last_metaspace_text_) {
    const std::string_view text = in.rest();
    if (!scan_change(in, last_metaspace_)) return true;
    if (in.done()) last_metaspace_.committed.reset();
    last_metaspace_text_ = text;
  }
  const Occupancy& sizes = last_metaspace_;
  PauseDraft* held = assembler_.held();
  if (run_.info.collector != kShenandoah) {
    assembler_.draft(message.id).spaces[kMetaspace] = sizes;
  } else if (held != nullptr && held->role == Role::kWhole) {
    held->spaces[kMetaspace] = sizes;
  } else if (OpenCycle* running = shenandoah_.current()) {
    running->cycle.spaces[kMetaspace] = sizes;
  }
  return true;
}

// "User=0.01s Sys=0.00s Real=0.05s". CMS also has one after each concurrent phase, but that one
// includes the program's own threads.
bool UnifiedRun::cpu_times(Cursor in, const Message& message) {
  CpuTimes cpu;
  if (!(in.cpu_seconds(cpu.user) && in.skip("s Sys=") && in.cpu_seconds(cpu.system) &&
        in.skip("s Real=") && in.cpu_seconds(cpu.real) && in.skip("s"))) {
    return in.at("-");  // a kernel's accounting can step back
  }
  PauseDraft* held = assembler_.held();
  if (held != nullptr && held->pause.gc_id == message.id && !held->pause.cpu) {
    held->pause.cpu = cpu;
  } else if (message.id && ids_.lacks_pause(*message.id) && run_.info.collector != kCms &&
             (held == nullptr || held->pause.gc_id != message.id) &&
             !assembler_.draft(std::nullopt).begun &&
             !assembler_.find(Generation::kOld, message.id)) {
    assembler_.missing_pause(*message.id);
  }
  return true;
}

// "  Evacuate Collection Set: 13.28ms" has only a duration, and is nested by its indentation.
// "Phase 1: Mark live objects 39.441ms" is stamped at its end, and nested by its start line.
bool UnifiedRun::pause_phase(const Message& message) {
  Cursor in(trim_end(message.text));
  const std::size_t indent = in.take_while([](char c) { return c == ' '; }).size();
  if (Phase phase; scan_workers_phase(in, phase)) {
    phase.depth = 2;
    assembler_.draft(message.id).phases.end(phase);
    return true;
  }
  Timed timed;
  if (!scan_timed(in.rest(), timed)) {
    const bool starts = in.at("Phase ") || trim_end(message.tags()).ends_with("start");
    if (starts && run_.wants.phases) assembler_.draft(std::nullopt).phases.begin(in.rest());
    return starts;
  }

  const bool estimated = timed.title.ends_with(':');
  const std::string_view name = timed.title.substr(0, timed.title.size() - (estimated ? 1 : 0));
  const bool is_known_work = work_of(name) != Work::kUnknown;
  // Ergonomics lines also end in a time, after other figures. So does a pause whose name is
  // damaged.
  if (name.empty() || timed.heap.before || !is_upper(name.front()) ||
      (estimated != (indent > 0) && !is_outer_phase(name) && !(estimated && is_known_work)) ||
      name.find_first_of(in.at("Phase ") ? ",=" : ",=:") != std::string_view::npos) {
    return false;
  }
  // The parts of a concurrent phase come under their cycle's id, outside any pause.
  const PauseDraft& open = assembler_.draft(std::nullopt);
  const bool in_pause = open.begun
                            ? open.pause.gc_id == message.id
                            : message.id == ids_.newest() && run_.info.collector != kShenandoah &&
                                  !assembler_.find(Generation::kOld, message.id);
  if (!run_.wants.phases || !in_pause) return true;

  Phase phase{.name = run_.reading.intern(name), .duration = timed.duration};
  if (estimated) {
    // Without its indentation, only its name tells that a phase is a part of another.
    phase.depth = indent == 0 && !is_outer_phase(name)
                      ? 2
                      : static_cast<int>(std::clamp<std::size_t>(indent / 2, 1, 16));
  } else {
    phase.start = message.stamp(run_).shifted(-timed.duration);
  }
  assembler_.draft(message.id).phases.end(phase);
  return true;
}

}  // namespace gcconv::hotspot
