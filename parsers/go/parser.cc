#include "parsers/go/parser.h"

#include <utility>

#include "model/runtimes/go/profile.h"
#include "parsers/go/cpu_account.h"
#include "parsers/go/trace_line.h"
#include "parsers/text/runs/run_tracker.h"
#include "parsers/text/runs/text_run.h"

namespace gcconv::go {
namespace {

struct GoProcess : TextRun {
  using TextRun::TextRun;

  CpuAccount cpu;
};

class Parser final : public LineParser {
 public:
  Parser(Reading& reading, const Origin& origin) : LineParser(reading, origin, {"g", "@"}) {}

  bool read(const Line& line) override;
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }
  TextRun* latest_run() override { return processes_.latest(); }
  bool active() const override { return !processes_.empty(); }
  void idle() override {
    processes_.for_each([](TextRun& run) { run.idle(); });
  }
  void finish() override {
    processes_.finish();
    next_is_periodic_ = false;
  }

 private:
  GoProcess* writer_of(const TraceLine& gc);
  void emit(const TraceLine& gc, GoProcess& run, const Line& line);
  void send_samples(const TraceLine& gc, GoProcess& run) const;

  // Children inherit GODEBUG, and write to the same stream.
  RunTracker<GoProcess> processes_{RunTracker<GoProcess>::Keys::kShared};
  bool next_is_periodic_ = false;
  Cycle cycle_{.collector = kCollector,
               .kind = CycleKind::kOld,
               .name = "GC",
               .complete = true,
               .pauses = 2};
};

bool Parser::read(const Line& line) {
  Cursor in(line.text);
  TraceLine gc;
  if (!scan_number(in, gc)) {
    if (trim_end(line.text) != "GC forced") return false;
    next_is_periodic_ = true;
    return true;
  }
  if (!scan_figures(in, gc)) {
    report_unread(latest_run(), line);
  } else if (GoProcess* run = writer_of(gc)) {
    emit(gc, *run, line);
  }
  leave_rest(in.rest());
  next_is_periodic_ = false;
  return true;
}

GoProcess* Parser::writer_of(const TraceLine& gc) {
  const Sighting record{
      .fingerprint = fingerprint_of({gc.number, gc.start.count(), gc.first_pause.count(),
                                     gc.marking.count(), gc.second_pause.count(), gc.cpu.count()}),
      .id = gc.number,
      .order = gc.start.count()};
  return processes_.writer_of(record, {}, *origin_.link, [&] {
    return std::make_unique<GoProcess>(reading_, origin_,
                                       Run{.format = kGcTrace,
                                           .runtime = &kProfile,
                                           .collector = kCollector,
                                           .covers = {.pauses = true}});
  });
}

void Parser::emit(const TraceLine& gc, GoProcess& run, const Line& line) {
  // An envelope's clock is that of the cycle's end.
  cycle_.start = run.start_of(run.stamp({.uptime = gc.start + gc.duration()}), gc.duration());
  if (gc.number == 1) run.allocation.start_empty();
  cycle_.duration = gc.duration();
  cycle_.gc_id = gc.number;
  cycle_.cause = gc.is_forced ? kForced : next_is_periodic_ ? kPeriodic : kHeapGrew;
  cycle_.cause_class = classify_cause(cycle_.cause.view());
  cycle_.pause_time = gc.first_pause + gc.second_pause;
  cycle_.longest_pause = std::max(gc.first_pause, gc.second_pause);
  cycle_.sampled_cpu = gc.cpu;
  cycle_.heap.before = gc.peak;
  cycle_.heap.after = gc.live;
  cycle_.where = run.at(line);
  run.allocation.observe(cycle_.heap);
  run.allocation.take_into(cycle_.allocated);
  if (reading_.wants().phases)
    cycle_.phases = {
        {.name = "Mark", .start = cycle_.start.shifted(gc.first_pause), .duration = gc.marking}};

  run.send_pause(cycle_, cycle_.start, gc.first_pause, kSweepTermination);
  run.send_pause(cycle_, cycle_.start.shifted(gc.first_pause + gc.marking), gc.second_pause,
                 kMarkTermination);
  if (reading_.wants().metrics || reading_.wants().all_samples) send_samples(gc, run);
  run.sink->on_cycle(cycle_);
}

void Parser::send_samples(const TraceLine& gc, GoProcess& run) const {
  const auto send = [&](SampleKind kind, auto value) {
    run.sample(kind, static_cast<double>(value), cycle_.start, gc.number);
  };
  if (gc.is_forced) send(kForcedCycles, 1);
  if (cycle_.cause_class == CauseClass::kTimer) send(kPeriodicCycles, 1);
  send(kAssistCpu, to_millis(gc.assist_cpu));
  send(kIdleMarkCpu, to_millis(gc.idle_cpu));
  if (const Nanos uncounted = run.cpu.uncounted_in(gc); uncounted > Nanos{})
    send(kUncountedCpu, to_millis(uncounted));
  send(kMarkTime, to_millis(gc.marking));
  send(kHeapGoal, gc.goal);
  if (gc.stacks) send(kStackScan, *gc.stacks);
  if (gc.globals) send(kGlobalsScan, *gc.globals);
  send(kProcs, gc.procs);
}

}  // namespace

std::unique_ptr<LineParser> make_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<Parser>(reading, origin);
}

}  // namespace gcconv::go
