#include "cmd/command.h"

namespace gcconv {

std::span<const Command> commands() {
  static const std::vector<Command> kCommands{
      record_command(),   summary_command(),  convert_command(),     top_command(),
      requests_command(), diagnose_command(), allocations_command(), size_command(),
      check_command(),    compare_command(),  iterations_command(),  report_command(),
      metrics_command(),  generate_command(),
  };
  return kCommands;
}

std::vector<std::string_view> command_names() {
  std::vector<std::string_view> names;
  for (const Command& command : commands()) names.push_back(command.name);
  return names;
}

}  // namespace gcconv
