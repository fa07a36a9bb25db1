// The JVM's settings that gcconv keeps, and what the rules ask of them.
#pragma once

#include <optional>
#include <string_view>

#include "model/analysis/core/run_settings.h"

namespace gcconv::hotspot {

inline constexpr std::string_view kNoLimit = "unlimited";

// The flag of this name if it is on the allow-list, and else an empty name. A command line can hold
// secrets, so only these flags are kept, and only with a value that is a number, true or false.
Name allowed_flag(std::string_view name);

class Settings final : public RunSettings {
 public:
  // What the JVM could use: the least of the container's limit, the machine's memory, and what
  // -XX:MaxRAM told it.
  std::optional<Bytes> memory() const;
  // Whether the input shows that the JVM had less than the whole machine.
  bool is_in_container() const;
};

}  // namespace gcconv::hotspot
