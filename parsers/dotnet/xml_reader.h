// The XML that PerfView's DumpEventsAsXml command writes.
#pragma once

#include <string_view>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::dotnet {

bool sniff_xml(std::string_view head);

void read_xml(BufferedInput& input, Reading& reading);

}  // namespace gcconv::dotnet
