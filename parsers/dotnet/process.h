// One process of a trace. It becomes a run when it first collects.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "model/records/sink.h"
#include "model/runtimes/dotnet/profile.h"
#include "parsers/dotnet/allocation_samples.h"
#include "parsers/dotnet/assembler.h"
#include "parsers/dotnet/events.h"
#include "parsers/dotnet/process_settings.h"
#include "parsers/dotnet/windows.h"
#include "parsers/reading.h"

namespace gcconv::dotnet {

// What holds for every process of a trace.
struct TraceFacts {
  Format format = kNettrace;
  Stamp origin;  // the start of the trace
  bool has_gc_events = false;
  bool has_cpu_samples = false;
  Count lost_events = 0;                                // that cannot be traced to a process
  Nanos timer_interval = std::chrono::milliseconds(1);  // what one CPU sample stands for
  SamplingIntervals intervals;
  std::size_t open_runs = 0;
  std::map<Pid, MethodMap> methods;
  std::size_t pointer_size = 8;  // in stacks
  Count cpus = 0;                // unknown
};

struct ProcessNames {
  Name process;
  Name entry_assembly;
};

class Process final : private RunSink {
 public:
  // A process that has this many safepoints before its first GC becomes a run without one.
  static constexpr std::size_t kMaxHeldRecords = 65536;

  Process(Reading& reading, TraceFacts& trace, Pid pid, Nanos first);

  void handle(const Event& event, std::optional<Count> line);
  void offer_names(const ProcessNames& names);

  Count run_number() const { return run_.id.number; }  // 0 until it is a run
  std::optional<Count> pid() const { return run_.pid; }
  bool has_gc_events() const { return has_gc_events_; }
  // Of a process that never collected, for a command that needs no GC.
  bool has_samples_alone() const { return !reading_.wants().needs_gc && !samples_.empty(); }
  void make_run();

  // Reports what is still open. Nothing may be handled after this.
  void end();

 private:
  // The assembler's records pass through these, so that the first of a GC opens the run.
  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void on_safepoint(const Safepoint& safepoint) override;
  void on_stall(const Stall& stall) override;
  void on_sample(const Sample& sample) override;
  void on_marker(const Marker& marker) override;
  void on_loss(const Loss& loss) override;
  template <typename Record>
  void hold_or_send(const Record& record);

  template <typename GcEvent>
  void on(const Moment& at, const GcEvent& event);
  void on(const Moment& at, const GcStart& event);
  void on(const Moment& at, const AllocationTick& event);
  void on(const Moment& at, const std::unique_ptr<AllocationSample>& event);
  void on(const Moment& at, const std::unique_ptr<Method>& event);
  void on(const Moment& at, const GcTriggered& event);
  void on(const Moment& at, const SizeAdaptation& event);
  void on(const Moment& at, const std::unique_ptr<GcSettings>& event);
  void on(const Moment& at, const OtherGcEvent& event);
  void on(const Moment& at, const PrivateGcEvent& event);
  void on(const Moment& at, const OutOfMemory& event);
  void on(const Moment& at, const EntryAssembly& event);
  void on(const Moment& at, const RuntimeStart& event);
  void on(const Moment& at, const WindowEdge& event);
  void on(const Moment& at, const Alive& event);
  void on(const Moment& at, const ProcessStart& event);
  void on(const Moment& at, const MemoryPeaks& event);
  void on(const Moment& at, const ThreadStart& event);
  void on(const Moment& at, const GcThreadNamed& event);
  void on(const Moment& at, const SamplingInterval& event);
  void on(const Moment& at, const CpuSample& event);
  void on(const Moment& at, const CounterSample& event);
  void on(const Moment& at, const Lost& event);
  void update_run();
  void release_samples();
  void release_callers();
  void note_gc_event() { has_gc_events_ = trace_.has_gc_events = true; }

  Reading& reading_;
  TraceFacts& trace_;
  Run run_;
  Nanos first_;
  Nanos last_;
  bool has_gc_events_ = false;
  std::unique_ptr<RunSink> sink_;
  std::vector<std::variant<Safepoint, Marker, Loss>> held_;  // until there is a sink
  Assembler assembler_;
  Windows windows_;
  AllocationSamples samples_;
  ProcessSettings settings_;
  // The stacks of induced collections, held until the names of methods come.
  std::vector<std::pair<Nanos, std::string>> calls_;
  bool records_waits_ = false;
};

}  // namespace gcconv::dotnet
