// Where results go: standard output, or a file that appears only once it is whole.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cmd/exit.h"
#include "cmd/output/console.h"
#include "cmd/system/output_file.h"
#include "cmd/system/system.h"
#include "emitters/buffer.h"

namespace gcconv {

// A failed write ends the program, from whichever thread: quietly if the pipe was closed, and
// otherwise with a message and status 2.
class Output {
 public:
  Output(std::optional<std::string> path, Console& console);
  // For a command whose standard output is another program's. A failed write is passed over.
  static Output to_standard_error(Console& console) { return Output(console); }
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  // Removes a file that was not committed.
  ~Output();

  bool is_terminal() const { return terminal_; }
  bool takes_escapes() const { return terminal_ && gcconv::takes_escapes(stream_); }
  // In columns, if it is a terminal.
  std::optional<std::size_t> terminal_width() const;
  const std::optional<std::string>& path() const { return path_; }

  // Creates the file now, so that a bad path is reported before the work and not after it.
  void open();

  Buffer& buffer() { return buffer_; }
  void flush() {
    write_through(buffer_.view());
    buffer_.clear();
  }
  // After what is in the buffer.
  void write(std::string_view bytes) {
    flush();
    write_through(bytes);
  }
  // What is written after this goes to a new file, which the next commit puts in this one's place.
  void commit();
  // How much has left the buffer.
  Bytes written() const { return written_; }

  // Ends the program as a write to a closed pipe does, for a time when there is nothing to write.
  void end_if_closed() const;
  // Ends the program with status 2, from whichever thread, and leaves no file behind.
  [[noreturn]] void give_up(std::string_view message);

  // What to exit with if the reader has gone, for a command whose status is its answer.
  void set_status_if_closed(Exit status) { status_if_closed_ = status; }

 private:
  explicit Output(Console& console);

  void write_through(std::string_view bytes);
  void give_up_on(std::error_condition error);

  std::optional<std::string> path_;
  Console& console_;
  StandardStream stream_ = StandardStream::kOutput;  // where there is no path
  Buffer buffer_{[this] { flush(); }};
  OutputFile file_;
  Bytes written_ = 0;
  bool terminal_ = false;
  Exit status_if_closed_ = Exit::kDone;
};

}  // namespace gcconv
