#include "parsers/hotspot/unified/zgc.h"

#include <utility>

namespace gcconv::hotspot {
namespace {

// "48M(100%)->44M(92%)"; the percentages are of the maximum heap.
bool scan_used(Cursor& in, Occupancy& used) {
  std::string_view percent;
  return in.size(used.before) && in.parenthesised(percent) && in.skip("->") &&
         in.size(used.after) && in.parenthesised(percent);
}

bool has_generation_prefix(Cursor in) {
  return in.peek(1) == ':' && (in.peek() == 'y' || in.peek() == 'Y' || in.peek() == 'O');
}

}  // namespace

bool ZgcLines::recognises(std::string_view text) {
  const Cursor in(text);
  return has_generation_prefix(in) || in.at("Garbage Collection (") ||
         in.at("Minor Collection (") || in.at("Major Collection (") || in.at("Pause Mark ") ||
         in.at("Pause Relocate ");
}

OpenCycle* ZgcLines::cycle(Place place, const Message& message) {
  if (OpenCycle* open = assembler_.find(place.lane, message.id)) return open;
  OpenCycle* joined = assembler_.join(place.lane, message.id, message.stamp(run_));
  if (joined != nullptr && place.generation != Generation::kUnknown) {
    joined->cycle.name =
        place.lane == Generation::kYoung ? Name("Minor Collection") : Name("Major Collection");
  }
  return joined;
}

bool ZgcLines::read(const Message& message) {
  Cursor in(message.text);
  Place place;
  if (has_generation_prefix(in)) {
    if (in.peek() == 'y') place.lane = Generation::kYoung;
    place.generation = in.peek() == 'O' ? Generation::kOld : Generation::kYoung;
    in.advance(2);
    in.skip(" ");
  }

  switch (in.peek()) {
    case 'P':
      if (in.at("Pause ")) return pause(trim_end(in.rest()), place, message);
      break;
    case 'C':
      if (in.at("Concurrent ")) return phase(trim_end(in.rest()), place, message);
      break;
    case 'G':
      if (in.skip("Garbage Collection ")) {
        return collection(in, "Garbage Collection", Generation::kOld, message);
      }
      break;
    case 'M':
      if (in.skip("Minor Collection ")) {
        return collection(in, "Minor Collection", Generation::kYoung, message);
      }
      if (in.skip("Major Collection ")) {
        return collection(in, "Major Collection", Generation::kOld, message);
      }
      break;
    case 'Y':
    case 'O':
      if (in.at("Young Generation") || in.at("Old Generation")) {
        return generation_phase(trim_end(in.rest()), place, message);
      }
      break;
    default:
      break;
  }
  return table_row(in, place, message);
}

// "Garbage Collection (Warmup) 6M(12%)->4M(8%)"              JDK 11 to 23
// "Minor Collection (Allocation Rate) 50M(52%)->40M(42%) 0.079s"   from 21
// Without the sizes it is the start line, and "Aborted" takes their place when the JVM exits.
bool ZgcLines::collection(Cursor in, Name name, Generation lane, const Message& message) {
  std::string_view cause;
  if (!in.parenthesised(cause)) return false;
  in.blanks();
  const bool starts = in.done();
  const bool aborted = in.skip("Aborted");
  const Cursor sizes = in;
  Occupancy used;
  Nanos duration{};
  const bool timed = !starts && !aborted && name != "Garbage Collection";
  if (!starts && !aborted && !scan_used(in, used)) return false;
  if (used.before && !run_.info.heap_max) estimate_limit(sizes);
  if (timed && !(in.blanks() && in.seconds(duration) && in.skip("s"))) return false;

  const Stamp now = message.stamp(run_);
  if (!starts &&
      run_.is_repeat(now, message.id, fingerprint_of_end(trim_end(message.text)), cycle_ends_))
    return true;
  OpenCycle* open =
      starts ? &assembler_.open(lane, message.id, now) : assembler_.join(lane, message.id, now);
  if (open == nullptr) return true;
  Cycle& record = open->cycle;
  record.name = name;
  record.cause = run_.reading.intern(cause);
  record.where = run_.position();
  const Lane ended =
      std::exchange(state({.lane = lane}), {.stage = starts ? Stage::kStarted : Stage::kUnknown});
  if (starts) return true;
  const bool had_last_pause = ended.stage == Stage::kRelocateStart &&
                              (ended.in_old_generation || name != "Major Collection");
  if (!aborted && !had_last_pause && ended.stage != Stage::kUnknown && run_.has_pauses &&
      message.id)
    assembler_.missing_pause(*message.id);

  record.heap.before = used.before;
  record.heap.after = used.after;
  if (timed) {
    record.duration = duration;
    if (!open->begun) record.start = now.shifted(-duration);
  }
  open->end = now;
  open->done = !aborted;
  assembler_.close(lane);
  return true;
}

// "48M(75%)". Both figures are rounded, so the fullest heap gives the best estimate.
void ZgcLines::estimate_limit(Cursor in) {
  Bytes used = 0;
  Count percent = 0;
  if (!in.size(used) || !in.skip("(") || !in.integer(percent) || percent <= fullest_percent_ ||
      percent > 100)
    return;
  fullest_percent_ = percent;
  run_.info.heap_max_estimate = std::min(used * 100 / percent, kMaxBytes);
}

// "Pause Mark Start 0.025ms"
bool ZgcLines::pause(std::string_view text, Place place, const Message& message) {
  Timed timed;
  const PauseTitle* known = scan_timed(text, timed) ? titles_.find(timed.title) : nullptr;
  // Start lines at debug level, and the parts of a pause at trace level.
  if (known == nullptr) {
    const std::string_view level = message.layout.level(message.line.text);
    const bool is_damaged = level.starts_with("info") || (level.empty() && contains(text, "GC("));
    return titles_.find(text) != nullptr || !is_damaged;
  }

  const Stamp end = message.stamp(run_);
  const Stamp start = end.shifted(-timed.duration);
  if (assembler_.is_repeat(*known, message.id, end, timed.duration, {})) return true;
  check_order(*known, place, message);
  PauseTitle title = *known;
  if (OpenCycle* owner = cycle(place, message)) {
    title.cause = owner->cycle.cause;
    title.kind = owner->cycle.kind;
    if (title.role == Role::kOpens && !owner->begun && !owner->cycle.pauses) {
      owner->cycle.start = start;
      owner->begun = true;
    }
  }
  assembler_.end_pause(title, message.id, start, timed.duration, {}, place.lane);
  assembler_.settle();  // no details follow a ZGC pause
  state(place).stamped = false;
  return true;
}

void ZgcLines::check_order(const PauseTitle& title, Place place, const Message& message) {
  using enum Stage;
  Lane& lane = state(place);
  if (lane.stage == kUnknown || !message.id) return;
  const Stage now = title.role == Role::kOpens       ? kMarkStart
                    : title.name == "Pause Mark End" ? kMarkEnd
                                                     : kRelocateStart;
  const Stage before = std::exchange(lane.stage, now);
  const bool is_old = place.generation == Generation::kOld;
  const bool same_generation = std::exchange(lane.in_old_generation, is_old) == is_old;
  // Marking ends again if it finds more to do.
  const bool in_order = now == kMarkStart  ? before == kStarted || before == kRelocateStart
                        : !same_generation ? now == kMarkEnd && before == kRelocateStart
                        : now == kMarkEnd  ? before == kMarkStart || before == kMarkEnd
                                           : before == kMarkEnd;
  if (!in_order) assembler_.missing_pause(*message.id);
}

// "Concurrent Mark 127.530ms"
bool ZgcLines::phase(std::string_view text, Place place, const Message& message) {
  OpenCycle* owner = cycle(place, message);
  if (!run_.wants.phases || owner == nullptr) return true;
  Timed timed;
  if (!scan_timed(text, timed)) {
    owner->phases.begin(text);
  } else if (!timed.title.ends_with(
                 ')')) {  // "Concurrent Mark Try Flush (ZWorker#0)" is one thread's
    owner->phases.end({.name = run_.reading.intern(timed.title),
                       .start = message.stamp(run_).shifted(-timed.duration),
                       .duration = timed.duration,
                       .generation = place.generation});
  }
  return true;
}

// "Young Generation (Promote All)", then the same with "10M(10%)->8M(8%) 0.170s"; also the title
// "Young Generation Statistics:".
bool ZgcLines::generation_phase(std::string_view text, Place place, const Message& message) {
  if (text.ends_with(':')) {
    state(place).table = Table::kGeneration;
    return true;
  }
  state(place).table = Table::kHeap;
  OpenCycle* owner = cycle(place, message);
  if (!run_.wants.phases || owner == nullptr) return true;

  const std::string_view title = trim_end(text.substr(0, text.find_first_of("0123456789")));
  Cursor in(text.substr(title.size()));
  Occupancy used;
  Nanos duration{};
  if (in.done()) {
    owner->phases.begin(title);
  } else if (in.blanks() && scan_used(in, used) && in.blanks() && in.seconds(duration) &&
             in.skip("s")) {
    owner->phases.end({.name = run_.reading.intern(title),
                       .start = message.stamp(run_).shifted(-duration),
                       .duration = duration,
                       .generation = place.generation});
  }
  return true;
}

// "Allocation Stall (worker (pool 1)) 95.378ms", "Relocation Stall (C1 CompilerThread0) 20.685ms"
bool ZgcLines::read_stall(const Message& message) {
  run_.suggest(kZgc);
  const std::string_view text = trim_end(message.text);
  const StallKind kind = text.starts_with('A') ? StallKind::kAllocation : StallKind::kRelocation;
  Timed timed;
  if (!scan_timed(text, timed)) return text.ends_with(')');  // a start line, at debug level
  if (!timed.title.ends_with(')')) return false;

  // A thread's name can hold anything, unbalanced parentheses too.
  const std::size_t from = timed.title.find('(') + 1;
  const std::string_view thread = timed.title.substr(from, timed.title.size() - 1 - from);
  const Stamp end = message.stamp(run_);
  // Threads can share a name, and one collection ends the stalls of all.
  if (run_.is_repeat(end, std::nullopt, fingerprint_of_end(text), stalls_, true)) return true;
  run_.has_stalls = true;
  run_.sink->on_stall({.start = end.shifted(-timed.duration),
                       .duration = timed.duration,
                       .kind = kind,
                       .thread = std::string(thread.substr(0, NameTable::kMaxLength)),
                       .where = run_.position()});
  return true;
}

}  // namespace gcconv::hotspot
