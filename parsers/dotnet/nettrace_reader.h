// EventPipe's .nettrace files, versions 4 to 6.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::dotnet {

// Also true for the older .netperf, which read_nettrace refuses by name.
bool sniff_nettrace(std::string_view head);

void read_nettrace(BufferedInput& input, Reading& reading);

// Some bytes of a trace, and as many to put in their place.
struct Replacement {
  std::string found;
  std::string instead;
};
// What would take the arguments out of the command line in a trace, and leave it whole.
std::vector<Replacement> find_arguments_in_nettrace(BufferedInput& input);

}  // namespace gcconv::dotnet
