#include "parsers/text/line_shape.h"

#include <optional>

#include "parsers/text/cursor.h"

namespace gcconv {
namespace {

constexpr std::string_view kHarmlessWords =
    " B G K KB M MB P T Z AM PM UTC ms ns s secs seconds us"
    " Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
    " debug error info trace warning cpu gc heap phases safepoint start"
    " Allocation AllocSpace Cleanup CMS Collection Compact Concurrent Cycle Evacuation Failure "
    "Full GC Incremental LOS Major"
    " Mark Minor Mixed Normal Pause Real Remark Safepoint Scavenge Start Sys Times Total User Young"
    " clock durationms end exclusive free freed goal id objects pause paused real sys timestamp "
    "total user young ";

std::optional<std::string> shape_of_part(std::string_view part) {
  std::string shape;
  for (Cursor in(part); !in.done();) {
    if (in.skip("G1")) {
      shape += "G1";
    } else if (!in.take_while(is_digit).empty()) {
      shape += '9';
    } else if (const std::string_view word = in.take_while(is_letter); !word.empty()) {
      if (!contains(kHarmlessWords, " " + std::string(word) + " ")) return std::nullopt;
      shape += word;
    } else if (contains(R"("#%()+,-./:;<=>@[])", in.rest().substr(0, 1))) {
      shape += in.peek();
      in.advance();
    } else {
      return std::nullopt;
    }
  }
  return shape;
}

}  // namespace

std::string shape_of(std::string_view line) {
  constexpr std::size_t kLongestLooked = 400;
  constexpr std::size_t kLongestShown = 100;
  std::string shape;
  Cursor in(trim_end(line.substr(0, kLongestLooked)));
  const auto add = [&](std::string_view part) {
    if (part != "..." || !shape.ends_with(part))
      shape.append(shape.empty() ? "" : " ").append(part);
  };
  while (in.blanks() && !in.done()) {
    const std::optional<std::string> part =
        shape_of_part(in.take_while([](char c) { return c != ' '; }));
    const bool fits = shape.size() + part.value_or("").size() <= kLongestShown;
    add(part && fits ? *part : "...");
    if (!fits) break;
  }
  return shape;
}

}  // namespace gcconv
