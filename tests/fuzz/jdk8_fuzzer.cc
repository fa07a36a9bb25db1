// Reads arbitrary bytes as logs of JDK 6 to 8.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "hotspot-jdk8");
  return 0;
}
