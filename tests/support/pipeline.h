// Sends bytes through detection, a reader, and every metric, rule and emitter at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gcconv::test {

struct PipelineResult {
  std::string breach;              // of the sink contract, or the empty text
  std::int64_t pauses = 0;         // that the reader gave
  std::int64_t other_records = 0;  // its cycles, safepoints and totals
};

// The output is thrown away. The format is named as for --input-format, and detected if the name
// is empty.
PipelineResult run_pipeline(std::string_view bytes, std::string_view format_name);

// For libFuzzer, which keeps an input when the program aborts: aborts at a breach.
void fuzz_pipeline(const std::uint8_t* data, std::size_t size, std::string_view format_name);

}  // namespace gcconv::test
