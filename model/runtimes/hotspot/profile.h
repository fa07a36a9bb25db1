// The HotSpot JVM. Readers of its logs and recordings include this file.
#pragma once

#include "model/runtimes/hotspot/samples.h"
#include "model/runtimes/hotspot/terms.h"
#include "model/runtimes/profile.h"

namespace gcconv::hotspot {

extern const RuntimeProfile kProfile;

// 8 for "1.8.0_472". Where the version is not logged, the least that the format allows.
int java_version(const Run& run);

}  // namespace gcconv::hotspot
