// `gcconv record`: has a program's runtime log its collections, and samples its process.
#pragma once

#include <optional>

#include "cmd/context.h"

namespace gcconv::recorder {

struct RecordSettings {
  void add_options(Options& options);

  std::optional<Count> pid;
  std::optional<Nanos> duration;
  std::optional<Nanos> every;
  bool allocations = false;
};

// The command is in the context's operands, and the folder is its output's path. Where the system
// has no way to do one of these, it throws an error that says so.
Exit record_command(const RecordSettings& settings, const Context& context);
Exit record_process(const RecordSettings& settings, const Context& context);
Exit list_processes(const Context& context);

}  // namespace gcconv::recorder
