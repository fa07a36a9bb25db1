// The JVM's settings that gcconv keeps, and what the rules ask of them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/records/sink.h"

namespace gcconv::hotspot {

// Facts of the machine or container, as the JVM saw them. All other settings are named as its
// flags.
inline constexpr Name kCpus = "cpus";  // that it may use
inline constexpr Name kMachineCpus = "machine_cpus";
inline constexpr Name kMemory = "memory_bytes";  // from JDK 10, a container's limit if there is one
inline constexpr Name kContainerMemory = "container_memory_bytes";

inline constexpr std::string_view kNoLimit = "unlimited";

// The flag of this name if it is on the allow-list, and else an empty name. A command line can hold
// secrets, so only these flags are kept, and only with a value that is a number, true or false.
Name allowed_flag(std::string_view name);

// The settings of one run. A later value of a name replaces the earlier one.
class Settings final : public RunSink {
 public:
  void on_setting(const Setting& setting) override;

  const std::vector<Setting>& all() const { return all_; }
  const Setting* find(Name name) const;
  std::optional<Count> number(Name name) const;
  std::optional<bool> is_on(Name name) const;
  bool is_users(Name name) const;

  // What the JVM could use: the least of the container's limit, the machine's memory, and what
  // -XX:MaxRAM told it.
  std::optional<Bytes> memory() const;
  // Whether the input shows that the JVM had less than the whole machine.
  bool is_in_container() const;

  // For readers: sends all to `sink`, at the end of the run.
  void send_to(RunSink& sink, const Run& run);

 private:
  std::vector<Setting> all_;
};

}  // namespace gcconv::hotspot
