#include "cmd/command.h"

#include "emitters/table/row_format.h"

namespace gcconv {
namespace {

template <typename Enum>
std::vector<std::string_view> choices_of() {
  return {kWords<Enum>.begin(), kWords<Enum>.end()};
}

// clang-format off
std::vector<Option> options_in(Shared set) {
  constexpr auto kRepeated = Option::Takes::kRepeated;
  switch (set) {
    case Shared::kTable:
      return {{"format", "FORMAT", "How to write the result; text by default", choices_of<OutputFormat>()},
              {"columns", "A,B", "Pick and order the columns"},
              {"no-header", "", "Leave out the header line"}};
    case Shared::kRanking:
      return {{"sort", "COLUMN[:asc]", "Order the rows, largest first unless :asc; unknown last"},
              {"limit", "N", "Write only the first N rows"}};
    case Shared::kInputs:
      return {{"since", "TIME", "Start at 2026-03-14T03:12:00Z, at 03:12 in the log's zone, +5m from the run's start or -5m from its end"},
              {"until", "TIME", "Stop before this time"},
              {"around", "TIME", "Take the window that has this time in its middle"},
              {"window", "DURATION", "How far --around reaches to each side; 1m by default"},
              {"pid", "N", "Take only this process; can be repeated", {}, kRepeated},
              {"process", "NAME", "Take only processes of this name or glob; can be repeated", {}, kRepeated},
              {"include", "GLOB", "In folders and archives, read only these files; can be repeated", {}, kRepeated},
              {"exclude", "GLOB", "In folders and archives, skip these files and folders; can be repeated", {}, kRepeated},
              {"files-from", "FILE", "Also read the inputs listed in FILE, one a line; - is standard input"},
              {"input-format", "FORMAT", "Do not tell the format from the content", choices_of<Format>()},
              {.name = "jobs", .value = "N", .help = "Read N files at once; one for each processor by default", .letter = 'j'},
              {"strict", "", "Exit with 2 on damaged or unrecognised GC data"}};
    case Shared::kOutput:
      break;
  }
  return {{.name = "output", .value = "FILE", .help = "Write to FILE, which appears only once it is whole", .letter = 'o'},
          {.name = "quiet", .help = "Print errors, but no warnings or progress", .letter = 'q'},
          {"color", "WHEN", "Colour text; auto by default, which honours NO_COLOR", {"auto", "always", "never"}},
          {.name = "help", .help = "Show this help", .letter = 'h'}};
}
// clang-format on

}  // namespace

std::span<const Command> commands() {
  static const std::vector<Command> kCommands{
      summary_command(), convert_command(),  top_command(),        diagnose_command(),
      check_command(),   compare_command(),  iterations_command(), report_command(),
      metrics_command(), generate_command(),
  };
  return kCommands;
}

std::vector<Option> with_shared(std::vector<Option> own, std::initializer_list<Shared> sets) {
  for (const Shared set : sets) {
    for (Option& option : options_in(set)) own.push_back(std::move(option));
  }
  return own;
}

}  // namespace gcconv
