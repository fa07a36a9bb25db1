// What a command is. Parsing, --help, the man page and shell completions all follow from this.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "cmd/context.h"

namespace gcconv {

// One use of a command: its settings, the options that fill them, and the function that runs it.
class Invocation {
 public:
  Invocation() = default;
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;
  virtual ~Invocation() = default;

  // Once the options were read. Throws UsageError, before any input is read, for settings that do
  // not go together.
  virtual Exit run(const Context& context) const = 0;

  OutputSettings output;
  Options options;
};

// `Settings` is a struct with a method add_options(Options&).
template <typename Settings, Exit (*Run)(const Settings&, const Context&)>
std::unique_ptr<Invocation> invocation_of() {
  struct Typed final : Invocation {
    Exit run(const Context& context) const override { return Run(settings, context); }
    Settings settings;
  };
  auto invocation = std::make_unique<Typed>();
  invocation->settings.add_options(invocation->options);
  invocation->output.add_options(invocation->options);
  return invocation;
}

struct Example {
  std::string_view line;
  std::string_view meaning;
};

struct Command {
  std::string_view name;
  std::string_view purpose;   // one line
  std::string_view operands;  // the end of the usage line; with "...]" last, it takes some
  std::string_view description;
  std::vector<Example> examples;
  std::unique_ptr<Invocation> (*invoke)();
};

std::span<const Command> commands();
std::vector<std::string_view> command_names();

// Each is in the file of its name, under commands/.
Command summary_command();
Command convert_command();
Command top_command();
Command requests_command();
Command diagnose_command();
Command allocations_command();
Command size_command();
Command check_command();
Command compare_command();
Command iterations_command();
Command report_command();
Command metrics_command();
Command generate_command();
// In record/.
Command record_command();

}  // namespace gcconv
