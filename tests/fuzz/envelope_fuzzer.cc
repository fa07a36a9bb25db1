// Reads arbitrary bytes as whatever detection takes them for: compressed, archived, or lines in
// envelopes.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "");
  return 0;
}
