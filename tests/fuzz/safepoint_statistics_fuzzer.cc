// Reads arbitrary bytes as the output of -XX:+PrintSafepointStatistics.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "safepoint-statistics");
  return 0;
}
