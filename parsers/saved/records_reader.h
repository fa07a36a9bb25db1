// Reads what `convert --table all` wrote.
#pragma once

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::saved {

void read_records(BufferedInput& input, Reading& reading);

}  // namespace gcconv::saved
