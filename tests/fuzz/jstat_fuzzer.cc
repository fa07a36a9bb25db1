// Reads arbitrary bytes as jstat's output.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "jstat");
  return 0;
}
