// What a format of text logs implements. A row in parsers/formats.cc then gives it envelopes,
// several senders in one stream, rotated sets and --follow.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "parsers/text/line_time.h"
#include "parsers/text/lines.h"
#include "parsers/text/record_memory.h"

namespace gcconv {

// What is known of a stream of lines from outside the runtime's own text.
struct Origin {
  std::string_view label;
  std::optional<Count> pid;
  LineTime time;                   // of the current line, from its envelope
  RecordMemory* memory = nullptr;  // the stream's; the parser adds its pauses and safepoints
  // Whether the stream holds a GC log. A fragment then has nothing to add, and is not read.
  std::function<bool()> has_log = [] { return false; };

  // The envelope's clock serves for what the runtime did not log.
  LineTime complete(LineTime own) const {
    if (!own.wall) {
      if (!own.known()) own.relative = time.relative;
      own.wall = time.wall;
      own.zone = time.zone;
    }
    return own;
  }
};

// Reads the lines of one sender. The program's own output, and other formats, may be among them.
class LineParser {
 public:
  virtual ~LineParser() = default;

  // Whether `line` is of this format from its first byte on. If so, it has been read.
  virtual bool read(const Line& line) = 0;
  // Reads lines until one is not of this format, which then stays the block's current line. Returns
  // whether there is such a line. Implement it with read_until_foreign.
  virtual bool read_block(LineBlock& lines) = 0;
  // For a line that no parser could read from its start: GC output may be glued to the end of the
  // program's own, or to part of a cut line.
  virtual bool read_glued(const Line& line) = 0;
  // The parser that read last gets to see each such line first, as it may tell of the run.
  virtual void note_other_output(const Line& /*line*/) {}

  // Whether it has opened a run.
  virtual bool active() const = 0;
  // Whether its format is a fragment, whose runs wait to see if the stream also holds a log.
  // Such a parser keeps no view of a line, and is not told to release any.
  virtual bool reads_fragments() const { return false; }
  // The lines given so far are about to become invalid.
  virtual void release_lines() {}
  // The lines that follow come from the next file of a rotated set.
  virtual void next_file() {}
  // Emits what is complete, as the input has gone quiet.
  virtual void idle() {}
  // Ends every run. It may then be given the lines of other processes.
  virtual void finish() = 0;
};

// `Parser` is a final class, so its read() is inlined here, and a line costs no virtual call.
template <typename Parser>
bool read_until_foreign(Parser& parser, LineBlock& lines) {
  while (lines.advance()) {
    if (!parser.read(lines.current())) return true;
  }
  return false;
}

// For read_glued(): reads from the last `opening` before the first `mark`, unless the line starts
// there.
inline bool read_from_opening(LineParser& parser, const Line& line, std::string_view opening,
                              std::string_view mark) {
  const std::size_t found = line.text.find(mark);
  const std::size_t start =
      found == std::string_view::npos ? found : line.text.rfind(opening, found);
  return start != std::string_view::npos && start > 0 &&
         parser.read({line.text.substr(start), line.number, line.terminated});
}

}  // namespace gcconv
