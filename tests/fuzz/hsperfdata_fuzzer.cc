// Reads arbitrary bytes as an hsperfdata file.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "hsperfdata");
  return 0;
}
