// The words of JDK 6 to 8 logs, and the names that unified logs have for the same things.
#pragma once

#include <string_view>

#include "model/records/records.h"
#include "model/runtimes/hotspot/profile.h"
#include "parsers/text/cursor.h"

namespace gcconv::hotspot::jdk8 {

// No piece of GC text is longer. Searches stop there, so that a line's cost is linear in its
// length.
inline constexpr std::size_t kLongestPiece = 1024;

inline Cursor nearby(const Cursor& in) { return Cursor(in.rest().substr(0, kLongestPiece)); }

inline constexpr std::string_view kStopped =
    "Total time for which application threads were stopped: ";

// Whether text outside any record can have a piece in it.
inline bool may_hold_piece(std::string_view text) {
  return text.find('[') != std::string_view::npos || contains(text, kStopped);
}

// Takes the name that follows a "[", up to the figures or the other text that run into it.
std::string_view scan_name(Cursor& in);

// A part of a pause that is timed in brackets of its own.
struct KnownPhase {
  std::string_view text;
  Name name;
};

// The phase whose words the cursor is at, or null.
const KnownPhase* find_phase(const Cursor& in);

// The unified name for one of the lines under a G1 pause, or an empty one.
Name g1_phase_name(std::string_view text);

// Whether such a line is of the first level, for a log that has lost its indentation.
bool is_outer_g1_phase(std::string_view text);

// The unified name for what follows "concurrent-", or an empty one.
Name concurrent_phase_name(Collector collector, std::string_view text);

// Text that the JVM writes around records, and that holds nothing for the model.
struct Aside {
  std::string_view start;
  Collector collector;  // where only one writes it
};

// The aside that the cursor is at, or null.
const Aside* find_aside(const Cursor& in);

}  // namespace gcconv::hotspot::jdk8
