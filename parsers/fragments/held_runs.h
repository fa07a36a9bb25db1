// The runs of a fragment, held back until it is known that no GC log shares their stream.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "parsers/reading.h"
#include "parsers/text/line_parser.h"
#include "parsers/text/runs/text_run.h"

namespace gcconv::fragments {

// A console log can have a fragment's lines before its first GC line. Both tell of the same
// collections, so the fragment must not become a run of its own. All that it would do to the
// reading is therefore put off: it is done at the end of the stream, or never if a log has turned
// up.
class HeldRuns {
 public:
  HeldRuns(Reading& reading, const Origin& origin, Format format)
      : reading_(reading), origin_(origin), format_(format) {}

  // Ends the current run, if there is one, and starts another that covers no kind of record.
  void start_run();
  void end_run();
  bool has_run() const { return current_ != nullptr; }
  // Whether a run was started since the last finish().
  bool active() const { return active_; }

  // These are of the current run.
  Run& run() { return current_->info; }
  RunClock& clock() { return current_->clock; }
  template <typename Record>
  void add(const Record& record) {
    put_off([open = current_.get(), record] { send(*open->sink, record); });
  }

  // For a record that `make` works out from the run, as far as that is known when it is passed on.
  void add_later(const auto& make) {
    put_off([open = current_.get(), make] { send(*open->sink, make(open->info)); });
  }
  // As in RecordMemory, with a warning.
  bool is_repeat(const Sighting& record, Step step, const Position& where);

  void report(Problem problem, std::string message, const Position& where);
  Position position_of(const Line& line) const { return {reading_.file(), line.number}; }

  // Stops waiting for a log, and passes on what is held. If there is a log, it does nothing.
  void release();
  void finish();

 private:
  // A log would have shown by then. Each step that is held takes up to 500 bytes.
  static constexpr std::size_t kMostHeld = 100'000;

  void put_off(std::function<void()> step);

  Reading& reading_;
  const Origin& origin_;
  Format format_;
  std::shared_ptr<TextRun> current_;  // once it has ended, the step that finishes it owns it
  std::vector<std::function<void()>> held_;
  RecordMemory memory_;
  bool released_ = false;
  bool active_ = false;
};

// What the parsers of all fragments have in common.
class FragmentParser : public LineParser {
 public:
  FragmentParser(Reading& reading, const Origin& origin, Format format)
      : LineParser(reading, origin), runs_(reading, origin, format) {}

  bool active() const override { return runs_.active(); }
  bool reads_fragments() const final { return true; }

 protected:
  HeldRuns& runs() { return runs_; }

 private:
  HeldRuns runs_;
};

}  // namespace gcconv::fragments
