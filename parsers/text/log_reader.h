// Reads text that may hold GC logs, of any line format, from any number of senders and inside any
// envelope.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"
#include "parsers/text/envelope.h"
#include "parsers/text/line_stream.h"

namespace gcconv {

class LogReader {
 public:
  // If `only` is known, lines of other formats are passed over.
  LogReader(Reading& reading, Format only);

  // Reads one file. Further calls go on with the next files of a rotated set.
  void read(BufferedInput& input);
  // Emits what is complete, as the input has gone quiet.
  void idle();
  // Ends every run. The files that follow are of other processes.
  void finish();

  // Throws NotGcData, with the likely reason, if no line so far was GC output.
  void require_gc_data() const;

 private:
  void read_other(const Line& line);
  void read_line(const Line& line);
  void read_enveloped(const Enveloped& found, Line line);
  void note_foreign(std::string_view text);
  template <typename Visit>
  void for_each_stream(const Visit& visit);

  Reading& reading_;
  Format only_;
  Envelopes envelopes_;
  std::unique_ptr<LineStream> plain_;
  // One for each pod, container or process that has written GC output, in the order they began.
  std::vector<std::unique_ptr<LineStream>> labelled_;
  std::unordered_map<std::string, LineStream*> by_sender_;
  std::string sender_;
  std::unique_ptr<LineStream> spare_;  // tries the lines of senders that have written none so far
  std::string_view foreign_;           // why the text is not for us, where a line tells
  bool first_file_ = true;
};

// Reads an input that is one file.
void read_log(BufferedInput& input, Reading& reading, Format only = {});

}  // namespace gcconv
