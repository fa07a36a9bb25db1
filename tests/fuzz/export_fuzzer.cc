// Reads arbitrary bytes as text, starting from seeds that are the JSON and CSV of log stores.
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::fuzz_pipeline(data, size, "hotspot-unified");
  return 0;
}
