// Output about memory that gcconv does not read, and what to record in its place.
#pragma once

#include <string_view>

namespace gcconv {

// What a file that has this line is, if the line tells. Otherwise empty. The "line" may be binary.
std::string_view explain_unread_format(std::string_view line);

// The same for the lines of Mono's collector, which can stand among those of Android's.
std::string_view explain_mono_line(std::string_view line);

}  // namespace gcconv
