#include "cmd/record/node.h"

#include <fmt/format.h>

#include <map>
#include <memory>

#include "parsers/text/cursor.h"

namespace gcconv::recorder {
namespace {

// Node.js writes to a file or a terminal at once, but queues for a full pipe, and process.exit()
// drops the queue. So the pipes that stand in for those are made to block.
constexpr std::string_view kPreload = R"js(// Written by gcconv record, to turn on the GC trace.
try {
  const fs = require("fs");
  const leadsToRecorder = (descriptor) => {
    const { dev, ino } = fs.fstatSync(descriptor, { bigint: true });
    return STREAMS.includes(`${dev}:${ino}`);
  };
  if (require("worker_threads").isMainThread) {
    if (leadsToRecorder(2)) process.stderr._handle.setBlocking(true);
    if (leadsToRecorder(1)) {
      process.stdout._handle.setBlocking(true);
      const isOwn = process.execArgv.some((option) => /^--trace[-_]gc/.test(option));
      fs.writeSync(1, `[gcconv:${process.pid}] ${isOwn ? "own" : "new"} ${process.versions.v8}\n`);
      if (!isOwn) require("v8").setFlagsFromString("--trace-gc");
    }
  }
} catch (ignored) {
  // The program runs on without a trace.
}
)js";

// "[4121:0x6af0000]       45 ms: " is one write, and the rest of the line the next.
std::size_t length_of_v8_message(std::string_view line, std::string_view more) {
  static const RE2 kStart("Scavenge|Mark-|Minor |Incremental |pause=", RE2::Latin1);
  const bool goes_on =
      !line.ends_with(" ms: ") ||
      kStart.Match({more.data(), more.size()}, 0, more.size(), RE2::ANCHOR_START, nullptr, 0);
  return goes_on ? rest_of_line(line, more) : 0;
}

}  // namespace

std::vector<LineKind> prepare_node(Launch& launch, const Inbox& inbox, std::optional<FileId> output,
                                   std::optional<FileId> error) {
  std::string streams;
  for (const std::optional<FileId>& stream : {output, error}) {
    if (stream) streams += fmt::format("\"{}:{}\", ", stream->device, stream->number);
  }
  const std::string script = fmt::format("const STREAMS = [{}];\n{}", streams, kPreload);
  launch.put_before("NODE_OPTIONS", "--require " + inbox.add_file("trace-gc.cjs", script), ' ');

  // Of each process that has said so: whether the trace is the user's own, and so stays.
  const auto is_users_trace = std::make_shared<std::map<Pid, bool>>();
  const auto resolve = [is_users_trace](std::string_view line,
                                        const TakeLine& take) -> std::optional<std::string> {
    const std::string_view text = line.substr(0, line.size() - 1);
    const std::optional<NodeLine> found = scan_node_line(text);
    if (found && found->version) (*is_users_trace)[found->pid] = contains(text, "] own ");
    if (!found || !is_users_trace->contains(found->pid)) return std::nullopt;
    take(text);
    return std::string(!found->version && is_users_trace->at(found->pid) ? line : "");
  };
  // As it dies for want of memory, V8 prints its last collections with or without the trace, in one
  // write.
  const auto keep = [](std::string_view line, const TakeLine& /*take*/) {
    return std::string(line);
  };
  return {{R"(\[gcconv:\d+\] )", rest_of_line, resolve},
          {R"(\[\d+:(?:0x)?[0-9a-fA-F]+(?::\d+)?\] +\d+ ms: )", length_of_v8_message, resolve},
          {"<--- Last few GCs --->(?s:.*)", rest_of_line, keep}};
}

std::optional<NodeLine> scan_node_line(std::string_view line) {
  Cursor in(line);
  NodeLine found;
  if (in.skip("[gcconv:")) {
    if (!in.integer(found.pid) || !(in.skip("] own ") || in.skip("] new "))) return std::nullopt;
    found.version = in.take_while([](char c) { return is_digit(c) || c == '.'; });
    return found;
  }
  return in.skip("[") && in.integer(found.pid) && in.at(":") ? std::optional(found) : std::nullopt;
}

}  // namespace gcconv::recorder
