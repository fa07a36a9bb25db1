// The titles and headings of pages of text.
#pragma once

#include <string_view>

#include "emitters/text/text_table.h"

namespace gcconv {

inline void write_title(Buffer& out, std::string_view name, std::string_view about,
                        const TextStyle& style) {
  write_line(out << (style.markdown ? "## " : ""), name, 0, style, Tone::kHeading);
  if (!about.empty()) write_line(out, about, 0, style, Tone::kQuiet);
}

inline void write_heading(Buffer& out, std::string_view text, const TextStyle& style) {
  write_line(out << (style.markdown ? "\n### " : "\n"), text, 0, style, Tone::kHeading);
}

}  // namespace gcconv
