// Reads text that may hold HotSpot GC logs, of either style and inside any envelope.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"
#include "parsers/text/envelope.h"
#include "parsers/text/lines.h"

namespace gcconv::hotspot {

class LogReader {
 public:
  // With `only`, lines of the other log style are passed over.
  LogReader(Reading& reading, std::optional<Format> only);
  ~LogReader();

  // Reads one file. Further calls go on with the next files of a rotated set.
  void read(BufferedInput& input);
  // Emits what is complete, as the input has gone quiet.
  void idle();
  // Ends every run. The files that follow are of other processes.
  void finish();

  // Throws NotGcData, with the likely reason, if no line so far was GC output.
  void require_gc_data() const;

 private:
  class Stream;

  void read_other(const Line& line);
  void read_again(const Line& line);
  void read_enveloped(const Enveloped& found, Line line);
  void note_foreign(std::string_view text);
  template <typename Visit>
  void for_each_stream(const Visit& visit);

  Reading& reading_;
  std::optional<Format> only_;
  Envelopes envelopes_;
  std::unique_ptr<Stream> plain_;
  // One for each pod, container or process that has written GC output, in the order they began.
  std::vector<std::unique_ptr<Stream>> labelled_;
  std::unordered_map<std::string, Stream*> by_sender_;
  std::string sender_;
  std::unique_ptr<Stream> spare_;  // tries the lines of senders that have written none so far
  Name foreign_;                   // why the text is not for us, where a line tells
  bool first_file_ = true;
};

// Reads an input that is one file.
void read_log(BufferedInput& input, Reading& reading, std::optional<Format> only = std::nullopt);

}  // namespace gcconv::hotspot
