// The HotSpot JVM. Readers of its logs and recordings include this file.
#pragma once

#include <optional>

#include "model/records/profile.h"
#include "model/runtimes/hotspot/samples.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {

extern const RuntimeProfile kProfile;

// 8 for "1.8.0_472".
std::optional<int> java_version(const Run& run);

}  // namespace gcconv::hotspot
