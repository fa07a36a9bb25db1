// Reads back what gcconv wrote: the records of `convert --table all`, and JSON summaries.
#pragma once

#include <string_view>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::saved {

bool sniff(std::string_view head);
void read(BufferedInput& input, Reading& reading);

}  // namespace gcconv::saved
