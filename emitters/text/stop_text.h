// The list of `top`, and its verdict.
#pragma once

#include <string>
#include <vector>

#include "emitters/text/text_table.h"
#include "model/analysis/pauses/stop_verdict.h"

namespace gcconv {

void write_stop_list(Buffer& out, const std::vector<ListedStop>& stops, const TextStyle& style);

std::string verdict_text(const StopVerdict& verdict, const LongestStops& stops);

}  // namespace gcconv
