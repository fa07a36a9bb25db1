#include "parsers/dotnet/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "model/records/sorting.h"

namespace gcconv::dotnet {
namespace {

constexpr std::size_t kMaxIntervals = 1024;

template <typename... Body>
bool is(const Event& event) {
  return (std::holds_alternative<Body>(event.body) || ...);
}

}  // namespace

void check_thread_count(std::size_t threads) {
  if (threads <= kMaxThreads) return;
  throw InputError(fmt::format(
      "the trace has more than the limit of {} threads; the rest was not read", kMaxThreads));
}

Trace::Trace(Reading& reading, Format format)
    : reading_(reading),
      facts_{.format = format, .origin = {.elapsed = Nanos{0}}},
      runs_before_(reading.runs()) {}

void Trace::add_method(Pid pid, Method method) {
  if (facts_.methods.size() < kMaxProcesses) facts_.methods[pid].add(std::move(method));
}

void Trace::suggest_names(Pid pid, const ProcessNames& names) {
  if (suggested_names_.size() < kMaxProcesses) suggested_names_.emplace(pid, names);
  if (const auto known = processes_.find(pid); known != processes_.end()) {
    known->second->offer_names(names);
  }
}

void Trace::set_interval(const SamplingInterval& sampling) {
  if (sampling.interval == 0) return;
  if (sampling.source == kTimerSource) facts_.timer_interval = Nanos(100) * sampling.interval;
  if (facts_.intervals.size() == kMaxIntervals) return;
  auto& known = facts_.intervals.emplace(sampling.source, sampling.interval).first->second;
  if (known != sampling.interval) known.reset();
}

// kNoPid for a sample on a thread that the trace has not introduced.
Pid Trace::owner_of(const Event& event) {
  if (is<CpuSample, CounterSample>(event)) {
    if (event.pid != kNoPid) return event.pid;
    const auto owner = thread_owners_.find(event.tid);
    return owner == thread_owners_.end() ? kNoPid : owner->second;
  }
  // The runtime's own events cover for a capture that lacks the kernel's list of threads.
  if (facts_.format == kEtl && is<ThreadStart, SuspendBegin, Marking, WindowEdge>(event)) {
    thread_owners_[event.tid] = event.pid;
    check_thread_count(thread_owners_.size());
  }
  return event.pid;
}

Process& Trace::process_for(Pid pid, const Event& event) {
  const bool fresh = is<ProcessStart>(event);
  if (current_ != nullptr && pid == current_pid_ && !fresh) return *current_;
  if (processes_.size() == kMaxProcesses && !processes_.contains(pid)) {
    throw InputError(fmt::format(
        "the trace has more than the limit of {} processes; the rest was not read", kMaxProcesses));
  }
  std::unique_ptr<Process>& process = processes_[pid];
  // A process ends when its id is used again, not at its exit: its counters can follow that.
  if (process && fresh) process->end();
  if (!process || fresh) {
    process = std::make_unique<Process>(reading_, facts_, pid, event.time);
    const auto name = suggested_names_.find(pid);
    if (name != suggested_names_.end()) process->offer_names(name->second);
  }
  current_ = process.get();
  current_pid_ = pid;
  return *process;
}

void Trace::handle(const Event& event, std::optional<Count> line) {
  if (event.time < now_) {
    if (is<Alive>(event)) return;
    const bool bounds_a_pause = is<SuspendBegin, RestartEnd>(event);
    reading_.report(bounds_a_pause ? Problem::kUnreadData : Problem::kClock,
                    "events that are out of time order were left out", line);
    if (const auto process = processes_.find(event.pid); process != processes_.end()) {
      process->second->handle({now_, event.pid, event.tid, Lost{.since = event.time}}, line);
    }
    return;
  }
  now_ = event.time;
  if (const auto* sampling = std::get_if<SamplingInterval>(&event.body)) {
    set_interval(*sampling);
    return;
  }
  facts_.has_cpu_samples |= is<CpuSample>(event);
  const Pid pid = owner_of(event);
  if (pid == kNoPid && is<CpuSample, CounterSample>(event)) return;
  process_for(pid, event).handle(event, line);
}

void Trace::finish() {
  std::vector<Process*> managed;
  for (const auto& [pid, process] : processes_) {
    if (process->has_gc_events() || process->run_number() > 0) managed.push_back(process.get());
  }
  // In a trace of one process, that it never collected is an answer.
  if (managed.size() == 1 && reading_.runs() == runs_before_) managed.front()->make_run();
  sort_stably(managed, {}, &Process::pid);
  for (Process* process : managed) {
    if (process->has_samples_alone()) process->make_run();
  }
  sort_stably(managed, {}, &Process::run_number);
  for (Process* process : managed) process->end();
}

void Trace::require_runs() const {
  if (reading_.runs() > runs_before_) return;
  if (facts_.has_gc_events) {
    throw NotGcData("no process collected while this trace was recorded; record for longer");
  }
  if (has_counters_) {
    throw NotGcData(
        "this .NET trace has counters but no GC events, and counters show no single "
        "collection; record one with `dotnet-trace collect -p PID --profile gc-collect`");
  }
  throw NotGcData(
      "this .NET trace has no GC events; record one with `dotnet-trace collect --profile "
      "gc-verbose` or `PerfView /GCCollectOnly collect`");
}

}  // namespace gcconv::dotnet
