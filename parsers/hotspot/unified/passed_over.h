// The lines of a unified log that are known, and hold nothing that the model keeps.
#pragma once

#include "parsers/hotspot/unified/message.h"

namespace gcconv::hotspot {

// The records of the model are under these tags. Under any other, a line is detail.
bool has_record_tags(std::string_view tags);

// For a message that no reader took. False means that it counts as unrecognised.
bool is_passed_over(const Message& message);

}  // namespace gcconv::hotspot
