// The messages of ART's collector.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "model/records/units.h"

namespace gcconv::art {

// "Background concurrent copying GC freed 73274(3MB) AllocSpace objects, 40(2MB) LOS objects,
//  37% free, 10MB/16MB, paused 267us,219us total 110.876ms"
struct Collection {
  std::string_view cause;
  std::string_view collector;
  Bytes freed = 0;
  Bytes large_freed = 0;
  Count free_pct = 0;
  Bytes used = 0;
  Bytes size = 0;
  std::array<Nanos, 8> pauses{};
  std::size_t pause_count = 0;
  Nanos duration{};
  std::string_view rest;  // of its line
};

inline constexpr std::string_view kFreedWords = "GC freed ";

// `words` is where kFreedWords stands in `line`. Empty if the message is damaged.
std::optional<Collection> scan_collection(std::string_view line, std::size_t words);

// "WaitForGcToComplete blocked Alloc on Background for 91.900ms", or in Android 5 to 7
// "WaitForGcToComplete blocked for 63.596ms for cause Alloc". Other waiters did not allocate.
std::optional<Nanos> scan_allocation_wait(std::string_view line);

// The heap's limit, where a line gives it.
std::optional<Bytes> scan_growth_limit(std::string_view line);
// The size of the allocation that an OutOfMemoryError is about.
std::optional<Bytes> scan_failed_allocation(std::string_view line);

}  // namespace gcconv::art
