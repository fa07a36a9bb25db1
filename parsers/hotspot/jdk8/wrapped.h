// Lines that a ticket or an e-mail has broken inside a piece of a record. The JVM itself breaks a
// record only between pieces.
#pragma once

#include <string>
#include <string_view>

namespace gcconv::hotspot::jdk8 {

// Whether `line` ends inside a piece. `in_record` tells whether it starts inside a record.
bool breaks_off(std::string_view line, bool in_record);

// Adds `next` to `broken`, unless it starts something else.
bool join_if_continued(std::string& broken, std::string_view next);

}  // namespace gcconv::hotspot::jdk8
