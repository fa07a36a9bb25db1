// Finds out whether the lines after a step back were read before.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "parsers/text/line_parser.h"

namespace gcconv {

class Probe;

// A header or an earlier time starts either a repeat or another process, and only the next record
// shows which. So the lines are held, and a probe reads them. Each record that the stream remembers
// proves the lines up to it to be a repeat, and they are dropped.
//
// The check is over at a new record, or once the repeat has reached the last line that was read
// before it. Whatever is held by then goes to the stream's parsers.
class RepeatCheck {
 public:
  struct HeldLine {
    std::string text;
    Count number = 0;
    bool terminated = true;
    LineTime time;
    bool is_gc_output = true;
    bool is_new = true;  // else it may be the end of the repeat
  };

  // `last_line` is the last GC output before the check.
  RepeatCheck(const Origin& origin, Format only, Suspicion why, Fingerprint last_line);
  ~RepeatCheck();

  // As in LineStream. A line that read() leaves must be given to read_glued(), whole or in part.
  bool read(const Line& line);
  bool read_glued(const Line& line);
  // Tells of the latest line's record, if it had one.
  const StreamLink& link() const;

  bool is_over() const;
  // Where the repeat began, if there is one.
  std::optional<Count> start_of_repeat() const { return repeats_ > 0 ? first_line_ : std::nullopt; }
  std::vector<HeldLine> take_held_lines();

 private:
  void take(const Line& line, bool is_gc_output);
  void judge_record();

  const Origin& origin_;
  Suspicion why_;
  Fingerprint last_line_;
  std::unique_ptr<Probe> probe_;
  Count sightings_ = 0;  // this and the next are the probe's, up to the line before
  Count runs_ = 0;

  std::optional<Count> first_line_;
  Count repeats_ = 0;  // of records
  std::vector<HeldLine> held_;
  std::size_t held_size_ = 0;
  bool has_restarted_ = false;  // since the last repeat
  bool is_decided_ = false;
};

}  // namespace gcconv
