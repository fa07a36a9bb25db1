// Splitting an input into lines.
#pragma once

#include <fmt/format.h>

#include <array>
#include <span>
#include <string_view>

#include "model/records/diagnostics.h"
#include "parsers/io/buffered_input.h"
#include "parsers/text/newlines.h"

namespace gcconv {

inline constexpr std::size_t kMaxLineLength = 16 * kMiB;

struct Line {
  std::string_view text;   // without its line end
  Count number = 0;        // from 1
  bool terminated = true;  // false for a last line that has no newline
};

// Calls `on_line` with each line, and `on_block_end` before the lines so far become invalid.
template <typename OnLine, typename OnBlockEnd>
void for_each_line(BufferedInput& input, const OnLine& on_line, const OnBlockEnd& on_block_end) {
  Line line;
  const auto deliver = [&](const char* begin, const char* end) {
    while (end != begin && end[-1] == '\r') --end;
    line.text = {begin, static_cast<std::size_t>(end - begin)};
    ++line.number;
    on_line(line);
  };

  std::array<std::uint16_t, kNewlinePieceSize + 1> offsets;
  std::size_t searched = 0;  // bytes of the unfinished line that are known to have no newline
  do {
    // Rotation by copytruncate leaves a hole of NULs, which can be far longer than any line.
    input.consume(std::min(input.buffered().find_first_not_of('\0'), input.buffered().size()));
    const std::string_view block = input.buffered();
    const char* begin = block.data();
    const char* const end = begin + block.size();
    for (std::size_t from = searched; from < block.size(); from += kNewlinePieceSize) {
      const std::string_view piece = block.substr(from, kNewlinePieceSize);
      for (const std::uint16_t offset :
           std::span(offsets.data(), find_newlines(piece, offsets.data()))) {
        deliver(begin, piece.data() + offset);
        begin = piece.data() + offset + 1;
      }
    }
    on_block_end();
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
  on_block_end();
  input.consume(last.size());
}

}  // namespace gcconv
