// The settings of one run. A later value of a name replaces the earlier one.
#pragma once

#include <optional>
#include <vector>

#include "model/records/sink.h"

namespace gcconv {

// Facts of the machine or container, as the runtime saw them. All other settings are named as its
// own.
inline constexpr Name kCpus = "cpus";  // that it may use
inline constexpr Name kMachineCpus = "machine_cpus";
inline constexpr Name kMemory =
    "memory_bytes";  // in a JVM from 10, a container's limit if there is one
inline constexpr Name kContainerMemory = "container_memory_bytes";
inline constexpr Name kCpuLimit = "cpu_limit_millicores";  // of its cgroup
inline constexpr double kMillicoresInCpu = 1000;

class RunSettings : public RunSink {
 public:
  void on_setting(const Setting& setting) override;

  const std::vector<Setting>& all() const { return all_; }
  const Setting* find(Name name) const;
  std::optional<Count> number(Name name) const;
  std::optional<bool> is_on(Name name) const;
  bool is_users(Name name) const;

  // For readers: sends all to `sink`, at the end of the run.
  void send_to(RunSink& sink, const Run& run);

 private:
  std::vector<Setting> all_;
};

}  // namespace gcconv
