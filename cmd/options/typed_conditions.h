// Conditions and sizes as users type them.
#pragma once

#include <optional>
#include <string_view>

#include "model/analysis/compare/condition.h"
#include "model/records/usage_error.h"

namespace gcconv {

// "pause_p99_ms>200", "heap_after_max_bytes>=2GiB" or "collector!=G1". With `of_changes`, a sign
// makes the limit a change from a baseline: "pauses>+10%". Throws UsageError.
Condition parse_condition(std::string_view text, bool of_changes);

// "512m" or "1.5GiB", with the units of a condition. Empty if it is no size.
std::optional<Bytes> scan_size(std::string_view text);

}  // namespace gcconv
