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

std::string backslashed(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

void write_overview(Buffer& out, const TextStyle& style) {
  constexpr std::size_t kIndent = 14;
  write_line(out, fmt::format("gcconv: {}", kTagline), 0, style);
  out << "\nUsage: gcconv COMMAND [OPTION...] [INPUT...]\n\nCommands:\n";
  for (const Command& command : commands()) {
    write_line(out << fmt::format("  {:<{}}", command.name, kIndent - 2), command.purpose, kIndent,
               style);
  }
  write_wrapped(out << '\n', kAboutInputs, 0, style);
  write_wrapped(out << '\n', kAboutExitStatus, 0, style);
  write_wrapped(out << '\n',
                "Start with `gcconv summary gc.log`, or with `gcconv record` if there is no log. "
                "`gcconv COMMAND --help` shows options and "
                "examples, and `gcconv --version` the version.",
                0, style);
}

void write_help(Buffer& out, const Command& command, const TextStyle& style) {
  constexpr std::size_t kIndent = 26;
  out << fmt::format("Usage: gcconv {} [OPTION...]{}{}\n\n", command.name,
                     command.operands.empty() ? "" : " ", command.operands);
  write_wrapped(out, fmt::format("{}. {}", command.purpose, command.description), 0, style);
  out << "\nExamples:\n";
  for (const Example& example : command.examples) {
    out << fmt::format("  # {}\n  {}\n", example.meaning, example.line);
  }
  out << "\nOptions:\n";
  const std::unique_ptr<Invocation> invocation = command.invoke();
  for (const Option& option : invocation->options) {
    write_wrapped(out << fmt::format("  {:<{}}", synopsis_of(option), kIndent - 2),
                  description_of(option), kIndent, style);
  }
}

}  // namespace gcconv
