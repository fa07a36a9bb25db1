// Takes the events of a trace in time order, and gives each to its process.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>

#include "parsers/dotnet/events.h"
#include "parsers/dotnet/process.h"
#include "parsers/reading.h"

namespace gcconv::dotnet {

inline constexpr std::size_t kMaxProcesses = 100'000;
inline constexpr std::size_t kMaxThreads = 1'000'000;

// Throws InputError past kMaxThreads.
void check_thread_count(std::size_t threads);

class Trace {
 public:
  Trace(Reading& reading, Format format);

  // Call before the first event.
  void set_start(std::optional<WallTime> start) { facts_.origin.wall = start; }
  // Events that are missing, nobody knows where or whose.
  void set_lost_events(Count events) { facts_.lost_events = events; }

  // The trace has events of counters, which are not read.
  void note_counters() { has_counters_ = true; }

  void describe_machine(std::size_t pointer_size, Count cpus) {
    facts_.pointer_size = pointer_size;
    facts_.cpus = cpus;
  }
  void add_method(Pid pid, Method method);

  // Names for a process whose own events give none, or give them only after its first GC.
  void suggest_names(Pid pid, const ProcessNames& names);

  // Throws InputError past a limit.
  void handle(const Event& event, std::optional<Count> line = std::nullopt);

  // Ends every run.
  void finish();

  // Throws NotGcData if the finished trace gave no run.
  void require_runs() const;

  // Gets each command line as the trace has it. May be null.
  std::function<void(std::string_view wide)> on_command_line;

 private:
  void set_interval(const SamplingInterval& sampling);
  Pid owner_of(const Event& event);
  Process& process_for(Pid pid, const Event& event);

  Reading& reading_;
  TraceFacts facts_;
  Count runs_before_;
  bool has_counters_ = false;
  Nanos now_{};
  std::unordered_map<Pid, std::unique_ptr<Process>> processes_;
  Process* current_ = nullptr;  // that of the latest event
  Pid current_pid_ = kNoPid;
  std::unordered_map<Pid, ProcessNames> suggested_names_;
  std::unordered_map<Tid, Pid> thread_owners_;  // the kernel's samples name only a thread
};

}  // namespace gcconv::dotnet
