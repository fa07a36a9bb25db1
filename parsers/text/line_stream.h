// The lines of one sender, such as a pod, and a parser of each format for them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "parsers/reading.h"
#include "parsers/text/doubled_lines.h"
#include "parsers/text/line_parser.h"

namespace gcconv {

class Probe;

// Lines that stand twice, one by one or as a stretch, reach the parsers once.
class LineStream {
 public:
  // If `only` is known, lines of other formats are passed over.
  LineStream(Reading& reading, Format only);
  LineStream(const LineStream&) = delete;
  LineStream& operator=(const LineStream&) = delete;
  ~LineStream();

  void set_sender(std::string_view label, std::optional<Count> pid) {
    label_ = label;
    origin_.label = label_;
    origin_.pid = pid;
  }
  void set_time(const LineTime& time) { origin_.time = time; }

  // From now until finish(), lines are offered to the parsers of logs only.
  void pass_over_fragments() { offered_ = logs_; }

  // These are as in LineParser, for any of the formats.
  bool read(const Line& line);
  // For speed, this does not look for doubled lines unless a record has come twice.
  bool read_block(LineBlock& lines);
  bool read_glued(const Line& line);
  bool active() const;
  void release_lines();
  void next_file();
  void idle();
  void finish();

  // No more lines come from the current file.
  void end_file();
  RecordMemory& memory() { return memory_; }

 private:
  struct HeldLine {
    std::string text;
    Count number = 0;
    bool terminated = true;
    LineTime time;
  };
  // The lines since the clock or the ids went back. A probe reads them, and its records show
  // whether they were read before.
  struct Doubt {
    std::unique_ptr<Probe> probe;
    std::vector<HeldLine> lines;  // since the last record that was a repeat
    bool is_repeat = false;
  };
  enum class LastLine : std::uint8_t { kOrdinary, kEndsNewRecord, kStartsOtherRun };

  bool has_log() const;
  bool offer(const Line& line) { return claimant_->read(line) || offer_to_others(line); }
  bool offer_to_others(const Line& line);
  bool offer_glued(const Line& line);
  bool start_doubt_if_held_back(const Line& line);
  void read_in_doubt(const Line& line);
  void end_doubt(LastLine last);

  Reading& reading_;
  Format only_;
  std::string label_;
  RecordMemory memory_;
  DoubledLines doubled_;
  std::optional<Doubt> doubt_;
  Origin origin_{.memory = &memory_};
  std::vector<std::unique_ptr<LineParser>> parsers_;
  std::span<const std::unique_ptr<LineParser>> logs_;     // those before the fragments' parsers
  std::span<const std::unique_ptr<LineParser>> offered_;  // all, until a log turns up
  // The parser that read last. It is asked first, since some lines are the same in two formats.
  LineParser* claimant_;
};

}  // namespace gcconv
