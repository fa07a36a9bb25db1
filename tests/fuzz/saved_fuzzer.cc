// Reads arbitrary bytes as saved records or a saved summary.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "gcconv");
  return 0;
}
