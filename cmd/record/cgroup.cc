#include "cmd/record/cgroup.h"

#include <algorithm>
#include <vector>

#include "cmd/record/descriptor.h"
#include "cmd/record/kernel_text.h"

namespace gcconv::recorder {
namespace {

struct Hierarchy {
  bool is_version_2 = false;
  std::vector<std::string> folders;  // the process's own, then each above it that is mounted
};

bool lists(std::string_view names, std::string_view controller) {
  return std::ranges::count(parts_of(names, ","), controller) > 0;
}

// "4:cpu,cpuacct:/docker/8f3a" in version 1, and "0::/docker/8f3a" in version 2, for which
// `controller` is empty.
std::optional<std::string_view> path_in(std::string_view membership, std::string_view controller) {
  for (std::string_view line : parts_of(membership, "\n")) {
    line.remove_prefix(line.find(':') + 1);
    const std::string_view names = line.substr(0, line.find(':'));
    if (names.size() < line.size() &&
        (controller.empty() ? names.empty() : lists(names, controller)))
      return line.substr(names.size() + 1);
  }
  return std::nullopt;
}

// "35 30 0:30 /docker/8f3a /sys/fs/cgroup/memory rw,nosuid - cgroup cgroup rw,memory": the cgroup
// at the mount's root, the mount point, and at the end its type and controllers.
Hierarchy hierarchy_of(std::string_view controller, std::string_view membership,
                       std::string_view mounts) {
  const std::optional<std::string_view> in_version_1 = path_in(membership, controller);
  const std::optional<std::string_view> path =
      in_version_1 ? in_version_1 : path_in(membership, "");
  Hierarchy found{.is_version_2 = !in_version_1};
  // One outside the recorder's cgroup namespace starts with "/..".
  if (!path || path->starts_with("/..")) return found;
  constexpr std::size_t kLeastFields = 10;
  for (const std::string_view line : parts_of(mounts, "\n")) {
    const std::vector<std::string_view> fields = words_of(line);
    if (fields.size() < kLeastFields) continue;
    const std::string_view type = fields[fields.size() - 3];
    if (in_version_1 ? type != "cgroup" || !lists(fields.back(), controller) : type != "cgroup2")
      continue;
    const std::vector<std::string_view> root = parts_of(fields[3], "/");
    const std::vector<std::string_view> names = parts_of(*path, "/");
    if (root.size() > names.size() || !std::equal(root.begin(), root.end(), names.begin()))
      continue;
    found.folders = {std::string(fields[4]) + '/'};
    for (std::size_t i = root.size(); i < names.size(); ++i)
      found.folders.push_back(found.folders.back() + std::string(names[i]) + '/');
    std::ranges::reverse(found.folders);
    break;
  }
  return found;
}

// With no limit, version 2 has "max", and version 1 a huge size or a quota of -1.
std::optional<Bytes> memory_limit_in(const std::string& folder, bool is_version_2) {
  const std::optional<Bytes> limit = leading_number(
      text_of_file(folder + (is_version_2 ? "memory.max" : "memory.limit_in_bytes")));
  return limit < kMaxBytes ? limit : std::nullopt;
}

std::optional<double> cpu_limit_in(const std::string& folder, bool is_version_2) {
  const std::string text = is_version_2 ? text_of_file(folder + "cpu.max")
                                        : text_of_file(folder + "cpu.cfs_quota_us") +
                                              text_of_file(folder + "cpu.cfs_period_us");
  const std::vector<std::string_view> words = words_of(text);
  if (words.size() != 2) return std::nullopt;
  const std::optional<Count> quota = leading_number(words[0]);
  const std::optional<Count> period = leading_number(words[1]);
  if (!quota || !(period > 0)) return std::nullopt;
  return static_cast<double>(*quota) / static_cast<double>(*period);
}

}  // namespace

Cgroup::Cgroup(std::string_view membership, std::string_view mounts) {
  const Hierarchy memory = hierarchy_of("memory", membership, mounts);
  for (const std::string& folder : memory.folders) {
    // In version 2, only cgroups that have the controller have its files.
    const std::string events =
        folder + (memory.is_version_2 ? "memory.events" : "memory.oom_control");
    if (oom_file_.empty() && !text_of_file(events).empty()) oom_file_ = events;
    const std::optional<Bytes> limit = memory_limit_in(folder, memory.is_version_2);
    if (!limit || (memory_limit && memory_limit <= limit)) continue;
    memory_limit = limit;
    use_file_ = folder + (memory.is_version_2 ? "memory.current" : "memory.usage_in_bytes");
  }
  const Hierarchy cpu = hierarchy_of("cpu", membership, mounts);
  if (!cpu.folders.empty()) cpu_file_ = cpu.folders.front() + "cpu.stat";
  for (const std::string& folder : cpu.folders) {
    const std::optional<double> limit = cpu_limit_in(folder, cpu.is_version_2);
    if (!limit || (cpu_limit && cpu_limit <= limit)) continue;
    cpu_limit = limit;
    cpu_file_ = folder + "cpu.stat";
  }
}

CgroupCounters Cgroup::read() const {
  const std::string cpu = text_of_file(cpu_file_);
  CgroupCounters counters{.memory_used = leading_number(text_of_file(use_file_)),
                          .oom_kills = number_after("oom_kill", text_of_file(oom_file_)),
                          .periods = number_after("nr_periods", cpu),
                          .throttled_periods = number_after("nr_throttled", cpu)};
  // Without the controller there is no limit to meet.
  if (!cpu.empty() && !counters.throttled_periods) counters.throttled_periods = 0;
  if (const std::optional<Count> nanos = number_after("throttled_time", cpu))
    counters.throttled = Nanos(*nanos);
  if (const std::optional<Count> micros = number_after("throttled_usec", cpu))
    counters.throttled = std::chrono::microseconds(*micros);
  return counters;
}

}  // namespace gcconv::recorder
