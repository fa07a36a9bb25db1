#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "parsers/jfr/binary_reader.h"
#include "tests/parsers/jfr/contract.h"
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gcconv;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  jfr::sniff_binary(bytes.substr(0, 512));
  // What is skipped depends on what is wanted, so the size picks between the two usual sets.
  const bool all = size % 4 != 0;
  const Wants wants{.phases = all, .spaces = all, .all_samples = all};
  if (const std::string breach = jfr::contract::breach(jfr::read_binary, bytes, wants);
      !breach.empty()) {
    std::fprintf(stderr, "%s\n", breach.c_str());
    std::abort();
  }
  gcconv::test::run_pipeline(data, size, gcconv::Format::kJfr);
  return 0;
}
