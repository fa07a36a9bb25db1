// What a running JVM says of itself, in answer to the diagnostic commands VM.flags and VM.version.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/records/records.h"
#include "model/records/run.h"

namespace gcconv::hotspot {

// From `VM.flags -all`: those that gcconv keeps, with no time or place.
std::vector<Setting> scan_vm_flags(std::string_view reply);
// Empty if the reply has none.
Name scan_vm_version(std::string_view reply);

// Gives a run whose log has no header the collector, heap limit and pause goal in `settings`.
void describe_by_settings(std::span<const Setting> settings, Run& run);

}  // namespace gcconv::hotspot
