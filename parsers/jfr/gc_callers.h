// Who called System.gc(), by the stacks in a chunk.
#pragma once

#include <functional>
#include <string_view>

#include "parsers/jfr/chunk.h"

namespace gcconv::jfr {

// Hands `take` the caller of each call that has a stack, with its time in the chunk.
void read_gc_callers(Chunk& chunk, const std::function<void(std::string_view, Nanos)>& take);

}  // namespace gcconv::jfr
