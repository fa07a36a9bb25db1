// Reads arbitrary bytes as an hs_err file.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "hs-err");
  return 0;
}
