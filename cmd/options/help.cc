#include "cmd/options/help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emitters/text/text_table.h"

namespace gcconv {

std::string synopsis_of(const Option& option) {
  std::string text = option.letter == '\0' ? "" : fmt::format("-{}, ", option.letter);
  text += fmt::format("--{}", option.name);
  if (!option.value.empty()) {
    text +=
        fmt::format(" {}{}", option.value, option.takes == Option::Takes::kSeveral ? "..." : "");
  }
  return text;
}

std::string description_of(const Option& option) {
  if (option.choices.empty()) return std::string(option.help);
  return fmt::format("{} ({})", option.help, fmt::join(option.choices, ", "));
}

void write_overview(Buffer& out) {
  out << "gcconv: " << kTagline
      << "\n\nUsage: gcconv COMMAND [OPTION...] [INPUT...]\n\nCommands:\n";
  for (const Command& command : commands()) {
    out << fmt::format("  {:<12}{}\n", command.name, command.purpose);
  }
  write_wrapped(out << '\n', kAboutInputs, 0, {});
  write_wrapped(out << '\n', kAboutExitStatus, 0, {});
  out << "\nStart with `gcconv summary gc.log`. `gcconv COMMAND --help` shows options and "
         "examples, and\n"
         "`gcconv --version` the version.\n";
}

void write_help(Buffer& out, const Command& command) {
  constexpr std::size_t kIndent = 26;
  out << fmt::format("Usage: gcconv {} [OPTION...]{}{}\n\n", command.name,
                     command.operands.empty() ? "" : " ", command.operands);
  write_wrapped(out, fmt::format("{}. {}", command.purpose, command.description), 0, {});
  out << "\nExamples:\n";
  for (const Example& example : command.examples) {
    out << fmt::format("  # {}\n  {}\n", example.meaning, example.line);
  }
  out << "\nOptions:\n";
  const std::unique_ptr<Invocation> invocation = command.invoke();
  for (const Option& option : invocation->options) {
    write_wrapped(out << fmt::format("  {:<{}}", synopsis_of(option), kIndent - 2),
                  description_of(option), kIndent, {});
  }
}

}  // namespace gcconv
