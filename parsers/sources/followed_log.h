// A log that is read while it is written, across its rotations.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "model/records/diagnostics.h"
#include "parsers/sources/rotated_files.h"
#include "parsers/sources/source.h"

namespace gcconv {

// It looks at the disk now and then, and anything can have happened since the last look:
//
// - The file was renamed. Its writer may not know, so it is read until a later file has data.
// - There were several rotations. The files in between are those of the rotated set that were
//   written since, and whose first bytes are new. Names tell nothing, as they shift, and nor do the
//   system's ids, as those are used again and a compressed copy has another.
// - The file was truncated, and may have grown again. Then the bytes that were read last are no
//   longer in their place. The rest is taken from the copy that logrotate made first.
//
// Where lines may have been missed all the same, it reports Problem::kMissedLines.
class FollowedLog {
 public:
  // Throws InputError.
  FollowedLog(Name path, Waiter& waiter, Diagnostics& diagnostics);

  // The file that is being read. It can be opened once, and ends when the writer has left it or
  // the waiter has had enough.
  InputFile file();
  // After that end, goes on to the next file. False if there is none.
  bool move_on();

 private:
  using Clock = std::chrono::steady_clock;
  class CurrentBytes;

  // How far the reading of one file has come.
  struct Progress {
    RotatedFile file;
    std::uint64_t offset = 0;
    std::string first_bytes;
    std::string last_bytes;  // before `offset`
    bool was_rewritten = false;
    std::unique_ptr<Decoded> copy;  // of what it held before that, from `offset` on
  };
  // A renamed file that was read to its end.
  struct LeftFile {
    std::shared_ptr<const OpenFile> handle;
    std::uint64_t size = 0;
    Clock::time_point watched_until;
  };

  std::size_t read_or_wait(std::span<char> into);
  std::size_t read_now(std::span<char> into);
  std::unique_ptr<Decoded> find_copy() const;
  std::optional<RotatedFile> find_next();
  void check_left_file();
  void remember(std::string start);
  bool is_known(std::string_view start) const;
  void report_missed(std::string_view why);

  Waiter& waiter_;
  Diagnostics& diagnostics_;
  std::string live_path_;  // where the writer is expected
  Progress current_;
  std::optional<RotatedFile> next_;
  std::string why_lines_missed_;  // between the current file and the next, if any may be
  std::optional<LeftFile> left_;
  std::deque<std::string> known_starts_;  // of files that were read, or were there before
};

}  // namespace gcconv
