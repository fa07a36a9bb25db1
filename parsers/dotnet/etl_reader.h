// Event Tracing for Windows' .etl files, read without Windows.
#pragma once

#include <string_view>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::dotnet {

bool sniff_etl(std::string_view head);

// Nothing is reported before the input ends: one processor's events can come minutes after
// another's, so the wanted ones are all kept and then sorted.
void read_etl(BufferedInput& input, Reading& reading);

}  // namespace gcconv::dotnet
