// Reads arbitrary bytes as a time, a duration and a condition of --fail-if.
#include <cstdint>

#include "tests/fuzz/expression.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gcconv::test::count_accepting_parsers({reinterpret_cast<const char*>(data), size});
  return 0;
}
