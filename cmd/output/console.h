// Standard error: errors, warnings and progress.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string_view>

#include "model/records/diagnostics.h"

namespace gcconv {

// Any thread may use it.
class Console {
 public:
  void set_quiet(bool quiet) { quiet_ = quiet; }
  bool is_quiet() const { return quiet_; }

  void error(std::string_view message);
  void warn(std::string_view message);
  // "FILE:LINE: message", and how often it happened.
  void report(const Diagnostic& diagnostic, bool is_error);

  // Progress is shown on a terminal only, once the work has taken a second.
  void begin_progress(Count files, Bytes bytes);
  void advance(Count files, Bytes bytes);
  // In place of that, for work that has no end to count up to.
  void show_status(std::string_view text);
  // Wipes the line. With `for_good`, it is not drawn again.
  void clear_progress(bool for_good);

 private:
  using Clock = std::chrono::steady_clock;

  void wipe();

  std::mutex mutex_;
  bool quiet_ = false;
  std::atomic<bool> showing_progress_ = false;
  bool line_drawn_ = false;
  Clock::time_point next_draw_;
  Count files_ = 0;
  Count files_done_ = 0;
  Bytes bytes_ = 0;
  Bytes bytes_done_ = 0;
};

}  // namespace gcconv
