// What a running command works with, besides its own settings.
#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "cmd/options/shared_settings.h"
#include "cmd/output/console.h"
#include "cmd/output/output.h"
#include "emitters/text/text_table.h"

namespace gcconv {

struct Context {
  Console& console;
  Output& output;
  std::vector<std::string> operands;
  ColourWhen colour = ColourWhen::kAuto;

  // Whether plain text is to be coloured.
  bool has_colour() const {
    if (colour != ColourWhen::kAuto) return colour == ColourWhen::kAlways;
    const char* no_colour = std::getenv("NO_COLOR");
    return output.takes_escapes() && (no_colour == nullptr || *no_colour == '\0');
  }

  TextStyle style(OutputFormat format) const {
    const bool markdown = format == OutputFormat::kMarkdown;
    return {.colour = has_colour() && !markdown,
            .markdown = markdown,
            .terminal_width = markdown ? std::nullopt : output.terminal_width()};
  }
};

}  // namespace gcconv
