// What a format of text logs implements. A row in parsers/formats.cc then gives it envelopes,
// several senders in one stream, repeats, glued lines, rotated sets and --follow.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "parsers/reading.h"
#include "parsers/text/line_time.h"
#include "parsers/text/lines.h"
#include "parsers/text/stream/stream_link.h"

namespace gcconv {

class TextRun;

// What is known of a stream of lines from outside the runtime's own text.
struct Origin {
  std::string_view label;
  std::optional<Count> pid;
  LineTime time;  // of the current line, from its envelope
  StreamLink* link = nullptr;
  // Whether the stream holds a GC log. A fragment then has nothing to add, and is not read.
  std::function<bool()> has_log = [] { return false; };

  // The envelope's date serves where the runtime logged none, or one without a zone.
  LineTime complete(LineTime own) const {
    if (!own.wall || (!own.zone.known() && time.wall && time.zone.known())) {
      if (!own.known()) own.relative = time.relative;
      own.wall = time.wall;
      own.zone = time.zone;
    }
    return own;
  }
};

// How a record of a format starts, so that it can be found behind other text.
struct Opening {
  std::string_view first_bytes;  // it starts with any one of these
  std::string_view mark;         // and has this further on
};

// Reads the lines of one sender. The program's own output, and other formats, may be among them.
class LineParser {
 public:
  LineParser(Reading& reading, const Origin& origin, Opening opening = {})
      : reading_(reading), origin_(origin), opening_(opening) {}
  virtual ~LineParser() = default;

  // Whether `line` is of this format from its first byte on. If so, it has been read.
  virtual bool read(const Line& line) = 0;
  // Reads lines until one is not of this format or leaves news for the stream. That one stays the
  // block's current line. Returns whether there is such a line. Implement it with
  // read_until_foreign.
  virtual bool read_block(LineBlock& lines) = 0;

  // A line that no parser could read from its start is tried in three more ways. First it may be
  // what is left of a line that was broken. Then read() is tried at each opening() in it. Last, it
  // may have pieces of records.
  virtual bool read_broken(const Line& /*line*/) { return false; }
  const Opening& opening() const { return opening_; }
  virtual bool read_pieces(const Line& /*line*/) { return false; }

  // The open run that was written to last, which is the one that the program's own output tells of.
  virtual TextRun* latest_run() { return nullptr; }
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

 protected:
  // `Parser` is a final class, so its read() is inlined here, and a line costs no virtual call.
  template <typename Parser>
  bool read_until_foreign(Parser& parser, LineBlock& lines) {
    StreamLink& link = *origin_.link;
    while (lines.advance()) {
      if (link.is_first_line(lines.current().text) && link.holds_back(Suspicion::kHeader))
        return true;
      if (!parser.read(lines.current()) || link.has_news()) return true;
    }
    return false;
  }

  // Call with what follows a record on its line. Where a newline was lost, that is another record.
  void leave_rest(std::string_view rest) const {
    if (!rest.empty() && rest.find(opening_.mark) != std::string_view::npos)
      origin_.link->leave(rest);
  }
  // For a line that starts like a record, but is not whole. `run` is whose it may be, if any is
  // open.
  void report_unread(TextRun* run, const Line& line);

  Reading& reading_;
  const Origin& origin_;

 private:
  Opening opening_;
};

}  // namespace gcconv
