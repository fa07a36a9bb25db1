// The streams of one source: one for lines that name no sender, and one for each pod, container or
// process that has written GC output.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "parsers/text/envelopes/envelope.h"
#include "parsers/text/stream/line_stream.h"

namespace gcconv {

// Whether `text` looks like a name. Anything else, such as a command line or a URL, may hold a
// secret, so its sender is only numbered.
bool is_fit_for_label(std::string_view text);

class Senders {
 public:
  Senders(Reading& reading, Format only) : reading_(reading), only_(only), plain_(reading, only) {}

  LineStream& plain() { return plain_; }
  // The stream for the sender of `found`. Call keep_if_active() once it has had the line.
  LineStream& stream_for(const Enveloped& found);
  void keep_if_active(LineStream& stream);

  bool any_active() const { return plain_.active() || !labelled_.empty(); }

  // In the order they began.
  void for_each(void (LineStream::*call)());
  void finish();

 private:
  Reading& reading_;
  Format only_;
  LineStream plain_;
  std::vector<std::unique_ptr<LineStream>> labelled_;
  std::unordered_map<std::string, LineStream*> by_key_;
  std::set<std::string> names_;        // the label and pid of each
  std::unique_ptr<LineStream> spare_;  // tries the lines of senders that have written none so far
  // Of the latest sender.
  std::string key_;
  std::string name_;
};

}  // namespace gcconv
