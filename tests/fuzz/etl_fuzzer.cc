#include <cstddef>
#include <cstdint>
#include <string_view>

#include "parsers/dotnet/etl_reader.h"
#include "tests/parsers/dotnet/promises.h"
#include "tests/support/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  gcconv::dotnet::sniff_etl(bytes.substr(0, 512));
  gcconv::test::check_promises(gcconv::dotnet::read_etl, bytes);
  gcconv::test::run_pipeline(data, size, gcconv::Format::kEtl);
  return 0;
}
