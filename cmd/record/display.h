// What the user sees of a recording: its progress or live rows, and at the end its summary.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "cmd/context.h"
#include "cmd/record/subject.h"
#include "emitters/text/interval_text.h"

namespace gcconv::recorder {

// "gcconv: 12 s recorded, 48.0 KiB; java-4121 is at 312 MiB", cut to the terminal's width.
std::string progress_text(const Recording& recording, Nanos elapsed, const Subject* largest,
                          std::string_view hint = "");

// The rows of --every. It follows the files as they are written, on a thread for each process.
class LiveRows {
 public:
  using Write = std::function<void(std::string_view text)>;

  LiveRows(Nanos length, TextStyle style, Write write);
  LiveRows(const LiveRows&) = delete;
  LiveRows& operator=(const LiveRows&) = delete;
  // Once the subjects are closed. It waits for their last rows.
  ~LiveRows();

  // Once it has begun, and has all the files that it will have.
  void follow(const Subject& subject);

 private:
  class Follower;

  Nanos length_;
  Write write_;
  std::mutex mutex_;
  Buffer rows_;
  IntervalTable table_;
  std::atomic<bool> is_ending_ = false;
  std::vector<std::thread> threads_;
};

// What went wrong, and what could not be recorded.
void tell_notes(Recording& recording, Console& console);
// The summary, and what to run next.
void write_closing(const Recording& recording, bool wants_allocations, const Context& context);

}  // namespace gcconv::recorder
