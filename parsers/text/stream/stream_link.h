// How a parser tells the stream that feeds it of repeats, and of a line with more records.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "parsers/text/runs/record_memory.h"

namespace gcconv {

enum class Suspicion : std::uint8_t {
  kNone,
  // The parser has not read the line, and gets it again unless it is a repeat.
  kStepsBack,  // its time or id is earlier than the last
  kHeader,     // it is one that a process, or the stream, starts with
  // The parser has dropped the line's record.
  kRepeat,  // which came before
  kCopy,    // which has just come from another output
};

class StreamLink {
 public:
  // For parsers.

  // Ask once for each record, before anything is done with it. The lines after a repeat are kept
  // from the parser for as long as they are repeats too.
  [[gnu::always_inline]] bool is_repeat(const Sighting& record, Progress& progress) {
    if (is_repeat(record, progress.step_to(record))) return true;
    progress.move_to(record);
    return false;
  }
  [[gnu::always_inline]] bool is_repeat(const Sighting& record, Step step) {
    ++sightings;
    latest = {record.fingerprint, record.can_be_equal, record.is_telling()};
    if (is_trusting) {
      memory.add(record);
    } else if (memory.is_repeat(record, step)) {
      suspect(step == Step::kStill && record.can_be_equal ? Suspicion::kCopy : Suspicion::kRepeat);
      return true;
    }
    return false;
  }
  // For a line that comes before its record, and may start a repeat or else another process. If
  // this returns true, the parser must leave the line alone.
  bool holds_back(Suspicion why) {
    if (is_trusting || memory.empty()) return false;
    suspect(why);
    return true;
  }
  void suspect(Suspicion why) {
    suspicion_ = why;
    has_news_ = true;
  }
  // The line goes on after its record, with `rest`.
  void leave(std::string_view rest) {
    rest_ = rest;
    has_news_ = true;
  }

  // For the stream.

  // A log that was saved twice into one file starts again with this line, whatever the line says.
  bool is_first_line(std::string_view text) const {
    return end_of(text) == end_of_first_line_ && !text.empty() && text == first_line_;
  }
  void set_first_line(std::string_view text) {
    first_line_ = text;
    end_of_first_line_ = end_of(text);
  }
  bool has_news() const { return has_news_; }
  std::pair<Suspicion, std::string_view> take_news() {
    has_news_ = false;
    return {std::exchange(suspicion_, Suspicion::kNone), std::exchange(rest_, {})};
  }

  RecordMemory memory;
  bool is_trusting = false;  // the lines are known to be new
  Count sightings = 0;
  struct {
    Fingerprint fingerprint = 0;
    bool can_be_equal = false;
    bool is_telling = false;
  } latest;  // sighting

 private:
  // Many lines have the first one's length, so a test of that would often be mispredicted.
  static std::uint64_t end_of(std::string_view text) {
    std::uint64_t end = 0;
    if (text.size() >= sizeof end) std::memcpy(&end, &text[text.size() - sizeof end], sizeof end);
    return end + text.size();
  }

  std::string first_line_;  // of GC output
  std::uint64_t end_of_first_line_ = 0;
  bool has_news_ = false;
  Suspicion suspicion_ = Suspicion::kNone;
  std::string_view rest_;
};

}  // namespace gcconv
