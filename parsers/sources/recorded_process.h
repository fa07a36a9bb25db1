// Reads the files that `gcconv record` wrote for one process as one run.
#pragma once

#include "parsers/sources/source_reader.h"

namespace gcconv {

// Returns how many files held data. Never throws InputError. With `settings.follow` it reads on
// until the recording of the process has ended.
Count read_recorded_process(const Source& source, const ReadSettings& settings,
                            Destination& destination, Diagnostics& diagnostics, Waiter& waiter);

}  // namespace gcconv
