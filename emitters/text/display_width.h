// How many columns text takes in a terminal, and where to break it. The text is escaped already.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gcconv {

// A Chinese character takes two, and a combining mark none.
std::size_t display_width(std::string_view text);

// What becomes of a word that is longer than a line.
enum class LongWords : std::uint8_t { kOverflow, kBreak };

// `text` broken at blanks into lines of at most `width` columns. There is at least one.
std::vector<std::string_view> broken_into_lines(std::string_view text, std::size_t width,
                                                LongWords long_words);

}  // namespace gcconv
