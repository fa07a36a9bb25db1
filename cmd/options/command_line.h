// Reads a command line into the settings that its options are bound to.
#pragma once

#include <string>
#include <vector>

#include "cmd/options/option.h"

namespace gcconv {

// Gets the name of an option that is not among `options`. May say where to find it, or return
// nothing.
using ExplainUnknown = std::string (*)(std::string_view name, const Options& options);

// Returns the words that belong to no option. With --help, only that option is stored. Throws
// UsageError.
std::vector<std::string> read_command_line(const Options& options,
                                           const std::vector<std::string>& words,
                                           ExplainUnknown explain);

}  // namespace gcconv
