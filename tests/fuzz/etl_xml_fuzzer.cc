// Reads arbitrary bytes as PerfView's XML dump.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "etl-xml");
  return 0;
}
