// The wanted events, as PerfView's dump spells them.
#pragma once

#include <optional>

#include "parsers/dotnet/events.h"
#include "parsers/dotnet/xml_tags.h"

namespace gcconv::dotnet {

// The body for an <Event> tag: Alive for an event of no further use, nothing for a damaged one.
// A PerHeapHistory is still empty, since its sizes are in the tags that follow.
std::optional<EventBody> decode_xml_event(const XmlTag& tag);

// Adds one <GenData> tag. False if it is damaged.
bool add_xml_generation(const XmlTag& tag, PerHeapHistory& history);

}  // namespace gcconv::dotnet
