// Finding the ends of many lines at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gcconv {

// One search for each line would stall on every line's length. A piece this size stays in the
// processor's first cache until its lines are parsed.
inline constexpr std::size_t kNewlinePieceSize = 8192;

// Writes the offset of each newline in `piece`, which is at most kNewlinePieceSize long, and
// returns their number. `offsets` must have room for one more than that size.
std::size_t find_newlines(std::string_view piece, std::uint16_t* offsets);

}  // namespace gcconv
