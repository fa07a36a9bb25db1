// Reads Flight Recorder files: format 1.0, 2.0 and 2.1, from OpenJDK 8u262 on.
#pragma once

#include <string_view>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

// Also true for versions of the format that read_binary refuses by name.
bool sniff_binary(std::string_view head);

// Reads chunks that lie end to end, one at a time. Those of one JVM make one run.
// Throws NotGcData if there is no GC event, and InputError if no chunk can be read.
void read_binary(BufferedInput& input, Reading& reading);

}  // namespace gcconv::jfr
