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

// Starts a line in which the relay tells why output was lost.
inline constexpr std::string_view kFailedWriteLine =
    "some of the command's output could not be written: ";

class Relay {
 public:
  // What the relay does now and then once the recorder is gone, and stays on for while it is
  // needed.
  struct Chore {
    static constexpr Nanos kInterval = std::chrono::seconds(5);

    std::function<void()> run;
    std::function<bool()> is_needed;
  };

  // One stream, or both where they go to one place, as their order then matters.
  struct Channel {
    int target = 0;  // the recorder's own stream
    bool is_terminal = false;
    bool keeps_writes_apart = false;
    Descriptor commands_end;
    FileId id;  // of that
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

  // Before any thread is started.
  void start(const std::vector<LineKind>& kinds, const Chore& chore);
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
};

// The relay's work on one channel, until nothing can write to that any more.
//
// The recorder sends it lines with the text of the progress, and shuts its side when it wants the
// rest. It gets a line for each GC line: the nanoseconds since 1970, a blank, and the text.
void pump(Relay::Channel& channel, const std::vector<LineKind>& kinds, const Relay::Chore& chore);

}  // namespace gcconv::recorder
