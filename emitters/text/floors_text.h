// The floors that a verdict on a leak rests on.
#pragma once

#include <span>

#include "emitters/text/text_table.h"
#include "model/analysis/liveset/live_set.h"

namespace gcconv {

// Those of the trend, or some of them if they are many. Nothing if there are none.
void write_floors(Buffer& out, std::span<const ListedFloor> floors, const TextStyle& style);

}  // namespace gcconv
