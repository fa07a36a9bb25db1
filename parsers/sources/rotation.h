// Putting the files of a rotated set in order. Their numbers and dates on disk do not tell it.
//
// Files with dates go by their first. Without dates, each is linked to the one whose uptime goes on
// most closely from its end. Files of several JVMs have the same uptimes, so that can join the
// wrong two if one happens to start where another ends, and the order of the JVMs themselves is
// unknown.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "model/records/records.h"
#include "parsers/io/buffered_input.h"
#include "parsers/text/text_settings.h"

namespace gcconv {

// Where a file's records lie in the lives of the JVMs that wrote it.
struct Extent {
  struct Point {
    std::optional<WallTime> wall;
    std::optional<Nanos> uptime;
    std::optional<GcId> id;
    Collector collector;
    std::optional<Count> pid;
  };
  Point first;
  Point last;
  bool live = false;  // by its name, nothing comes after it
};

// Reads `input` through. Empty when it holds no GC log.
std::optional<Extent> measure_extent(BufferedInput& input, const TextSettings& settings = {});

// Whether the first points alone, which a look at each file's start gives, settle the order.
bool ordered_by_start(const std::vector<Extent>& extents);

// The indexes of `extents`, oldest first.
std::vector<std::size_t> oldest_first(const std::vector<Extent>& extents);

// Whether the two points cannot lie in the life of one process: they differ in collector, in pid,
// or in the time at which the process started. GC ids that follow on each other outweigh the last,
// as the machine's clock may have been set.
bool are_of_different_processes(const Extent::Point& earlier, const Extent::Point& later);

// Whether `later` can come after `earlier`, judged by their first points.
bool starts_after(const Extent& later, const Extent& earlier);

}  // namespace gcconv
