// Node.js. NODE_OPTIONS refuses --trace-gc, so a script that it loads first turns that on. The
// trace goes to standard output, so it does that only where the recorder takes the lines out again.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/record/environment.h"
#include "cmd/record/inbox.h"
#include "cmd/record/output_filter.h"
#include "cmd/system/system.h"

namespace gcconv::recorder {

// `output` and `error` are what the command gets as those streams, if they lead to the recorder.
// Returns the kinds of line that it then writes.
std::vector<LineKind> prepare_node(Launch& launch, const Inbox& inbox, std::optional<FileId> output,
                                   std::optional<FileId> error);

struct NodeLine {
  Pid pid = 0;
  std::optional<std::string> version;  // of V8, in the line that says that the trace is on
};
std::optional<NodeLine> scan_node_line(std::string_view line);

}  // namespace gcconv::recorder
