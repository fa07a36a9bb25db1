#include "parsers/art/parser.h"

#include <algorithm>
#include <deque>
#include <span>

#include "model/runtimes/art/profile.h"
#include "parsers/art/logcat.h"
#include "parsers/art/message.h"
#include "parsers/text/cursor.h"
#include "parsers/text/open_runs.h"
#include "parsers/text/text_run.h"

namespace gcconv::art {
namespace {

struct App {
  App(Reading& reading, const Origin& origin, std::optional<Count> own_pid)
      : run(reading, origin,
            {.format = kLogcat,
             .runtime = &kProfile,
             .pid = own_pid,
             .covers = {.pauses = true, .stalls = true}}),
        pid(own_pid) {}

  TextRun run;
  std::optional<Count> pid;
  std::optional<Nanos> last_time;
};

// A wait or, without one, running out of memory.
struct Trouble {
  LogcatPrefix prefix;
  std::optional<Nanos> wait;
  Position where;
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
  Parser(Reading& reading, const Origin& origin) : reading_(reading), origin_(origin) {}

  bool read(const Line& line) override;
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }
  // A message can be pasted without its prefix.
  bool read_glued(const Line& line) override {
    return line.text.ends_with('s') && read_collection({}, line);
  }
  bool active() const override { return !apps_.empty(); }
  void finish() override {
    if (active()) {
      reading_.report(
          Problem::kNotice,
          "Android logs only slow or explicit collections, so counts and totals are lower bounds");
    }
    apps_.finish_all();
    held_.clear();
  }

 private:
  App* find(std::optional<Count> pid) {
    return apps_.find([&](const App& app) { return app.pid == pid; });
  }
  App& open(std::optional<Count> pid);
  bool read_collection(const LogcatPrefix& prefix, const Line& line);
  bool is_repeat(const LogcatPrefix& prefix, Nanos duration, App& app, const Line& line) const;
  void emit(const Collection& gc, const LineTime& end, App& app, const Line& line);
  static void emit(const Trouble& trouble, TextRun& run);

  Reading& reading_;
  const Origin& origin_;
  OpenRuns<App, 256> apps_;
  std::deque<Trouble> held_;  // of processes that have logged no collection, and so have no run yet
  Cycle cycle_{.complete = true};
};

bool Parser::read(const Line& line) {
  const std::optional<LogcatPrefix> prefix = scan_logcat_prefix(line.text);
  if (!prefix) return false;
  if (read_collection(*prefix, line)) return true;
  const std::optional<Nanos> wait = scan_allocation_wait(line.text);
  if (!wait && !tells_of_out_of_memory(line.text)) return active();

  const Trouble trouble{*prefix, wait, {reading_.file(), line.number}};
  if (App* const app = find(prefix->pid)) {
    if (!is_repeat(*prefix, wait.value_or(Nanos(line.number)), *app, line)) emit(trouble, app->run);
    return true;
  }
  constexpr std::size_t kMostHeld = 1000;
  if (held_.size() == kMostHeld) held_.pop_front();
  held_.push_back(trouble);
  return true;
}

App& Parser::open(std::optional<Count> pid) {
  App& app = apps_.open(reading_, origin_, pid);
  const auto is_its_own = [&](const Trouble& trouble) { return trouble.prefix.pid == pid; };
  for (const Trouble& trouble : held_) {
    if (is_its_own(trouble)) emit(trouble, app.run);
  }
  std::erase_if(held_, is_its_own);
  return app;
}

bool Parser::read_collection(const LogcatPrefix& prefix, const Line& line) {
  const std::size_t words = line.text.find(kFreedWords);
  if (words == std::string_view::npos) return false;
  const std::optional<Collection> gc = scan_collection(line.text, words);
  App* app = find(prefix.pid);
  if (!gc) {
    if (app == nullptr || !contains(line.text, "AllocSpace")) return false;
    app->run.report_unread(line);
    return true;
  }
  if (app == nullptr) app = &open(prefix.pid);
  if (!is_repeat(prefix, gc->duration, *app, line)) emit(*gc, prefix.time, *app, line);
  return true;
}

// Each `adb logcat` starts with what the device still holds, so joined ones overlap.
bool Parser::is_repeat(const LogcatPrefix& prefix, Nanos duration, App& app,
                       const Line& line) const {
  const std::optional<Nanos> time =
      prefix.time.wall ? prefix.time.wall->time_since_epoch() : prefix.time.relative;
  const Fingerprint record =
      fingerprint_of({prefix.pid.value_or(0), time.value_or(Nanos{}).count(), duration.count()});
  if (time && time <= app.last_time && origin_.memory->has(record)) {
    app.run.report_repeat(line);
    return true;
  }
  app.last_time = time;
  origin_.memory->add(record);
  return false;
}

void Parser::emit(const Trouble& trouble, TextRun& run) {
  const LineTime& end = trouble.prefix.time;
  if (trouble.wait) {
    run.sink->on_stall({.start = run.start_of(end, *trouble.wait),
                        .duration = *trouble.wait,
                        .where = trouble.where});
  } else {
    run.sink->on_marker(
        {.start = run.stamp(end), .kind = MarkerKind::kOutOfMemory, .where = trouble.where});
  }
}

void Parser::emit(const Collection& gc, const LineTime& end, App& app, const Line& line) {
  TextRun& run = app.run;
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
