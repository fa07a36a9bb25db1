#include "parsers/dotnet/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "parsers/dotnet/bytes.h"
#include "parsers/gc_caller.h"
#include "parsers/run_losses.h"

namespace gcconv::dotnet {

Process::Process(Reading& reading, TraceFacts& trace, Pid pid, Nanos first)
    : reading_(reading),
      trace_(trace),
      run_{.format = trace.format, .runtime = &kProfile},
      first_(first),
      last_(first),
      assembler_(*this, reading, trace.origin) {
  if (pid != kNoPid) run_.pid = pid;
  const std::string_view version = reading.destination().known().runtime_version.view();
  if (int major = 0;
      std::from_chars(version.data(), version.data() + version.size(), major).ec == std::errc())
    assembler_.set_major_version(major);
}

void Process::offer_names(const ProcessNames& names) {
  if (run_.process.empty()) run_.process = names.process;
  if (run_.entry_assembly.empty()) run_.entry_assembly = names.entry_assembly;
}

void Process::update_run() {
  run_.collector = assembler_.collector();
  run_.first = trace_.origin.shifted(first_);
  run_.last = trace_.origin.shifted(last_);
  run_.covers = {
      .pauses = trace_.has_gc_events, .safepoints = trace_.has_gc_events, .stalls = records_waits_};
}

void Process::make_run() {
  if (sink_) return;
  if (trace_.open_runs == Reading::kMaxOpenRuns) {
    throw InputError(
        fmt::format("more than the limit of {} processes collect; the rest was not read",
                    Reading::kMaxOpenRuns));
  }
  ++trace_.open_runs;
  update_run();
  sink_ = reading_.open_run(run_);
  for (const auto& record : std::exchange(held_, {})) {
    std::visit([&](const auto& held) { send(*sink_, held); }, record);
  }
}

void Process::end() {
  if (!sink_) return;
  assembler_.finish();
  release_samples();
  release_callers();
  windows_.emit(*sink_, trace_.origin, trace_.intervals);
  if (!windows_.empty()) {
    for (const std::uint32_t source : windows_.unusable_sources(trace_.intervals)) {
      reading_.report(Problem::kNotice,
                      fmt::format("the sampling interval of counter {} is missing or changes, so "
                                  "that counter is left out",
                                  source));
    }
  }
  if (assembler_.allocation_is_doubtful()) {
    reading_.report(Problem::kNotice,
                    "allocation is estimated from heap sizes, and may be a quarter too low, as "
                    "background GCs before .NET 9 free large objects unseen; `--profile "
                    "gc-verbose` measures it");
  }
  update_run();
  run_.allocated_after_last_cycle = assembler_.allocated_after_last_cycle();
  run_.covers.allocation_to_end = run_.allocated_after_last_cycle.has_value();
  run_.allocation_bound = assembler_.allocation_is_doubtful() ? Bound::kAtLeast : Bound::kEstimate;
  run_.dropped_messages += trace_.lost_events;
  if (trace_.lost_events > 0) {
    on_loss({.kind = LossKind::kEvents,
             .count = trace_.lost_events,
             .where = {.file = reading_.file()}});
  }
  RunLosses(reading_, run_).finish(*sink_);
  run_.heap_max = settings_.hard_limit();
  settings_.send_to(*sink_, run_, trace_.cpus, reading_.file());
  --trace_.open_runs;
  std::exchange(sink_, nullptr)->finish(run_);
}

void Process::release_samples() {
  samples_.release(trace_.methods[static_cast<Pid>(run_.pid.value_or(kNoPid))], trace_.origin,
                   *sink_);
  if (samples_.has_full_table()) reading_.report(Problem::kNotice, StackTable::why_full());
}

void Process::release_callers() {
  constexpr std::string_view kCalls[] = {"System.GC.Collect", "System.GC._Collect"};
  const MethodMap& methods = trace_.methods[static_cast<Pid>(run_.pid.value_or(kNoPid))];
  for (const auto& [time, addresses] : calls_) {
    std::vector<std::string_view> frames;
    for (std::size_t at = 0; at + trace_.pointer_size <= addresses.size();
         at += trace_.pointer_size)
      frames.push_back(methods.name_at(pointer_field(addresses, at, trace_.pointer_size)));
    if (const std::string caller = gc_caller_in(frames, kCalls, kProfile); !caller.empty())
      on_sample({.start = trace_.origin.shifted(time),
                 .kind = kCollectCall,
                 .detail = reading_.intern(caller),
                 .value = 1});
  }
}

void Process::on_sample(const Sample& sample) {
  if (sink_) sink_->on_sample(sample);
}

void Process::on_stall(const Stall& stall) {
  if (sink_) sink_->on_stall(stall);
}

void Process::on_pause(const Pause& pause) {
  make_run();
  sink_->on_pause(pause);
}

void Process::on_cycle(const Cycle& cycle) {
  settings_.collections_with_committed += cycle.heap.committed ? 1 : 0;
  sink_->on_cycle(cycle);
}

void Process::on_safepoint(const Safepoint& safepoint) {
  if (held_.size() == kMaxHeldRecords) make_run();
  if (sink_) {
    sink_->on_safepoint(safepoint);
  } else {
    held_.emplace_back(safepoint);
  }
}

template <typename Record>
void Process::hold_or_send(const Record& record) {
  if (sink_) {
    send(*sink_, record);
  } else if (held_.size() < kMaxHeldRecords) {
    held_.emplace_back(record);
  }
}

void Process::on_marker(const Marker& marker) { hold_or_send(marker); }
void Process::on_loss(const Loss& loss) { hold_or_send(loss); }

template <typename GcEvent>
void Process::on(const Moment& at, const GcEvent& event) {
  note_gc_event();
  assembler_.on(at, event);
}

void Process::handle(const Event& event, std::optional<Count> line) {
  last_ = event.time;
  const Moment at{.time = event.time, .thread = event.tid, .line = line};
  if (trace_.has_cpu_samples) assembler_.expect_cpu_samples();
  std::visit([&](const auto& body) { on(at, body); }, event.body);
}

void Process::on(const Moment& at, const GcStart& event) {
  note_gc_event();
  make_run();
  assembler_.on(at, event);
}

void Process::on(const Moment& at, const GcTriggered& event) {
  constexpr std::size_t kMostCalls = 10'000;
  note_gc_event();
  assembler_.on(at, event);
  if (event.addresses && calls_.size() < kMostCalls) calls_.emplace_back(at.time, *event.addresses);
}

void Process::on(const Moment& /*at*/, const SizeAdaptation& /*event*/) {
  note_gc_event();
  settings_.adapts_its_size = true;
}

void Process::on(const Moment& /*at*/, const std::unique_ptr<GcSettings>& event) {
  settings_.stated = *event;
}

void Process::on(const Moment& at, const AllocationTick& event) {
  note_gc_event();
  assembler_.add_allocation(event.bytes);
  windows_.add_allocation(at.time, event.bytes);
}

void Process::on(const Moment& at, const std::unique_ptr<AllocationSample>& event) {
  on(at, AllocationTick{event->bytes});
  if (!reading_.wants().allocations) return;
  samples_.add(at.time, at.thread, *event);
  if (!samples_.is_full()) return;
  reading_.report(Problem::kNotice,
                  "there are too many allocation samples to hold until the names of methods come, "
                  "so early ones may have no site; record a shorter trace");
  make_run();
  release_samples();
}

// These go to the trace, and are in no order with the rest.
void Process::on(const Moment& /*at*/, const std::unique_ptr<Method>& /*event*/) {}

void Process::on(const Moment& /*at*/, const PrivateGcEvent& /*event*/) { records_waits_ = true; }

void Process::on(const Moment& at, const OutOfMemory& /*event*/) {
  on_marker({.start = trace_.origin.shifted(at.time),
             .kind = MarkerKind::kOutOfMemory,
             .where = {.file = reading_.file(), .line = at.line}});
}

void Process::on(const Moment& /*at*/, const EntryAssembly& event) {
  run_.entry_assembly = event.name;
}

void Process::on(const Moment& /*at*/, const OtherGcEvent& /*event*/) { note_gc_event(); }

void Process::on(const Moment& /*at*/, const RuntimeStart& event) {
  assembler_.set_server_flag(event.server);
  settings_.is_concurrent = event.concurrent;
  const RuntimeStart::Version& version = event.core ? event.library : event.engine;
  assembler_.set_major_version(version[0]);
  // Before .NET 5, .NET Core gave the .NET Framework's numbers in place of its own.
  if (event.core && event.library[0] < 5) return;
  run_.runtime_version =
      reading_.intern(fmt::format("{}.{}.{}", version[0], version[1], version[2]));
}

void Process::on(const Moment& at, const WindowEdge& event) {
  make_run();
  windows_.add_edge(at.time, event);
}

void Process::on(const Moment& /*at*/, const Alive& event) {
  if (!event.process.empty()) run_.process = event.process;
}

void Process::on(const Moment& /*at*/, const ProcessStart& event) { run_.process = event.process; }

void Process::on(const Moment& /*at*/, const MemoryPeaks& event) {
  run_.peak_working_set = event.working_set;
  run_.peak_virtual = event.virtual_size;
}

void Process::on(const Moment& at, const ThreadStart& /*event*/) {
  assembler_.forget_thread(at.thread);
}

void Process::on(const Moment& at, const GcThreadNamed& /*event*/) {
  assembler_.add_gc_thread(at.thread);
}

// It holds for the whole machine, so the trace keeps it.
void Process::on(const Moment& /*at*/, const SamplingInterval& /*event*/) {}

void Process::on(const Moment& at, const CpuSample& /*event*/) {
  assembler_.add_cpu_sample(at.thread, trace_.timer_interval);
}

void Process::on(const Moment& at, const CounterSample& event) {
  windows_.add_counter_sample(at.time, event.source);
}

void Process::on(const Moment& at, const Lost& event) {
  const Nanos since = std::clamp(event.since, first_, at.time);
  assembler_.lose_events(at.thread);
  windows_.lose_events(since);
  if (event.events == 0) return;
  run_.dropped_messages = std::min(run_.dropped_messages + event.events, kMaxBytes);
  on_loss({.start = trace_.origin.shifted(since),
           .duration = at.time - since,
           .kind = LossKind::kEvents,
           .count = event.events,
           .where = {.file = reading_.file(), .line = at.line}});
}

}  // namespace gcconv::dotnet
