// Text from an input, made safe for where it is going. Invalid UTF-8 becomes U+FFFD everywhere.
// Characters that set the direction of writing count as control characters.
#pragma once

#include <string>
#include <string_view>

#include "emitters/buffer.h"

namespace gcconv {

// With its quotes. Also safe inside an HTML script element.
void write_json_text(Buffer& out, std::string_view text);

// These write control characters as "\x1b" or "\u202e", and an apostrophe before what would be a
// formula.
void write_csv_text(Buffer& out, std::string_view text);
void write_tsv_text(Buffer& out, std::string_view text);

// With its quotes, as the value of a label for Prometheus.
void write_label_text(Buffer& out, std::string_view text);

// For a cell of a table.
void write_markdown_text(Buffer& out, std::string_view text);

// On one line, with no escape sequences.
std::string terminal_text(std::string_view text);

}  // namespace gcconv
