// Tries text on the line parsers, to learn what it is before it is really read.
#pragma once

#include <memory>
#include <string_view>

#include "parsers/text/stream/line_stream.h"

namespace gcconv {

class Probe final : private Destination {
 public:
  explicit Probe(Format only) : stream_(reading_, only) { stream_.pass_over_fragments(); }

  LineStream& stream() { return stream_; }
  Count runs() const { return reading_.runs(); }

  // One line, or several with newlines between them.
  void read_text(std::string_view text) {
    for_each_line_in(text, [&](std::string_view line_text) {
      const Line line{line_text, ++lines_};
      if (!stream_.read(line)) stream_.read_glued(line);
      stream_.release_lines();
    });
  }

  // Whether any line of `text` is GC output. It is forgotten afterwards.
  bool recognises(std::string_view text) {
    read_text(text);
    if (!stream_.active()) return false;
    stream_.finish();
    stream_.pass_over_fragments();
    return true;
  }

  // Ends the reading. The result is 1 for one sound run, and more for each further run or fault.
  Count count_runs_and_faults() {
    stream_.finish();
    Count count = runs();
    for (const Diagnostic& fault : diagnostics_.take())
      count += fault.problem == Problem::kNotice ? 0 : fault.count;
    return count;
  }

 private:
  Wants wants() const override { return kWantsNoDetail; }
  std::unique_ptr<RunSink> open_run(const Run& /*run*/) override {
    return std::make_unique<RunSink>();
  }

  Diagnostics diagnostics_;
  Reading reading_{Name(), *this, diagnostics_};
  LineStream stream_;
  Count lines_ = 0;
};

}  // namespace gcconv
