// The lines of one sender, such as a pod, and a parser of each format for them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "parsers/reading.h"
#include "parsers/text/line_parser.h"

namespace gcconv {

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
  void set_time(const LineTime& time) { origin_.time = time; }

  // These are as in LineParser, for any of the formats.
  bool read(const Line& line) { return claimant_->read(line) || read_in_other_format(line); }
  bool read_block(LineBlock& lines);
  bool read_glued(const Line& line);
  bool active() const;
  void release_lines();
  void next_file();
  void idle();
  void finish();

 private:
  bool read_in_other_format(const Line& line);

  std::string label_;
  Origin origin_;
  std::vector<std::unique_ptr<LineParser>> parsers_;
  // The parser that read last. It is asked first, since some lines are the same in two formats.
  LineParser* claimant_;
};

}  // namespace gcconv
