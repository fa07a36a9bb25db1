#include "cmd/output/console.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cmd/system/system.h"
#include "emitters/escape.h"
#include "emitters/text/human.h"
#include "model/records/quantities.h"

namespace gcconv {

void Console::error(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  wipe();
  write_to_standard_error(fmt::format("gcconv: {}\n", terminal_text(message)));
}

void Console::warn(std::string_view message) {
  if (!quiet_) error(message);
}

void Console::report(const Diagnostic& diagnostic, bool is_error) {
  std::string message = fmt::format("{}: {}", human_position(diagnostic.where), diagnostic.message);
  if (diagnostic.count > 1 && diagnostic.where.line) {
    message += fmt::format(" (and {} more like it)", diagnostic.count - 1);
  }
  is_error ? error(message) : warn(message);
}

void Console::begin_progress(Count files, Bytes bytes) {
  const std::scoped_lock lock(mutex_);
  showing_progress_ = !quiet_ && takes_escapes(StandardStream::kError);
  next_draw_ = Clock::now() + std::chrono::seconds(1);
  files_ = files;
  bytes_ = bytes;
  files_done_ = bytes_done_ = 0;
}

void Console::advance(Count files, Bytes bytes) {
  if (!showing_progress_) return;
  const std::scoped_lock lock(mutex_);
  files_done_ += files;
  bytes_done_ += bytes;
  if (!showing_progress_ || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(100);
  line_drawn_ = true;
  // Some files are read twice, to put them in order.
  write_to_standard_error(fmt::format("\rgcconv: {} of {}, {} of {}\x1b[K", files_done_,
                                      count_text(files_, "file"),
                                      size_text(std::min(bytes_done_, bytes_)), size_text(bytes_)));
}

void Console::show_status(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (quiet_ || !takes_escapes(StandardStream::kError)) return;
  line_drawn_ = true;
  write_to_standard_error(fmt::format("\r{}\x1b[K", text));
}

void Console::clear_progress(bool for_good) {
  const std::scoped_lock lock(mutex_);
  if (for_good) showing_progress_ = false;
  wipe();
}

void Console::wipe() {
  if (std::exchange(line_drawn_, false)) write_to_standard_error("\r\x1b[K");
}

}  // namespace gcconv
