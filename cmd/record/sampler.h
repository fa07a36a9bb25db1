// Takes the samples of model/records/process_samples.h from /proc and the process's cgroup.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cmd/record/cgroup.h"
#include "cmd/record/process.h"
#include "model/records/sink.h"

namespace gcconv::recorder {

class Sampler {
 public:
  // The first sample counts from now, or else from the process's start.
  Sampler(const Process& process, bool from_its_start);

  // Its CPUs and memory.
  std::vector<Setting> limits() const;

  // Sends nothing if the process has ended.
  void sample(const Stamp& now, RunSink& sink);
  // Once it has. Only its cgroup is left to read.
  void sample_end(const Stamp& now, RunSink& sink);

  // How long until the next sample. The work grows with the process's threads and the machine's
  // CPUs, so with thousands of those it is more than a second.
  Nanos interval() const;
  const std::string& name() const { return state_.name; }
  std::optional<Bytes> last_resident() const { return last_resident_; }

 private:
  using Clock = std::chrono::steady_clock;

  // Of the CPUs that the process may run on, in the kernel's ticks.
  struct CpuTicks {
    Count cpus = 0;
    Count all = 0;
    Count idle = 0;
  };
  static CpuTicks ticks_of_cpus(std::string_view status);

  struct Moment {
    void send(SampleKind kind, double value) const;
    void send_known(SampleKind kind, std::optional<Count> value) const;

    const Stamp& time;
    RunSink& sink;
  };
  void sample_memory(std::string_view status, const Moment& moment);
  void sample_cpus(std::string_view status, Nanos length, Nanos used, const Moment& moment);
  void sample_cgroup(const Moment& moment);
  std::optional<Nanos> more_time_waited();
  Bytes shared_memory(Bytes as_mapped);

  const Process& process_;
  Cgroup cgroup_;
  // As of the last sample.
  Clock::time_point sampled_at_;
  ProcessState state_;
  CpuTicks ticks_;
  CgroupCounters counters_;
  std::map<std::string, Count> waited_;  // by thread, in nanoseconds
  Bytes peak_ = 0;
  std::optional<Bytes> last_resident_;
  Nanos cost_{};

  double shared_counted_once_ = 1;  // as a share of what is mapped
  Clock::time_point next_look_at_shared_;
};

}  // namespace gcconv::recorder
