// Takes GC lines out of a command's output, and leaves every other byte as it was, in order.
//
// A runtime writes such a line in several pieces, and other threads write between them. So from a
// line's opening on, all is held back. What can be a piece of the line is put together, and the
// rest is set aside. If the line comes out whole, the rest is passed on. If not, all of it is.
//
// Where the system keeps each write apart, a piece is a whole write. On a terminal it does not, and
// text that starts like a piece, such as a number, can spoil the line. That then stays in the
// output, and is missing from the recording.
#pragma once

#include <re2/re2.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcconv::recorder {

// Sends a line, without its end, to the recorder.
using TakeLine = std::function<void(std::string_view line)>;

struct LineKind {
  // A pattern for its start, or for as much of that as a first write has.
  std::string opening;
  // How much of `more` goes on with `line`. It takes nothing past the newline that ends the line.
  std::function<std::size_t(std::string_view line, std::string_view more)> length_of_piece;
  // Of a line with its newline: what is to stand in its place, or nothing if it is no such line.
  std::function<std::optional<std::string>(std::string_view line, const TakeLine& take)> resolve;
  // Of what `opening` has matched, the rest is left to length_of_piece.
  std::size_t longest_opening = std::string::npos;
};

// For length_of_piece: all up to the next newline.
std::size_t rest_of_line(std::string_view line, std::string_view more);

class OutputFilter {
 public:
  OutputFilter(std::vector<LineKind> kinds, bool keeps_writes_apart, TakeLine take);

  void add(std::string_view written);
  // Whether it is waiting for the rest of a line, which may never come.
  bool is_holding() const { return held_.has_value(); }
  // Stops waiting.
  void release();

  // What is to be passed on.
  std::string take_output();

 private:
  struct Held {
    const LineKind* kind = nullptr;
    std::string line;
    std::size_t opening_size = 0;
    std::vector<std::string> since;  // all that came after the opening
    std::vector<std::string> aside;
    std::size_t size = 0;
  };

  std::string_view open_line(std::string_view text);
  std::string_view continue_line(std::string_view text, bool is_whole_write);
  void end_line();
  void give_up_line();
  void note_shortages(std::string_view passed);

  std::vector<LineKind> kinds_;
  std::vector<std::unique_ptr<RE2>> openings_;  // of each kind
  std::unique_ptr<RE2> any_opening_;
  bool keeps_writes_apart_;
  TakeLine take_;
  std::optional<Held> held_;
  std::string output_;
  std::string last_line_;  // of what was passed on, so far as it has come
};

}  // namespace gcconv::recorder
