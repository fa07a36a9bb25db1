#include "parsers/dotnet/command_line.h"

#include <utf8/unchecked.h>

#include <algorithm>
#include <iterator>

#include "parsers/dotnet/bytes.h"

namespace gcconv::dotnet {
namespace {

std::string_view take_argument(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  const bool is_quoted = rest.starts_with('"');
  if (is_quoted) rest.remove_prefix(1);
  const std::string_view argument = rest.substr(0, rest.find(is_quoted ? '"' : ' '));
  rest.remove_prefix(std::min(argument.size() + 1, rest.size()));
  return argument;
}

}  // namespace

std::string_view process_name_of(std::string_view path) {
  path.remove_prefix(path.find_last_of("/\\") + 1);
  if (path.ends_with(".exe") || path.ends_with(".EXE")) path.remove_suffix(4);
  return path;
}

std::string_view program_in(std::string_view command_line) {
  return process_name_of(take_argument(command_line));
}

// A program with a host of its own has its assembly's name, and any other is a mere argument.
std::string_view entry_assembly_in(std::string_view command_line) {
  const std::string_view program = process_name_of(take_argument(command_line));
  while (!command_line.empty()) {
    const std::string_view argument = take_argument(command_line);
    if (argument.starts_with('-') || !argument.ends_with(".dll")) continue;
    const std::string_view name = process_name_of(argument.substr(0, argument.size() - 4));
    return program == "dotnet" || program == name ? name : std::string_view();
  }
  return {};
}

std::string without_arguments(std::string_view wide_command_line) {
  const std::string command_line = ByteReader(wide_command_line).wide_text();
  const auto word = [](const std::string& name) {
    return name.find(' ') == std::string::npos ? name : '"' + name + '"';
  };
  std::string names = word(std::string(program_in(command_line)));
  if (const std::string assembly(entry_assembly_in(command_line)); !assembly.empty())
    names += ' ' + word(assembly + ".dll");

  std::u16string units;
  utf8::unchecked::utf8to16(names.begin(), names.end(), std::back_inserter(units));
  units.resize(std::max<std::size_t>(wide_command_line.size() / 2, 1) - 1, u' ');
  std::string wide;
  for (const char16_t unit : units) wide += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  wide.resize(wide_command_line.size());
  return wide;
}

}  // namespace gcconv::dotnet
