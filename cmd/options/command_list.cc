#include "cmd/options/command_list.h"

#include <fmt/format.h>

#include "cmd/options/help.h"

namespace gcconv {
namespace {

// The help's own backticks are meant as Markdown, so only what would end a cell is escaped.
std::string table_cell(std::string_view text) { return backslashed(text, "|"); }

}  // namespace

void write_command_list(Buffer& out) {
  out << "# Commands and options\n\nMade by `gcconv generate --for commands`. "
         "`gcconv COMMAND --help` has the same.\n";
  for (const Command& command : commands()) {
    out << fmt::format("\n## {}\n\n{}. {}\n\n```sh\n", command.name, command.purpose,
                       command.description);
    for (const Example& example : command.examples)
      out << fmt::format("# {}\n{}\n", example.meaning, example.line);
    out << "```\n\n| Option | Means |\n|---|---|\n";
    const std::unique_ptr<Invocation> invocation = command.invoke();
    for (const Option& option : invocation->options) {
      out << fmt::format("| `{}` | {} |\n", table_cell(synopsis_of(option)),
                         table_cell(description_of(option)));
    }
  }
}

}  // namespace gcconv
