// EventPipe's .nettrace files, versions 4 to 6.
#pragma once

#include <string_view>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::dotnet {

// Also true for the older .netperf, which read_nettrace refuses by name.
bool sniff_nettrace(std::string_view head);

void read_nettrace(BufferedInput& input, Reading& reading);

}  // namespace gcconv::dotnet
