// The part of UnifiedRun that reads the lines around collections, which have no "GC(n)".
#include <algorithm>
#include <utility>

#include "parsers/hotspot/unified/header_settings.h"
#include "parsers/hotspot/unified/unified_run.h"

namespace gcconv::hotspot {
namespace {

struct Announcement {
  std::string_view text;
  Collector collector;
};

constexpr Announcement kAnnouncements[] = {
    {"Using G1", kG1},
    {"Using Serial", kSerial},
    {"Using Parallel", kParallel},
    {"Using Concurrent Mark Sweep", kCms},
    {"Using The Z Garbage Collector", kZgc},
    {"Using Shenandoah", kShenandoah},
    {"Using Epsilon", kEpsilon},
};

// What some collector, at some level, prints before it announces itself.
constexpr std::string_view kOpeningLines[] = {
    "CardTable entry size: ",
    "ConcGCThreads: ",
    "Heap region size: ",
    "Heuristics ergonomically sets ",
    "Initializing The Z Garbage Collector",
    "Min heap equals to max heap",
    "Minimum heap ",
    "-XX:+PrintGC",
    "-Xloggc is deprecated",
};

std::optional<Collector> announced_in(std::string_view text) {
  if (!text.starts_with("Using ")) return std::nullopt;
  const auto* found = std::ranges::find(kAnnouncements, trim_end(text), &Announcement::text);
  return found == std::end(kAnnouncements) ? std::nullopt : std::optional(found->collector);
}

bool is_stall(Cursor in) { return in.at("Allocation Stall (") || in.at("Relocation Stall ("); }

bool is_timed_pause(std::string_view text) {
  Cursor in(trim_end(text));
  if (in.peek(1) == ':') in.advance(std::min<std::size_t>(3, in.left()));  // ZGC's generation
  Timed timed;
  if (!starts_with_pause_name(in.rest()) || !scan_timed(in.rest(), timed)) return false;
  return ends_in_duration(in.rest()) &&
         !has_word_in_small_letters(timed.title.substr(0, timed.title.find('(')));
}

bool is_drop_notice(std::string_view text) {
  return trim_end(text).ends_with(" messages dropped due to async logging");
}

}  // namespace

bool UnifiedRun::opens_log(std::string_view text) {
  return announced_in(text) || std::ranges::any_of(kOpeningLines, [&](std::string_view line) {
           return text.starts_with(line);
         });
}

bool UnifiedRun::recognises(std::string_view text) {
  const Cursor in(text);
  return in.at("Safepoint \"") || is_stall(in) || in.at("Entering safepoint region: ") ||
         opens_log(text) || is_timed_pause(text) || is_drop_notice(text) ||
         ZgcStatistics::recognises(text);
}

UnifiedRun::Turn UnifiedRun::step_without_id(const Message& message) const {
  // Two merged outputs repeat the line at once, with its time.
  if (run_.announced && announced_in(message.text)) {
    const LineTime time = message.time();
    const Stamp& last = run_.info.last;
    const bool is_copy =
        std::abs(message.line.number - announced_at_) <= 2 && time.known() &&
        (time.wall && last.wall ? time.wall == last.wall : time.uptime == last.elapsed);
    return is_copy ? Turn::kOnward : Turn::kNewProcess;
  }
  if ((ids_.newest() >= 0 || saw_safepoint_) && opens_log(message.text)) return Turn::kNewProcess;
  // A table row is one of many lines with the same time.
  if (message.text.starts_with(' ')) return Turn::kOnward;
  const LineTime uptime = message.layout.uptime(message.line.text);
  return step_in_time(uptime.known() ? uptime : message.layout.time(message.line.text));
}

// "Pause Young (Allocation Failure) 12M->2M(46M) 19.084ms". Among lines with ids, such a line is
// the program's own or a damaged one.
bool UnifiedRun::pause_without_id(const Message& message) {
  if (ids_.newest() >= 0) return false;
  lacks_ids_ = true;
  return read_with_id(message);
}

bool UnifiedRun::read_without_id(const Message& message) {
  Cursor in(message.text);
  if (in.skip("Safepoint \"")) return safepoint(in, message);
  if (is_stall(in)) return zgc_.read_stall(message);
  if (run_.info.collector == kShenandoah) {
    if (in.skip("Metaspace: ")) return metaspace(in, message);
    if (pacing(message)) return true;
  }
  if (assembler_.read_heap_printout(message.text)) return true;
  if (in.skip("Trigger")) {
    if (in.at(":") || in.at(" (")) shenandoah_.trigger(in.rest());
    return true;
  }
  if (in.skip("Entering safepoint region: ")) {
    operation_ = run_.reading.intern(trim_end(in.rest()));
    return true;
  }
  if (in.skip("Total time for which application threads were stopped: ")) {
    Safepoint stop{.name = std::exchange(operation_, {})};
    if (!scan_stopped_time(in, stop)) return false;
    saw_safepoint_ = true;
    assembler_.safepoint(stop, message.stamp(run_));
    return true;
  }
  if (trim_end(in.rest()) == "Promotion failed") {
    assembler_.draft(std::nullopt).pause.failure = Failure::kPromotion;
    return true;
  }
  if (is_drop_notice(message.text)) return dropped(in, message);
  if (const bool known = header(in, message); read_header_setting(message.text, run_) || known)
    return true;
  // With no decorators, such a line is looked at as the program's.
  if (const Shortage* shortage =
          message.layout.empty() ? nullptr : shortage_in(message.text, &kProfile)) {
    run_.sink->on_marker(
        {.start = message.stamp(run_), .kind = shortage->kind, .where = run_.position()});
    return true;
  }
  if (is_timed_pause(message.text)) return pause_without_id(message);
  if (lacks_ids_ && !message.layout.empty() && run_.info.collector != kZgc && read_with_id(message))
    return true;
  const Collector collector = run_.info.collector;
  return (collector == kZgc || !collector.known()) && statistics_.read(message);
}

bool UnifiedRun::pacing(const Message& message) {
  if (message.text.starts_with("Allocation pacing accrued:")) return run_.has_stalls = true;
  const auto figures = ShenandoahCycles::scan_pacing(message.text);
  if (figures) shenandoah_.paced(*figures, message.stamp(run_));
  return figures.has_value();
}

bool UnifiedRun::header(Cursor in, const Message& message) {
  Bytes size = 0;
  if (const std::optional<Collector> collector = announced_in(in.rest())) {
    run_.info.collector = *collector;
    const bool is_copy = std::exchange(run_.announced, true);
    announced_at_ = run_.line_number;
    // With its date, the header is known again even if no record has followed it yet. An
    // envelope's date will not do, as the next copy of the log may have no envelope.
    const std::optional<WallTime> date = message.layout.time(message.line.text).wall;
    if (date && !is_copy) {
      run_.link().is_repeat({.fingerprint = fingerprint_of({date->time_since_epoch().count()},
                                                           fingerprint_of(message.line.text))},
                            Step::kOn);
    }
  } else if (in.skip("Version: ")) {
    // "Version: 21.0.10+7 (release)"
    run_.info.runtime_version = run_.reading.intern(in.take_while([](char c) { return c != ' '; }));
  } else if (in.skip("Heap Region Size: ") || in.skip("Heap region size: ")) {
    if (in.size(size)) g1_.set_region_size(size);
  } else if (in.skip("Heap Max Capacity: ") || in.skip("Max Capacity: ")) {
    in.size(run_.info.heap_max);
  } else if (in.skip("Heap address: ")) {
    // "Heap address: 0x00000000fc000000, size: 64 MB, Compressed Oops mode: 32-bit"
    if (in.skip_past("size: ") && in.integer(size) && in.at(" MB") && size < kMaxBytes / kMiB &&
        !run_.info.heap_max) {
      run_.info.heap_max = size * kMiB;
    }
  } else {
    return false;
  }
  return true;
}

// `Safepoint "G1CollectForAllocation", Time since last: 400946114 ns, Reaching safepoint: 28202 ns,
//  Cleanup: 76976 ns, At safepoint: 30565451 ns, Total: 30670629 ns`. The middle varies by version.
bool UnifiedRun::safepoint(Cursor in, const Message& message) {
  std::string_view operation;
  Safepoint stop;
  Nanos reaching{};
  if (!(in.until('"', operation) && in.skip_past("Reaching safepoint: ") &&
        in.span<Nanos>(reaching) && in.skip_past("Total: ") && in.span<Nanos>(stop.duration) &&
        in.at(" ns")) ||
      contains(in.rest(), "GC(")) {
    return false;
  }
  stop.name = run_.reading.intern(operation);
  stop.time_to_safepoint = reaching;
  saw_safepoint_ = true;
  assembler_.safepoint(stop, message.stamp(run_));
  return true;
}

// "    45 messages dropped due to async logging"
bool UnifiedRun::dropped(Cursor in, const Message& message) {
  constexpr Count kMostAtOnce = Count{1} << 32;
  Count count = 0;
  if (!in.blanks() || !in.integer(count) || count > kMostAtOnce) return false;
  run_.info.dropped_messages += count;
  run_.reading.report(
      Problem::kLoss,
      "the JVM dropped log messages, so collections may be missing; raise -XX:AsyncLogBufferSize",
      message.line.number);
  assembler_.skip_collections();
  const Stamp before = run_.info.last;
  run_.sink->on_loss(
      Loss::between(before, message.stamp(run_), LossKind::kEvents, count, run_.position()));
  return true;
}

}  // namespace gcconv::hotspot
