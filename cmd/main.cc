#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <vector>

#include "cmd/context.h"
#include "cmd/options/help.h"

namespace gcconv {
namespace {

const Command& find_command(const std::string& name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found != commands().end()) return *found;
  if (name.starts_with('-')) {
    throw UsageError(fmt::format("the command comes first, before {}", name));
  }
  if (access(name.c_str(), F_OK) == 0) {
    throw UsageError(fmt::format("a command comes first, as in `gcconv summary {}`", name));
  }
  std::vector<std::string_view> names;
  for (const Command& command : commands()) names.push_back(command.name);
  throw unknown_word("command", name, names);
}

template <typename Write>
Exit print(Console& console, const Write& write) {
  Output output(std::nullopt, console);
  write(output.buffer());
  output.commit();
  return Exit::kDone;
}

Exit run(std::vector<std::string> words, Console& console, std::string& help_line) {
  if (words.empty()) throw UsageError("no command; start with `gcconv summary gc.log`");
  if (words[0] == "--version" || words[0] == "-V") {
    return print(console, [](Buffer& out) { out << "gcconv " GCCONV_VERSION "\n"; });
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    if (words.size() == 1) return print(console, write_overview);
    words = {words[1], "--help"};
  }

  const Command& command = find_command(words[0]);
  help_line = fmt::format("gcconv {} --help", command.name);
  const Arguments arguments(command, {words.begin() + 1, words.end()});
  if (arguments.has("help")) return print(console, [&](Buffer& out) { write_help(out, command); });
  console.set_quiet(arguments.has("quiet"));
  Output output(arguments.one("output"), console);
  Context context{arguments, console, output};
  return command.run(context);
}

}  // namespace
}  // namespace gcconv

int main(int count, char** words) {
  using namespace gcconv;
  install_signal_handlers();
  Console console;
  std::string help_line = "gcconv --help";
  try {
    return static_cast<int>(run({words + 1, words + count}, console, help_line));
  } catch (const UsageError& error) {
    console.error(std::string(error.what()) + " (see `" + help_line + "`)");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  return static_cast<int>(Exit::kError);
}
