// Reads what `summary --format json` or `--format jsonl` wrote.
#pragma once

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::saved {

void read_summaries(BufferedInput& input, Reading& reading);

}  // namespace gcconv::saved
