// What container runtimes, log collectors and service wrappers put around a program's lines.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "parsers/text/line_time.h"

namespace gcconv {

struct Enveloped {
  std::string_view text;   // the program's own line
  std::string_view label;  // pod, container or host
  std::optional<Count> pid;
  LineTime time;
  // The envelope is so plain ("web-1  | ") that a program's own output can look the same.
  bool doubtful = false;
  // This is a part of a line, which a later call returns whole.
  bool pending = false;
  // The envelope itself was cut short, so its text is lost.
  bool broken = false;
};

class Envelopes {
 public:
  Envelopes();
  ~Envelopes();

  // Takes off colour codes and every envelope. Empty when `line` has neither. The views are valid
  // until the next call, and `line` must be followed by BufferedInput::kPadding readable bytes.
  std::optional<Enveloped> open(std::string_view line);

  // The start of a line whose last part never came.
  std::string take_unfinished();

 private:
  struct Json;

  bool open_json(Enveloped& found);
  bool open_timestamped(Enveloped& found);
  bool open_syslog(Enveloped& found);
  void join_parts(Enveloped& found, bool from_stderr, bool is_last);

  std::unique_ptr<Json> json_;
  std::array<std::string, 2> parts_;  // of standard output and standard error
  std::string joined_;
  std::array<std::string, 2> uncoloured_;  // outside and inside the envelope
  Nanos syslog_years_{};                   // its dates have none, so New Years are counted
  Nanos syslog_latest_{};
};

}  // namespace gcconv
