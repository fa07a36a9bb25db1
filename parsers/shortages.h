// What runtimes write, mostly beside their GC logs, when they run out of something.
#pragma once

#include <string>
#include <string_view>

#include "model/records/records.h"
#include "model/records/run.h"

namespace gcconv {

struct Shortage {
  enum class Told : std::uint8_t {
    kAnywhere,  // in a line
    kAtStart,   // of a line or of a message of the GC log
    kInDying,   // anywhere, as the process dies. If it goes on collecting, the words were only
                // quoted
  };
  const RuntimeProfile* runtime;
  std::string_view phrase;
  std::string_view then;  // comes later in the line
  MarkerKind kind = MarkerKind::kOutOfMemory;
  Told told = Told::kAnywhere;
  Name reason;  // see Marker
};

// Null if `text` tells of none of that runtime.
const Shortage* shortage_in(std::string_view text, const RuntimeProfile* runtime);
// A regular expression that is found in any text that tells of one.
std::string pattern_of_shortages();

}  // namespace gcconv
