// The limits and counters of a process's cgroup, of version 1 or 2.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/records/units.h"

namespace gcconv::recorder {

// Each is empty where it cannot be read. Counts are since the cgroup was made.
struct CgroupCounters {
  std::optional<Bytes> memory_used;  // only under a limit
  std::optional<Count> oom_kills;
  std::optional<Count> periods;
  std::optional<Count> throttled_periods;
  std::optional<Nanos> throttled;
};

// A limit may be set on any cgroup above the process's own, as a pod's is. The tightest counts, and
// use and throttling are those of the cgroup that has it.
class Cgroup {
 public:
  // `membership` is the text of /proc/PID/cgroup, and `mounts` that of /proc/self/mountinfo.
  Cgroup(std::string_view membership, std::string_view mounts);

  CgroupCounters read() const;

  std::optional<Bytes> memory_limit;
  std::optional<double> cpu_limit;  // in CPUs

 private:
  std::string oom_file_;
  std::string use_file_;
  std::string cpu_file_;
};

}  // namespace gcconv::recorder
