#include "cmd/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "cmd/options/command_line.h"
#include "cmd/options/help.h"
#include "cmd/system/system.h"
#include "model/records/shell_word.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

const Command& find_command(const std::string& name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found != commands().end()) return *found;
  if (name.starts_with('-')) {
    throw UsageError(fmt::format("the command comes first, before {}", name));
  }
  if (status_of(name).exists()) {
    throw UsageError(
        fmt::format("a command comes first, as in `gcconv summary {}`", shell_path(name)));
  }
  throw unknown_word("command", name, command_names());
}

// For an option that is another command's.
std::string explain_misplaced_option(std::string_view name, const Options& own) {
  const auto has = [](const Options& options, std::string_view wanted) {
    return std::ranges::find(options, wanted, &Option::name) != options.end();
  };
  if (name == "format" && has(own, "to")) return "this command takes --to in place of --format";
  if (name == "to" && has(own, "format")) return "this command takes --format in place of --to";
  std::string owners;
  for (const Command& command : commands()) {
    if (has(command.invoke()->options, name))
      owners.append(owners.empty() ? "" : ", ").append(command.name);
  }
  return owners.empty() ? "" : fmt::format("--{} is an option of {}", name, owners);
}

template <typename Write>
Exit print(Console& console, const Write& write) {
  Output output(std::nullopt, console);
  write(output.buffer(), TextStyle{.terminal_width = output.terminal_width()});
  output.commit();
  return Exit::kDone;
}

Exit run(std::vector<std::string> words, Console& console, std::string& help_line) {
  if (words.empty()) throw UsageError("no command; start with `gcconv summary gc.log`");
  if (words[0] == "--version" || words[0] == "-V") {
    return print(console, [](Buffer& out, const TextStyle& /*style*/) {
      out << "gcconv " GCCONV_VERSION "\n";
    });
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    if (words.size() == 1) return print(console, write_overview);
    words = {words[1], "--help"};
  }

  const Command& command = find_command(words[0]);
  help_line = fmt::format("gcconv {} --help", command.name);
  const std::unique_ptr<Invocation> invocation = command.invoke();
  std::vector<std::string> operands = read_command_line(
      invocation->options, {words.begin() + 1, words.end()}, explain_misplaced_option);
  const OutputSettings& settings = invocation->output;
  if (settings.help) {
    return print(console,
                 [&](Buffer& out, const TextStyle& style) { write_help(out, command, style); });
  }
  if (!operands.empty() && !command.operands.ends_with("...]")) {
    throw UsageError(fmt::format("'{}' belongs to no option", operands.front()));
  }
  console.set_quiet(settings.quiet);
  Output output(settings.path, console);
  return invocation->run({console, output, std::move(operands), settings.colour});
}

}  // namespace

int run_program(int count, char** words) {
  install_signal_handlers();
  Console console;
  std::string help_line = "gcconv --help";
  try {
    return static_cast<int>(run(program_arguments(count, words), console, help_line));
  } catch (const UsageError& error) {
    console.error(std::string(error.what()) + " (see `" + help_line + "`)");
  } catch (const std::bad_alloc&) {
    console.error(kNoMemoryLeft);
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  return static_cast<int>(Exit::kError);
}

}  // namespace gcconv
