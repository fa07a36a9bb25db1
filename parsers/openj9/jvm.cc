// The part of Jvm that tells what each tag is about.
#include "parsers/openj9/jvm.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "model/runtimes/openj9/profile.h"
#include "parsers/openj9/cycle_terms.h"

namespace gcconv::openj9 {

Jvm::Jvm(Reading& reading, const Origin& origin)
    : run(reading, origin,
          {.format = kVerboseGc,
           .runtime = &kProfile,
           .covers = {.pauses = true, .failures = true}}),
      reading_(reading) {}

Stamp Jvm::stamp(const Tag& tag) {
  const std::optional<WallTime> local = tag.time();
  if (!local) return run.info.last;
  return run.stamp({.wall = local, .zone = Zone::unknown(), .relative = local->time_since_epoch()});
}

void Jvm::read(const Tag& tag, const Line& line) {
  if (!read_frequent(tag, line) && !read_cause(tag, line)) read_detail(tag);
}

bool Jvm::read_frequent(const Tag& tag, const Line& line) {
  const std::string_view name = tag.name();
  if (name == "mem" || name == "mem-info") {
    OpenCycle* const open = sizes_ == Sizes::kOfNothing ? nullptr : find(context_);
    if (open == nullptr) return true;
    const std::string_view type = name == "mem" ? tag.text("type") : "";
    if (type == "tenure") read_sizes(tag, open->cycle.spaces[kOldSpace]);
    if (type == "nursery") read_sizes(tag, open->cycle.spaces[kYoungSpace]);
    if (name == "mem") return true;
    read_sizes(tag, open->cycle.heap);
    if (sizes_ == Sizes::kAfter || !stop_.pause.heap.before) read_sizes(tag, stop_.pause.heap);
  } else if (name == "/gc-start" || name == "/gc-end") {
    sizes_ = Sizes::kOfNothing;
  } else if (name == "exclusive-start") {
    begin_stop(tag, line);
  } else if (name == "response-info") {
    stop_.time_to_stop = tag.millis("timems");
  } else if (name == "cycle-start") {
    note_work(open_cycle(tag, tag.number("id"), line));
  } else if (name == "gc-start") {
    begin_increment(tag, line);
  } else if (name == "allocation-stats") {
    if (const std::optional<Bytes> bytes = tag.number("totalBytes")) run.allocation.add(*bytes);
  } else if (name == "gc-op") {
    read_operation(tag, line);
  } else if (name == "gc-end") {
    end_increment(tag, line);
  } else if (name == "cycle-end") {
    end_cycle(tag, line);
  } else if (name == "exclusive-end") {
    end_stop(tag, line);
  } else {
    return name.starts_with('/') && name != "/concurrent-end";
  }
  return true;
}

// What sets a collection off, or makes it fall short.
bool Jvm::read_cause(const Tag& tag, const Line& line) {
  const std::string_view name = tag.name();
  Name& cause = stop_.pause.cause;
  if (name == "af-start") {
    cause = "allocation failure";
  } else if (name == "af-end") {
    if (tag.text("success") == "false") run.mark(MarkerKind::kOutOfMemory, line);
  } else if (name == "allocation-taxation") {
    cause = "allocation taxation";
  } else if (name == "sys-start") {
    cause = tag.text("reason").empty() ? Name("system") : reading_.intern(tag.text("reason"));
    if (classify_cause(cause.view()) == CauseClass::kProgram) count(kExplicitCycles);
  } else if (name == "concurrent-kickoff" || name == "trigger-start") {
    stamp(tag);
    kickoff_cause_ = name == "trigger-start" ? Name("trigger") : Name("concurrent kickoff");
  } else if (name == "concurrent-global-final" || name == "concurrent-collection-start") {
    stop_.ends_marking = true;
  } else if (name == "percolate-collect") {
    count(kPercolates);
    // Two reasons are chosen while tenure has ample room, to keep it from growing.
    if (const std::string_view reason = tag.text("reason");
        contains(reason, "tenure") && reason != "prevent tenure expand" &&
        reason != "met projected tenure max free")
      stop_.failure = Failure::kPromotion;
    // A paste can begin after the line that tells whose warning it was.
    OpenCycle* const scavenge = find(stop_.owner);
    if (scavenge != nullptr && scavenge->cycle.name == kScavenge && !scavenge->is_abandoned &&
        contains(tag.text("reason"), "scavenge aborted")) {
      count(kAbortedScavenges);
      abandon(*scavenge);
    }
  } else if (name == "concurrent-halted") {
    count(kConcurrentHalted);
  } else if (name == "halted") {
    OpenCycle* const working = find(stop_.owner);
    Failure& failure =
        working != nullptr && !working->is_ended ? working->cycle.failure : stop_.failure;
    if (tag.text("state") != "Complete") failure = Failure::kConcurrentMode;
  } else if (name == "concurrent-aborted") {
    marking_was_aborted_ = true;
  } else if (name == "cycle-continue") {
    continue_cycle(tag, line);
  } else if (name == "warning") {
    read_warning(tag, line);
  } else {
    return false;
  }
  return true;
}

void Jvm::read_detail(const Tag& tag) {
  const std::string_view name = tag.name();
  if (name == "memory-copied") {
    OpenCycle* const open = find(context_);
    if (open != nullptr && open->cycle.promoted && tag.text("type") == "tenure")
      add_to(open->cycle.promoted, tag.number("bytes").value_or(0), kMaxBytes);
  } else if (name == "scavenger-info") {
    for (const auto& [kind, attribute] :
         {std::pair(kTenureAge, "tenureage"), std::pair(kTilt, "tiltratio")}) {
      if (const std::optional<Count> value = tag.number(attribute))
        run.sample(kind, static_cast<double>(*value), run.info.last, context_);
    }
  } else if (name == "concurrent-end" || name == "/concurrent-end") {
    in_concurrent_ = name == "concurrent-end";
  } else if (name == "quanta") {
    read_quanta(tag);
  } else if (name == "initialized") {
    stamp(tag);
  } else if (name == "attribute") {
    read_setting(tag);
  }
}

// The header also lists the command line, which can hold secrets, and is never read.
void Jvm::read_setting(const Tag& tag) {
  Cursor value(tag.text("value"));
  if (tag.text("name") == "gcPolicy" && value.skip("-Xgcpolicy:")) {
    for (const Collector collector : kCollectors) {
      if (collector->name.substr(sizeof "openj9") == value.rest()) run.info.collector = collector;
    }
    run.info.covers.pauses = run.info.collector != kMetronome;
  } else if (tag.text("name") == "maxHeapSize" && value.skip("0x")) {
    Bytes limit = 0;
    const std::string_view digits = value.rest();
    std::from_chars(digits.data(), digits.data() + digits.size(), limit, 16);
    if (limit > 0 && plausible_size(limit)) run.info.heap_max = limit;
  }
}

void Jvm::read_warning(const Tag& tag, const Line& line) {
  const std::string_view details = tag.text("details");
  if (details.starts_with("aborted collection")) {
    count(kAbortedScavenges);
    if (OpenCycle* const open = find(context_)) abandon(*open);
  } else if (details.starts_with("excessive gc activity") &&
             contains(details, "fail on allocate")) {
    // The first such warning ends in "aggressive gc", and fails nothing.
    run.mark(MarkerKind::kOutOfMemory, line);
  } else if (details.starts_with("clock error")) {
    reading_.report(Problem::kClock, "the JVM's clock jumped, so the next duration is wrong",
                    line.number);
  }
}

void Jvm::read_sizes(const Tag& tag, Occupancy& sizes) const {
  const std::optional<Bytes> free = tag.number("free");
  const std::optional<Bytes> total = tag.number("total");
  if (!free || !(total >= free)) return;
  (sizes_ == Sizes::kBefore ? sizes.before : sizes.after) = *total - *free;
  sizes.committed = total;
}

// It is stamped at its end.
void Jvm::read_operation(const Tag& tag, const Line& line) {
  context_ = tag.number("contextid");
  sizes_ = Sizes::kOfNothing;
  const std::string_view type = tag.text("type");
  if (type == "compact") count(kCompactions);
  if (type == "heartbeat" || type == "syncgc") note_metronome();
  const bool is_wanted = reading_.wants().phases || in_concurrent_ || !run.info.covers.pauses;
  if (!is_wanted) return;
  const Stamp end = stamp(tag);
  const std::optional<Nanos> duration = tag.millis("timems");
  OpenCycle* const open = find(context_);
  if (!duration || open == nullptr) return;
  if (type == "syncgc") {
    open->cycle.kind = CycleKind::kFull;
    open->cycle.name = "syncgc";
    add_pause_time(open->cycle, 1, *duration, *duration);
    return run.send_pause({.start = run.start_of(end, *duration),
                           .duration = *duration,
                           .gc_id = context_,
                           .kind = CycleKind::kFull,
                           .name = "syncgc",
                           .where = run.at(line)});
  }
  constexpr std::size_t kMostPhases = 1000;
  std::vector<Phase>& phases = in_concurrent_ ? open->cycle.phases : stop_.pause.phases;
  if (reading_.wants().phases && phases.size() < kMostPhases)
    phases.push_back({.name = reading_.intern(type),
                      .start = run.start_of(end, *duration),
                      .duration = *duration});
}

void Jvm::note_metronome() {
  run.info.collector = kMetronome;
  run.info.covers.pauses = false;
}

// Metronome sums up about a second of its short pauses.
void Jvm::read_quanta(const Tag& tag) {
  const std::optional<Count> quanta = tag.number("quantumCount");
  const std::optional<Nanos> mean = tag.millis("meanTimeMs");
  const std::optional<Nanos> longest = tag.millis("maxTimeMs");
  if (!quanta || !mean || !longest || *mean > kMaxElapsed / std::max<Count>(*quanta, 1)) return;
  note_metronome();
  run.sample(kQuanta, static_cast<double>(*quanta), run.info.last, context_);
  run.sample(kQuantumTotal, to_millis(*quanta * *mean), run.info.last, context_);
  run.sample(kLongestQuantum, to_millis(*longest), run.info.last, context_);
  // Without its heartbeat, which has the context, it can only be the open cycle's.
  OpenCycle* const open = context_ || cycles_.empty() ? find(context_) : &cycles_.back();
  if (open != nullptr) {
    if (open->cycle.name == kGlobal) open->cycle.kind = CycleKind::kOld;
    add_pause_time(open->cycle, *quanta, *quanta * *mean, *longest);
  }
}

}  // namespace gcconv::openj9
