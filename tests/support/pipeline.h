// Sends bytes through detection, a reader, and every metric, rule and emitter at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "model/records/kinds.h"

namespace gcconv::test {

// For fuzzers: the output is thrown away, and only a crash or a sanitizer tells of a fault.
void run_pipeline(const std::uint8_t* data, std::size_t size, std::optional<Format> format);

}  // namespace gcconv::test
