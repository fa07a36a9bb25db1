// Reads arbitrary bytes as the output of `jfr print --json`.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "jfr-json");
  return 0;
}
