// What container runtimes, log collectors and service wrappers put around a program's lines.
//
// An envelope is told by its shape alone, line by line. A program's own output can have such a
// shape, so the plainest kinds are marked as doubtful, and count only in a stream that has no GC
// log without them.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "model/time/dates.h"
#include "parsers/text/cursor.h"
#include "parsers/text/envelopes/line_parts.h"
#include "parsers/text/line_time.h"

namespace gcconv {

struct Enveloped {
  std::string_view text;     // the program's own line
  std::string_view label;    // pod, container or host
  std::string_view program;  // whatever else tells it from other senders with that label
  std::optional<Count> pid;
  LineTime time;
  // The envelope is so plain ("web-1  | ") that a program's own output can look the same.
  bool doubtful = false;
  // This is a part of a line, which a later call returns whole.
  bool pending = false;
};

// Removes sequences such as "\e[36m" and "\e[K". `store` must not be what `text` points into.
bool remove_colours(std::string_view& text, std::string& store);

// The envelopes that are text in front of the line. Those of JSON and CSV are under exports/.
class Envelopes {
 public:
  // Takes off colour codes and every envelope. Empty when `line` has neither. The views are valid
  // until the next call.
  std::optional<Enveloped> open(std::string_view line);

  // The start of a line whose last part never came.
  std::string take_unfinished();

 private:
  bool open_timestamped(Enveloped& found);
  bool open_log_stream(Cursor in, Enveloped& found);
  bool open_syslog(Enveloped& found);

  std::array<LineParts, 2> parts_;         // of standard output and standard error
  std::array<std::string, 2> uncoloured_;  // outside and inside the envelope
  std::string label_values_;
  std::set<std::string, std::less<>> log_streams_;
  YearlessClock syslog_clock_;
};

}  // namespace gcconv
