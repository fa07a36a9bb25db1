// Names the code that asked for a collection.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/records/profile.h"

namespace gcconv {

// "shop.Cache.clear", or "java.nio.Bits.reserveMemory under shop.Feed.read" for one of the
// platform's own methods. `frames` begin with the innermost, and `calls` are the ways to ask.
std::string gc_caller_in(std::span<const std::string_view> frames,
                         std::span<const std::string_view> calls, const RuntimeProfile& runtime);

}  // namespace gcconv
