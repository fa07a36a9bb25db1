#include "parsers/art/parser.h"

#include <algorithm>
#include <deque>
#include <span>
#include <string>

#include "model/runtimes/art/profile.h"
#include "parsers/art/logcat.h"
#include "parsers/art/message.h"
#include "parsers/shortages.h"
#include "parsers/text/cursor.h"
#include "parsers/text/runs/run_tracker.h"
#include "parsers/text/runs/text_run.h"
#include "parsers/unread_formats.h"

namespace gcconv::art {
namespace {

// A line that shows a want of memory.
struct Trouble {
  LogcatPrefix prefix;
  std::optional<Nanos> wait;
  bool is_error = false;
  std::optional<Bytes> failed_allocation;
  std::optional<Bytes> growth_limit;
  Position where;
  Fingerprint line;
};

Collector collector_named(std::string_view name) {
  if (name.ends_with("concurrent copying")) return kCopying;
  if (name.ends_with("concurrent mark compact")) return kMarkCompact;
  return name.ends_with("mark sweep") ? kMarkSweep : Collector();
}

CycleKind kind_of(std::string_view name) {
  if (name.starts_with("young") || name.starts_with("sticky")) return CycleKind::kYoung;
  return contains(name, "concurrent") ? CycleKind::kOld : CycleKind::kFull;
}

class Parser final : public LineParser {
 public:
  Parser(Reading& reading, const Origin& origin)
      : LineParser(reading, origin, {"0123456789DEIVW", kFreedWords}) {}

  bool read(const Line& line) override;
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }
  // A message can be pasted without its prefix.
  bool read_pieces(const Line& line) override { return read_collection({}, line); }
  bool active() const override { return !apps_.empty(); }
  void finish() override {
    if (active()) {
      reading_.report(
          Problem::kNotice,
          "Android logs only slow or explicit collections, so counts and totals are lower bounds");
    }
    apps_.finish();
    held_.clear();
  }

 private:
  static std::string key_of(const LogcatPrefix& prefix) {
    return std::to_string(prefix.pid.value_or(-1));
  }
  TextRun* find(const LogcatPrefix& prefix) {
    return active() && prefix.pid && apps_.latest()->info.pid == prefix.pid
               ? apps_.latest()
               : apps_.find(key_of(prefix));
  }
  TextRun& open(const LogcatPrefix& prefix);
  bool read_collection(const LogcatPrefix& prefix, const Line& line);
  void emit(const Collection& gc, const LineTime& end, TextRun& run, const Line& line);
  static void emit(const Trouble& trouble, TextRun& run);

