// Reads text that may hold GC logs: of any line format, from any number of senders, and inside any
// envelope or export.
#pragma once

#include <memory>
#include <string>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"
#include "parsers/text/envelopes/envelope.h"
#include "parsers/text/stream/senders.h"
#include "parsers/text/text_settings.h"

namespace gcconv {

class ExportReader;

class LogReader {
 public:
  LogReader(Reading& reading, TextSettings settings);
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
  void read_in_its_layout(BufferedInput& input);
  void read_oldest_first(BufferedInput& input);
  void read_newest_first(BufferedInput& input);
  void read_line(const Line& line);
  void read_other(const Line& line);
  void read_enveloped(const Enveloped& found, Line line);
  void read_exported(Enveloped entry, Line line);
  void note_foreign(std::string_view text);
  ExportReader& exports();

  Reading& reading_;
  TextSettings settings_;
  Envelopes envelopes_;
  Senders senders_;
  std::unique_ptr<ExportReader> exports_;  // once there was JSON or CSV
  // The current line, where it had to be changed.
  std::string unpasted_;
  std::string unpasted_entry_;
  std::string uncoloured_entry_;
  std::string_view foreign_;  // why the text is not for us, where a line tells
  bool first_file_ = true;
};

// Reads an input that is one file.
void read_log(BufferedInput& input, Reading& reading, const TextSettings& settings = {});

}  // namespace gcconv
