// From the inputs on the command line to the sources to read.
#pragma once

#include <string>
#include <vector>

#include "cmd/context.h"
#include "model/time/selection.h"
#include "parsers/sources/source_reader.h"

namespace gcconv {

struct Inputs {
  std::vector<Source> sources;
  ReadSettings settings;
  Selection selection;
  std::optional<Count> threads;
  bool strict = false;
  bool must_read_all = false;        // even once the logs seem to be past --until
  std::vector<std::string> folders;  // as they were named
  Count files = 0;
  Bytes bytes = 0;
  Count passed_over = 0;  // things in folders that are not files
  bool failed = false;    // a folder could not be searched
};

// Searches folders, and groups rotated sets. With no `operands` and no --files-from, that is
// standard input. Throws UsageError, also when the output would replace one of the files.
Inputs find_inputs(const Context& context, const InputSettings& settings,
                   const std::vector<std::string>& operands);

inline Inputs find_inputs(const Context& context, const InputSettings& settings) {
  return find_inputs(context, settings, context.operands);
}

}  // namespace gcconv
