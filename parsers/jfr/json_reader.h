// Reads the output of `jfr print --json`, as it is or after a pass through jq.
#pragma once

#include <string_view>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

bool sniff_json(std::string_view head);

// Throws NotGcData if there is no GC event.
void read_json(BufferedInput& input, Reading& reading);

}  // namespace gcconv::jfr
