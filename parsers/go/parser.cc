#include "parsers/go/parser.h"

#include <utility>

#include "model/runtimes/go/profile.h"
#include "parsers/go/trace_line.h"
#include "parsers/text/open_runs.h"
#include "parsers/text/text_run.h"

namespace gcconv::go {
namespace {

struct Process {
  Process(Reading& reading, const Origin& origin)
      : run(reading, origin,
            {.format = kGcTrace,
             .runtime = &kProfile,
             .collector = kCollector,
             .covers = {.pauses = true}}) {}

  TextRun run;
  Count number = 0;  // this and the next are of its last cycle
  Nanos start{};
};

class Parser final : public LineParser {
 public:
  Parser(Reading& reading, const Origin& origin) : reading_(reading), origin_(origin) {}

  bool read(const Line& line) override;
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }
  bool read_glued(const Line& line) override { return read_from_opening(*this, line, "gc ", "@"); }
  void note_other_output(const Line& line) override {
    if (active() && line.text.starts_with("fatal error: ") &&
        (line.text.ends_with("out of memory") || line.text.ends_with("cannot allocate memory")))
      processes_.latest().run.mark(MarkerKind::kOutOfMemory, line);
  }
  bool active() const override { return !processes_.empty(); }
  void finish() override {
    processes_.finish_all();
    next_is_periodic_ = false;
  }

 private:
  Process* writer_of(const TraceLine& gc, const Line& line);
  void emit(const TraceLine& gc, Process& process, const Line& line);
  void send_samples(const TraceLine& gc, TextRun& run) const;

  Reading& reading_;
  const Origin& origin_;
  OpenRuns<Process, 32> processes_;  // children inherit GODEBUG, and write to the same stream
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
    if (!active()) return false;
    processes_.latest().run.report_unread(line);
  } else if (Process* process = writer_of(gc, line)) {
    emit(gc, *process, line);
  }
  next_is_periodic_ = false;
  return true;
}

// Null for a line that was read before.
Process* Parser::writer_of(const TraceLine& gc, const Line& line) {
  const Fingerprint record =
      fingerprint_of({gc.number, gc.start.count(), gc.duration().count(), gc.cpu.count()});
  const auto is_next_of = [&](const Process& p) {
    return p.number == gc.number - 1 && p.start <= gc.start;
  };
  const auto is_later_in = [&](const Process& p) {
    return p.number < gc.number && p.start <= gc.start;
  };
  Process* process = processes_.find(is_next_of);
  // A process's first cycle is new even if the same, as when a log is joined to a copy.
  if (process == nullptr && active() &&
      (gc.number == 1 ? origin_.memory->latest() == record : origin_.memory->has(record))) {
    processes_.latest().run.report_repeat(line);
    return nullptr;
  }
  origin_.memory->add(record);
  if (process == nullptr) process = processes_.find(is_later_in);
  return process != nullptr ? process : &processes_.open(reading_, origin_);
}

void Parser::emit(const TraceLine& gc, Process& process, const Line& line) {
  TextRun& run = process.run;
  const bool skips = process.number > 0 && gc.number > process.number + 1;
  const Stamp previous_end = skips ? run.info.last : Stamp();
  // An envelope's clock is that of the cycle's end.
  cycle_.start = run.start_of(run.stamp({.uptime = gc.start + gc.duration()}), gc.duration());
  if (skips) run.report_missing(previous_end, cycle_.start, gc.number - process.number - 1, line);
  if (gc.number == 1) run.allocation.start_empty();
  process.number = gc.number;
  process.start = gc.start;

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

  run.send_pause(cycle_, cycle_.start, gc.first_pause, "Sweep Termination");
  run.send_pause(cycle_, cycle_.start.shifted(gc.first_pause + gc.marking), gc.second_pause,
                 "Mark Termination");
  if (reading_.wants().metrics || reading_.wants().all_samples) send_samples(gc, run);
  run.sink->on_cycle(cycle_);
}

void Parser::send_samples(const TraceLine& gc, TextRun& run) const {
  const auto send = [&](SampleKind kind, auto value) {
    run.sample(kind, static_cast<double>(value), cycle_.start, gc.number);
  };
  if (gc.is_forced) send(kForcedCycles, 1);
  if (cycle_.cause_class == CauseClass::kTimer) send(kPeriodicCycles, 1);
  send(kAssistCpu, to_millis(gc.assist_cpu));
  send(kIdleMarkCpu, to_millis(gc.idle_cpu));
  send(kMarkTime, to_millis(gc.marking));
  send(kHeapGoal, gc.goal);
  if (gc.stacks) send(kStackScan, *gc.stacks);
  send(kProcs, gc.procs);
}

}  // namespace

std::unique_ptr<LineParser> make_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<Parser>(reading, origin);
}

}  // namespace gcconv::go
