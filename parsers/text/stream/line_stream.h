// The lines of one sender, such as a pod, and a parser of each format for them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "parsers/reading.h"
#include "parsers/text/line_parser.h"
#include "parsers/text/stream/doubled_lines.h"
#include "parsers/text/stream/repeat_check.h"

namespace gcconv {

// Lines that stand twice, one by one or as a stretch, reach the parsers once. A record that is
// glued to other text reaches them by itself.
class LineStream {
 public:
  // If `only` is known, lines of other formats are passed over.
  LineStream(Reading& reading, Format only);
  LineStream(const LineStream&) = delete;
  LineStream& operator=(const LineStream&) = delete;

  void set_sender(std::string_view label, std::optional<Count> pid) {
    label_ = label;
    origin_.label = label_;
    origin_.pid = pid;
  }
  void set_time(const LineTime& time) {
    origin_.time = time;
    reading_.complete_zone(origin_.time);
  }
  // From now until finish(), lines are offered to the parsers of logs only.
  void pass_over_fragments() { offered_ = logs_; }

  // Whether `line` is GC output from its first byte on. If so, it has been read.
  bool read(const Line& line);
  // Reads lines until one is not, which then stays the block's current line. Returns whether there
  // is such a line.
  bool read_block(LineBlock& lines);
  // For such a line: reads what GC output it has, and notes what the program says in it.
  bool read_glued(const Line& line);

  // These are as in LineParser, for any of the formats.
  bool active() const;
  void release_lines();
  void next_file();
  void idle();
  void finish();
  // No more lines come from the current file.
  void end_file() { end_check(); }

  StreamLink& link() { return link_; }

 private:
  bool has_log() const;
  bool is_copy(const Line& line);
  bool envelope_steps_back();
  void note_gc_line(const Line& line, const StreamLink& link, Count sightings_before);

  bool offer(const Line& line) {
    return claimant_->read(line) || link_.has_news() || offer_to_others(line);
  }
  bool offer_to_others(const Line& line);
  bool offer_each(const auto& read);
  bool offer_glued(const Line& line);
  void note_shortage(const Line& line);

  void follow_up(const Line& line, Count sightings_before);
  void act_on(Suspicion suspicion, const Line& line);
  void start_check(Suspicion why);
  bool read_in_check(const Line& line, bool (RepeatCheck::*read_line)(const Line&));
  void end_check();

  Reading& reading_;
  Format only_;
  std::string label_;
  StreamLink link_;
  Origin origin_{.link = &link_};

  DoubledLines doubled_;
  std::optional<RepeatCheck> check_;
  bool is_replaying_ = false;  // the lines that a check held
  Fingerprint last_gc_line_ = 0;
  std::optional<Nanos> last_envelope_;  // its time

  std::vector<std::unique_ptr<LineParser>> parsers_;
  std::span<const std::unique_ptr<LineParser>> logs_;     // those before the fragments' parsers
  std::span<const std::unique_ptr<LineParser>> offered_;  // all, until a log turns up
  // The parser that read last. It is asked first, since some lines are the same in two formats.
  LineParser* claimant_;
  std::vector<LineParser*> earlier_claimants_;  // the latest first
};

}  // namespace gcconv
