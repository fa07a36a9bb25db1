// The Trace Event format, which Perfetto and Chrome's DevTools open.
#pragma once

#include <memory>
#include <optional>

#include "emitters/buffer.h"
#include "model/records/sink.h"

namespace gcconv {

// One process for each run. Runs must be opened by one thread, since they are numbered in order.
class ChromeTrace {
 public:
  explicit ChromeTrace(Buffer& out);

  std::unique_ptr<RunSink> open_run(const Run& run);
  void finish();

 private:
  class Process;

  Buffer& out_;
  Count processes_ = 0;
  bool has_events_ = false;
  // The runs of one source share a time axis, which starts with the first of them.
  Name source_;
  std::optional<WallTime> source_start_;
};

}  // namespace gcconv
