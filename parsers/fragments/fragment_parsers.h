// The parsers of fragments: what a JVM's tools and reports tell of GC when there is no log.
#pragma once

#include <memory>

#include "parsers/reading.h"
#include "parsers/text/line_parser.h"

namespace gcconv::fragments {

// The output of jstat -gc, -gcutil and the like.
std::unique_ptr<LineParser> make_jstat_parser(Reading& reading, const Origin& origin);
// The GC Heap History of an hs_err file.
std::unique_ptr<LineParser> make_heap_history_parser(Reading& reading, const Origin& origin);
// The output of -XX:+PrintSafepointStatistics, in JDK 7 to 11.
std::unique_ptr<LineParser> make_safepoint_statistics_parser(Reading& reading,
                                                             const Origin& origin);

}  // namespace gcconv::fragments
