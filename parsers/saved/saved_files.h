// Reads back what gcconv wrote: the records of `convert --table all`, and JSON summaries.
#pragma once

#include <string_view>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::saved {

// Only for --input-format. Saved runs keep the format that they were first read from.
inline constexpr FormatInfo kFormat{"gcconv"};

bool sniff(std::string_view head);
void read(BufferedInput& input, Reading& reading);

}  // namespace gcconv::saved
