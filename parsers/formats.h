// The registry of formats. Only formats.cc includes the headers of their readers.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"
#include "parsers/text/line_parser.h"

namespace gcconv {

// A format that is told from a file's first bytes, and whose reader gets the whole file.
struct FileFormat {
  Format format;
  bool (*sniff)(std::string_view head);
  void (*read)(BufferedInput&, Reading&);
  // Its tools pack it with files of their own, so those are skipped without a word.
  bool has_companions = false;
};

// A format of text lines. It has no magic number, so each line is offered to its parser.
struct LineFormat {
  Format format;
  std::unique_ptr<LineParser> (*make_parser)(Reading&, const Origin&);
};

// The format `forced` if that is known, or else the one that starts like `head`. Null where the
// file is to be read as lines.
const FileFormat* find_file_format(std::string_view head, Format forced);
std::span<const LineFormat> line_formats();

// Whether the line has the look of HotSpot's, but is surely another runtime's.
bool is_from_a_lookalike(std::string_view line);

// How each runtime is told to write one of the formats.
std::string how_to_log();

// For --input-format.
std::vector<std::string_view> readable_format_names();
Format readable_format_named(std::string_view name);

}  // namespace gcconv
