// Whether the stops of a run explain a spike in latency.
#pragma once

#include <string>

#include "model/analysis/longest_stops.h"

namespace gcconv {

// A stop of half the `spike` or more counts as its cause.
std::string verdict_on(LongestStops& stops, Nanos spike);

}  // namespace gcconv
