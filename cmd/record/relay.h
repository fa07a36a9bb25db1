// Stands between a command and where its output goes, to take the GC lines out.
//
// It is a process of its own, which lives for as long as anything can write to it. So neither the
// recorder's death nor its end breaks the output of the command, or of what that leaves running. A
// terminal is stood in for by a terminal, and all else by a pipe.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cmd/record/output_filter.h"
#include "cmd/record/process.h"
#include "cmd/system/system.h"

namespace gcconv::recorder {

struct DatedLine {
  WallTime time;
  std::string text;
};

class Relay {
 public:
  // One stream, or both where they go to one place, as their order then matters.
  struct Channel {
    int target = 0;  // the recorder's own stream
    bool is_terminal = false;
    bool keeps_writes_apart = false;
    Descriptor commands_end;
    Descriptor relays_end;
    Descriptor to_recorder;
    Descriptor to_relay;
    std::string unread;  // the start of the relay's next line
  };

  // Standard output is left as it is unless `with_output`, or it is also standard error. Throws
  // RecordError.
  explicit Relay(bool with_output);

  // What the command is to get as that stream, or -1 for the recorder's own.
  int stand_in_for(StandardStream stream) const;
  std::optional<FileId> id_of(StandardStream stream) const;

  // Before any thread is started. Once the recorder is gone, `tidy_up` is called now and then.
  void start(const std::vector<LineKind>& kinds, const std::function<void()>& tidy_up);
  Pid pid() const { return pid_; }
  // Once the command has them.
  void close_stand_ins();
  // Gives the terminals that stand in the size of the real ones. A signal handler may call it.
  void copy_terminal_sizes() const;

  void add_descriptors(std::vector<int>& descriptors) const;
  std::vector<DatedLine> take_lines();
  // It is shown below the command's output, while that rests.
  void show_progress(const std::string& text) const;
  // Waits until all that was written so far has been passed on, and returns the last lines.
  std::vector<DatedLine> finish();

 private:
  const Channel* channel_of(StandardStream stream) const;

  std::vector<Channel> channels_;
  bool is_merged_ = false;
  Pid pid_ = 0;
};

// The relay's work on one channel, until nothing can write to that any more.
//
// The recorder sends it lines with the text of the progress, and shuts its side when it wants the
// rest. It gets a line for each GC line: the nanoseconds since 1970, a blank, and the text.
void pump(Relay::Channel& channel, const std::vector<LineKind>& kinds,
          const std::function<void()>& tidy_up);

}  // namespace gcconv::recorder
