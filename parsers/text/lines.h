// Splitting an input into lines.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>

#include "model/records/diagnostics.h"
#include "parsers/io/buffered_input.h"
#include "parsers/io/newlines.h"

namespace gcconv {

inline constexpr std::size_t kMaxLineLength = 16 * kMiB;

struct Line {
  std::string_view text;   // without its line end
  Count number = 0;        // from 1
  bool terminated = true;  // false for a last line that has no newline
};

// Some whole lines in a row, taken one at a time.
class LineBlock {
 public:
  // Moves to the next line. False if there is none.
  bool advance() {
    if (newline_ == end_of_newlines_) return false;
    const char* const end = piece_ + *newline_++;
    set_line(rest_, end);
    rest_ = end + 1;
    return true;
  }
  const Line& current() const { return line_; }
  // The text of the line before the current one, which must be of the same block.
  std::string_view previous() const {
    std::string_view text(start_, line_.text.data() - 1);
    text.remove_prefix(text.rfind('\n') + 1);
    return text.substr(0, text.find_last_not_of('\r') + 1);
  }
  // The text of the lines that are left.
  std::string_view rest() const {
    return newline_ == end_of_newlines_ ? std::string_view()
                                        : std::string_view(rest_, piece_ + end_of_newlines_[-1]);
  }

 private:
  template <typename OnBlock, typename OnLine, typename OnRelease>
  friend void split_lines(BufferedInput&, const OnBlock&, const OnLine&, const OnRelease&);

  void set_line(const char* begin, const char* end) {
    while (end != begin && end[-1] == '\r') --end;
    line_.text = {begin, static_cast<std::size_t>(end - begin)};
    ++line_.number;
  }

  Line line_;
  const char* start_ = nullptr;             // of the first line that is still in memory
  const char* rest_ = nullptr;              // the start of the next line
  const char* piece_ = nullptr;             // what the offsets of the newlines count from
  const std::uint16_t* newline_ = nullptr;  // the next one
  const std::uint16_t* end_of_newlines_ = nullptr;
};

// Hands the lines that end in a newline to `on_block`, which must take all of each block, and any
// after them to `on_line`. Calls `on_release` before the lines so far become invalid.
template <typename OnBlock, typename OnLine, typename OnRelease>
void split_lines(BufferedInput& input, const OnBlock& on_block, const OnLine& on_line,
                 const OnRelease& on_release) {
  LineBlock lines;
  Line& line = lines.line_;
  const auto deliver = [&](const char* begin, const char* end) {
    lines.set_line(begin, end);
    on_line(line);
  };

  std::array<std::uint16_t, kNewlinePieceSize + 1> offsets;
  std::size_t searched = 0;  // bytes of the unfinished line that are known to have no newline
  do {
    // Rotation by copytruncate leaves a hole of NULs, which can be far longer than any line.
    input.consume(std::min(input.buffered().find_first_not_of('\0'), input.buffered().size()));
    const std::string_view block = input.buffered();
    lines.start_ = lines.rest_ = block.data();
    const char* const end = block.data() + block.size();
    for (std::size_t from = searched; from < block.size(); from += kNewlinePieceSize) {
      const std::string_view piece = block.substr(from, kNewlinePieceSize);
      lines.piece_ = piece.data();
      std::span<const std::uint16_t> newlines = input.known_newlines(piece);
      if (newlines.data() == nullptr)
        newlines = {offsets.data(), find_newlines(piece, offsets.data())};
      lines.newline_ = newlines.data();
      lines.end_of_newlines_ = newlines.data() + newlines.size();
      on_block(lines);
    }
    const char* const begin = lines.rest_;
    on_release();
    input.consume(begin - block.data());
    searched = begin != end && *begin == '\0' ? 0 : end - begin;
    if (searched > kMaxLineLength) {
      throw InputError(
          fmt::format("line {} is longer than the limit of {} MiB; the rest was not read",
                      line.number + 1, kMaxLineLength / kMiB));
    }
  } while (input.fill());

  const std::string_view last = input.buffered();
  if (last.empty()) return;
  // With carriage returns alone for line ends, the whole file is left here.
  std::size_t from = 0;
  for (std::size_t end = 0; line.number == 0 || from > 0; from = end + 1) {
    end = last.find('\r', from);
    if (end == std::string_view::npos) break;
    deliver(last.data() + from, last.data() + end);
  }
  line.terminated = false;
  if (from < last.size()) deliver(last.data() + from, last.data() + last.size());
  on_release();
  input.consume(last.size());
}

template <typename OnLine>
void for_each_line(BufferedInput& input, const OnLine& on_line) {
  const auto on_block = [&](LineBlock& lines) {
    while (lines.advance()) on_line(lines.current());
  };
  split_lines(input, on_block, on_line, [] {});
}

// The start of a file, with newlines for its line ends if those are carriage returns alone.
inline std::string with_newlines(std::string_view start) {
  std::string text(start);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

// For text that is in memory already. A newline at its very end starts no further line.
template <typename OnLine>
void for_each_line_in(std::string_view text, const OnLine& on_line) {
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    while (line.ends_with('\r')) line.remove_suffix(1);
    on_line(line);
  }
}

}  // namespace gcconv