  YearlessClock clock_;
  RunTracker<TextRun> apps_;
  std::deque<Trouble> held_;  // of processes that have logged no collection, and so have no run yet
  Cycle cycle_{.complete = true};
};

// Each `adb logcat` starts with what the device still holds, so joined ones overlap.
Sighting sighting_of(const LogcatPrefix& prefix, Fingerprint line) {
  const std::optional<Nanos> time = prefix.time.reading();
  return {.fingerprint = line, .order = time ? std::optional(time->count()) : std::nullopt};
}

bool Parser::read(const Line& line) {
  const std::optional<LogcatPrefix> prefix = scan_logcat_prefix(line.text, clock_);
  if (!prefix) return false;
  if (read_collection(*prefix, line)) return true;
  const std::optional<Nanos> wait = scan_allocation_wait(line.text);
  const bool is_error = !wait && shortage_in(line.text, &kProfile) != nullptr;
  const std::optional<Bytes> limit = scan_growth_limit(line.text);
  if (!wait && !is_error && !limit) {
    if (const std::string_view unread = active() ? explain_mono_line(line.text) : "";
        !unread.empty())
      reading_.report(Problem::kUnrecognized, std::string(unread), line.number);
    return active();
  }
  const Trouble trouble{.prefix = *prefix,
                        .wait = wait,
                        .is_error = is_error,
                        .failed_allocation = scan_failed_allocation(line.text),
                        .growth_limit = limit,
                        .where = {reading_.file(), line.number},
                        .line = fingerprint_of(line.text)};
  if (TextRun* const run = find(*prefix)) {
    Sighting record = sighting_of(*prefix, trouble.line);
    record.can_be_equal = !wait;
    if (!run->is_repeat(record)) emit(trouble, *run);
    return true;
  }
  constexpr std::size_t kMostHeld = 1000;
  if (held_.size() == kMostHeld) held_.pop_front();
  held_.push_back(trouble);
  return true;
}

TextRun& Parser::open(const LogcatPrefix& prefix) {
  TextRun& run = apps_.open(key_of(prefix), [&] {
    return std::make_unique<TextRun>(reading_, origin_,
                                     Run{.format = kLogcat,
                                         .runtime = &kProfile,
                                         .pid = prefix.pid,
                                         .covers = {.pauses = true, .stalls = true}});
  });
  const auto is_its_own = [&](const Trouble& trouble) { return trouble.prefix.pid == prefix.pid; };
  for (const Trouble& trouble : held_) {
    if (is_its_own(trouble) &&
        !origin_.link->memory.is_repeat(sighting_of(trouble.prefix, trouble.line), Step::kBack))
      emit(trouble, run);
  }
  std::erase_if(held_, is_its_own);
  return run;
}

bool Parser::read_collection(const LogcatPrefix& prefix, const Line& line) {
  const std::size_t words = line.text.find(kFreedWords);
  const bool has_words = words != std::string_view::npos;
  if (!has_words && (prefix.pid || !active())) return false;
  const std::optional<Collection> gc = has_words ? scan_collection(line.text, words) : std::nullopt;
  TextRun* run = has_words ? find(prefix) : nullptr;
  if (!gc) {
    // Either half of a line that was torn.
    if (!contains(line.text, "AllocSpace ") && !contains(line.text, " LOS objects, ")) return false;
    report_unread(run != nullptr || prefix.pid ? run : apps_.latest(), line);
    return true;
  }
  if (run == nullptr) run = &open(prefix);
  const std::string_view text = line.text.substr(0, line.text.size() - gc->rest.size());
  if (!run->is_repeat(sighting_of(prefix, fingerprint_of(text))))
    emit(*gc, prefix.time, *run, line);
  leave_rest(gc->rest);
  return true;
}

void Parser::emit(const Trouble& trouble, TextRun& run) {
  const LineTime& end = trouble.prefix.time;
  keep_max(run.info.heap_max, trouble.growth_limit);
  if (trouble.wait) {
    run.sink->on_stall({.start = run.start_of(end, *trouble.wait),
                        .duration = *trouble.wait,
                        .where = trouble.where});
  } else if (trouble.is_error) {
    if (trouble.failed_allocation)
      run.sample(kFailedAllocation, static_cast<double>(*trouble.failed_allocation),
                 run.stamp(end));
    run.sink->on_marker(
        {.start = run.stamp(end), .kind = MarkerKind::kOutOfMemory, .where = trouble.where});
  }
}

void Parser::emit(const Collection& gc, const LineTime& end, TextRun& run, const Line& line) {
  const std::span pauses(gc.pauses.data(), gc.pause_count);
  Nanos paused{};
  for (const Nanos pause : pauses) paused = std::min(paused + pause, kMaxElapsed);
  if (!run.info.collector.known()) run.info.collector = collector_named(gc.collector);

  cycle_.duration = std::max(gc.duration, paused);
  cycle_.start = run.start_of(end, *cycle_.duration);
  cycle_.collector = run.info.collector;
  cycle_.kind = kind_of(gc.collector);
  if (cycle_.name != gc.collector) cycle_.name = reading_.intern(gc.collector);
  if (cycle_.cause != gc.cause) cycle_.cause = reading_.intern(gc.cause);
  cycle_.cause_class = classify_cause(gc.cause);
  cycle_.pauses = std::ssize(pauses);
  cycle_.pause_time = paused;
  cycle_.longest_pause = std::ranges::max(gc.pauses);
  cycle_.heap = {.after = gc.used, .committed = gc.size};
  cycle_.where = run.at(line);

  // Where in the cycle they fell is not logged, so they are put at its start.
  Nanos offset{};
  for (const Nanos pause : pauses) {
    run.send_pause(cycle_, cycle_.start.shifted(offset), pause);
    offset = std::min(offset + pause, paused);
  }
  const auto send = [&](SampleKind kind, Count value) {
    run.sample(kind, static_cast<double>(value), cycle_.start);
  };
  if (cycle_.cause == kAlloc) send(kAllocCycles, 1);
  if (cycle_.cause == kNativeAlloc) send(kNativeAllocCycles, 1);
  if (cycle_.cause_class == CauseClass::kProgram) send(kExplicitCycles, 1);
  send(kFreed, gc.freed);
  send(kLargeFreed, gc.large_freed);
  send(kFreeShare, gc.free_pct);
  run.sink->on_cycle(cycle_);
}

}  // namespace

std::unique_ptr<LineParser> make_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<Parser>(reading, origin);
}

}  // namespace gcconv::art
