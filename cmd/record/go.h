// Go. GODEBUG=gctrace=1 has it write a line to standard error for each cycle, with no date or pid.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cmd/record/descriptor.h"
#include "cmd/record/environment.h"
#include "cmd/record/output_filter.h"

namespace gcconv::recorder {

bool is_go_program(const Descriptor& executable);

// Returns the kinds of line that it then writes.
std::vector<LineKind> prepare_go(Launch& launch);

// Comes before the line of a cycle that the timer set off.
inline constexpr std::string_view kGoForcedLine = "GC forced";

// What tells the lines of one process from another's.
struct GoCycle {
  Count number = 0;
  Nanos uptime{};  // at its end
};
std::optional<GoCycle> scan_go_cycle(std::string_view line);

}  // namespace gcconv::recorder
