// How the requests that began in concurrent cycles fared beside the others.
#pragma once

#include <optional>

#include "model/requests/run_requests.h"

namespace gcconv {

// Empty if no cycle ran among the requests.
std::optional<CyclesPart> join_to_cycles(const RunRequests& requests, const RunStops& run,
                                         Nanos slow, bool is_precise);

}  // namespace gcconv
