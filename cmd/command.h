// What a command is. Parsing, --help, the man page and shell completions all follow from these.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace gcconv {

struct Context;

enum class Exit : int {  // NOLINT(performance-enum-size): what main returns
  kDone = 0,
  kConditionHeld = 1,
  kError = 2,
};

struct Option {
  enum class Takes : std::uint8_t { kOne, kRepeated, kSeveral };  // kSeveral: "--base a b c"

  std::string_view name;
  std::string_view value;  // how the help calls it; empty for a switch
  std::string_view help;
  std::vector<std::string_view> choices;
  Takes takes = Takes::kOne;
  char letter = '\0';
};

struct Example {
  std::string_view line;
  std::string_view meaning;
};

struct Command {
  std::string_view name;
  std::string_view purpose;   // one line
  std::string_view operands;  // the end of the usage line; "[INPUT...]" lets it take inputs
  std::string_view description;
  std::vector<Option> options;
  std::vector<Example> examples;
  Exit (*run)(Context&);
};

std::span<const Command> commands();

// Each is in the file of its name.
Command summary_command();
Command convert_command();
Command top_command();
Command diagnose_command();
Command check_command();
Command compare_command();
Command iterations_command();
Command report_command();
Command metrics_command();
Command generate_command();

// Sets of options that commands share, after a command's own.
enum class Shared : std::uint8_t {
  kTable,    // --format, --columns, --no-header
  kRanking,  // --sort, --limit
  kInputs,   // what to read, and which part of it
  kOutput,   // -o, -q, --color, --help
};
std::vector<Option> with_shared(std::vector<Option> own, std::initializer_list<Shared> sets);

}  // namespace gcconv
