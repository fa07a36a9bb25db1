// What a running command works with, besides its own settings.
#pragma once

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
  bool colour = false;  // whether plain text is to be coloured

  TextStyle style(OutputFormat format) const {
    const bool markdown = format == OutputFormat::kMarkdown;
    return {.colour = colour && !markdown,
            .markdown = markdown,
            .terminal_width = markdown ? std::nullopt : output.terminal_width()};
  }
};

}  // namespace gcconv
