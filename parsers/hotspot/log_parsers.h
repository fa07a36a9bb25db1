// The parsers of HotSpot's two styles of log.
#pragma once

#include <memory>

#include "parsers/reading.h"
#include "parsers/text/line_parser.h"

namespace gcconv::hotspot {

// JDK 9 and later.
std::unique_ptr<LineParser> make_unified_parser(Reading& reading, const Origin& origin);
// JDK 6 to 8.
std::unique_ptr<LineParser> make_jdk8_parser(Reading& reading, const Origin& origin);

}  // namespace gcconv::hotspot
