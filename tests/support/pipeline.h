// Sends bytes through detection, a reader, and every metric, rule and emitter at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/records/kinds.h"

namespace gcconv::test {

struct PipelineResult {
  std::string breach;       // of the sink contract, or the empty text
  std::int64_t pauses = 0;  // that the reader gave
};

// The output is thrown away. Without a `format`, it is detected.
PipelineResult run_pipeline(std::string_view bytes, std::optional<Format> format);

// For libFuzzer, which keeps an input when the program aborts: aborts at a breach.
void fuzz_pipeline(const std::uint8_t* data, std::size_t size, std::optional<Format> format);

}  // namespace gcconv::test
