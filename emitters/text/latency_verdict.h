// What the join of requests and stops comes to, in words.
#pragma once

#include <string>
#include <vector>

#include "model/requests/latency.h"

namespace gcconv {

// One sentence.
std::string latency_verdict(const Latency& latency);

// What that rests on, and what it cannot see.
std::vector<std::string> latency_notes(const Latency& latency);

}  // namespace gcconv
