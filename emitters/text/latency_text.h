// The page of `requests` for one run.
#pragma once

#include "emitters/text/text_table.h"
#include "model/requests/latency.h"

namespace gcconv {

// "Pause Full (Allocation Failure)"
std::string what_stopped(const DatedStop& stop);

// With `titled`, the run's name comes first.
void write_latency(Buffer& out, const Latency& latency, bool titled, const TextStyle& style);

}  // namespace gcconv
