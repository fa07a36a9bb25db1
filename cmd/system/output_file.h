// The operating system's part in writing results, and in being interrupted while doing so.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace gcconv {

// A regular file is written under another name, and takes its own once it is whole. Only one such
// file can be open at a time. The methods return an error, or else a false condition.
class OutputFile {
 public:
  bool is_open() const { return handle_ != kClosed; }

  // Without a path, standard output.
  std::error_condition open(const std::optional<std::string>& path);
  // If the reader has gone, the error is std::errc::broken_pipe.
  std::error_condition write(std::string_view bytes) const;
  // Whether a write would fail so. False where the system tells only by a write.
  bool has_lost_reader() const;
  // Closes a regular file and gives it its name. Anything else stays open.
  std::error_condition commit();

 private:
  static constexpr std::intptr_t kClosed = -1;

  std::intptr_t handle_ = kClosed;
  std::string target_;  // what the unfinished file is renamed to
};

void remove_unfinished_file();

// Makes a closed pipe an error code, and lets an interrupt remove the unfinished file first.
void install_signal_handlers();
// Puts back what the program was started with, for one that it starts. POSIX only.
void uninstall_signal_handlers();

// From now on, the first interrupt only makes stop_requested() true.
void stop_gently_on_interrupt();
bool stop_requested();

}  // namespace gcconv
