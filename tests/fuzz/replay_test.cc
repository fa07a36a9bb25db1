// Runs each fuzz target on its seeds and on every input that once found a fault. The targets check
// themselves, by aborting; under the sanitizers this also finds what does not crash.
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <string>

#include "tests/support/recorded.h"

// The build renames each target's entry point, so that they can share this program.
extern "C" {
using Target = int(const std::uint8_t*, std::size_t);
Target fuzz_envelope, fuzz_etl, fuzz_etl_xml, fuzz_expression, fuzz_jdk8, fuzz_jfr, fuzz_jfr_json,
    fuzz_nettrace, fuzz_saved, fuzz_unified;
}

namespace gcconv::test {
namespace {

struct Case {
  const char* name;
  Target* target;
  const char* seed;
};

class FuzzReplay : public testing::TestWithParam<Case> {};

TEST_P(FuzzReplay, SurvivesKnownInputsAndPiecesOfThem) {
  std::vector<std::string> names{GetParam().seed};
  const std::string folder = std::string("fuzz/") + GetParam().name;
  std::error_code none_yet;
  for (const auto& entry : std::filesystem::directory_iterator(testdata_path(folder), none_yet)) {
    names.push_back(folder + "/" + entry.path().filename().string());
  }
  for (const std::string& name : names) {
    const std::string bytes = testdata(name);
    ASSERT_FALSE(bytes.empty()) << name;
    for (const std::size_t size :
         {bytes.size(), bytes.size() - 1, bytes.size() / 2, bytes.size() / 7}) {
      EXPECT_EQ(GetParam().target(reinterpret_cast<const std::uint8_t*>(bytes.data()), size), 0)
          << name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Targets, FuzzReplay,
    testing::Values(Case{"envelope", fuzz_envelope, "field/compose-ansi-two-services.log"},
                    Case{"etl", fuzz_etl, "dotnet/synthetic-pmc.etl"},
                    Case{"etl_xml", fuzz_etl_xml, "dotnet/net10-bench-no-overhead.etl.xml"},
                    Case{"expression", fuzz_expression, "fuzz/expression/date"},
                    Case{"jdk8", fuzz_jdk8, "jdk8/cms-failure.log"},
                    Case{"jfr", fuzz_jfr, "jfr/jdk21-g1-killed.jfr"},
                    Case{"jfr_json", fuzz_jfr_json, "jfr/jdk25-g1-trace.jfr.json"},
                    Case{"nettrace", fuzz_nettrace, "dotnet/net6-ws-background.nettrace"},
                    Case{"saved", fuzz_saved, "saved/schema1-records.jsonl"},
                    Case{"unified", fuzz_unified, "jfr/jdk25-zgc-details.log"}),
    [](const testing::TestParamInfo<Case>& test) { return test.param.name; });

}  // namespace
}  // namespace gcconv::test
