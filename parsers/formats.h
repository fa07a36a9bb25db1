// Telling an input's format from its first bytes.
#pragma once

#include <optional>
#include <string_view>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv {

struct FormatReader {
  Format format;
  bool (*sniff)(std::string_view head);
  void (*read)(BufferedInput&, Reading&);
};

// The reader for `forced`, or else for `head`. Null for the two log formats, which have no magic
// number: whatever is nothing else goes to hotspot::LogReader.
const FormatReader* find_reader(std::string_view head, std::optional<Format> forced);

}  // namespace gcconv
