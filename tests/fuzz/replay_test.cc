// Does what each fuzz target does, on a seed and on every input that once found a fault. Under the
// sanitizers this also finds faults that break no check.
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/fuzz/expression.h"
#include "tests/support/pipeline.h"
#include "tests/support/recorded.h"
#include "tests/support/request_pipeline.h"

namespace gcconv::test {
namespace {

// The names, under testdata/, of the inputs that are kept for a target.
std::vector<std::string> kept_inputs(const std::string& target) {
  std::vector<std::string> names;
  const std::string folder = "fuzz/" + target;
  std::error_code none_yet;
  for (const auto& entry : std::filesystem::directory_iterator(testdata_path(folder), none_yet)) {
    names.push_back(folder + "/" + entry.path().filename().string());
  }
  return names;
}

struct Target {
  const char* name;
  const char* format;
  const char* seed;
  std::int64_t PipelineResult::* found = &PipelineResult::pauses;
};

class FuzzReplay : public testing::TestWithParam<Target> {};

// A target that refused everything would pass every other check.
TEST_P(FuzzReplay, FindsRecordsInItsSeedAndFewerInAPiece) {
  const std::string seed = testdata(GetParam().seed);
  const Count found = run_pipeline(seed, GetParam().format).*GetParam().found;
  EXPECT_GT(found, 0);
  EXPECT_LT(run_pipeline(seed.substr(0, seed.size() / 20), GetParam().format).*GetParam().found,
            found);
}

TEST_P(FuzzReplay, KeepsTheContractOnKnownInputsAndPiecesOfThem) {
  std::vector<std::string> names = kept_inputs(GetParam().name);
  names.emplace_back(GetParam().seed);
  for (const std::string& name : names) {
    const std::string bytes = testdata(name);
    ASSERT_FALSE(bytes.empty()) << name;
    for (const std::size_t size :
         {bytes.size(), bytes.size() - 1, bytes.size() / 2, bytes.size() / 7}) {
      EXPECT_EQ(run_pipeline(bytes.substr(0, size), GetParam().format).breach, "")
          << name << ", " << size << " bytes";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Targets, FuzzReplay,
    testing::Values(Target{"art", "art-logcat", "runtimes/written-art.log"},
                    Target{"go", "go-gctrace", "runtimes/go-forced.log"},
                    Target{"graal", "graal-printgc", "runtimes/written-graal.log"},
                    Target{"openj9", "openj9-xml", "runtimes/written-openj9.log"},
                    Target{"v8", "v8-trace-gc", "runtimes/node-forced.log"},
                    Target{"envelope", "", "field/compose-ansi-two-services.log"},
                    Target{"etl", "etl", "dotnet/synthetic-pmc.etl"},
                    Target{"etl_xml", "etl-xml", "dotnet/net10-bench-no-overhead.etl.xml"},
                    Target{"export", "hotspot-unified", "exports/events.json"},
                    Target{"hs_err", "hs-err", "fragments/hs-err-jdk8-parallel.log",
                           &PipelineResult::other_records},
                    Target{"hsperfdata", "hsperfdata", "fragments/hsperfdata-jdk17-g1",
                           &PipelineResult::other_records},
                    Target{"jdk8", "hotspot-jdk8", "jdk8/cms-failure.log"},
                    Target{"jfr", "jfr", "jfr/jdk21-g1-killed.jfr"},
                    Target{"jfr_json", "jfr-json", "jfr/jdk25-g1-trace.jfr.json"},
                    Target{"jstat", "jstat", "fragments/jstat-jdk17-g1.txt",
                           &PipelineResult::other_records},
                    Target{"nettrace", "nettrace", "dotnet/net6-ws-background.nettrace"},
                    Target{"safepoint_statistics", "safepoint-statistics",
                           "fragments/safepoints-jdk8.log", &PipelineResult::other_records},
                    Target{"saved", "gcconv", "saved/schema1-records.jsonl"},
                    Target{"unified", "hotspot-unified", "jfr/jdk25-zgc-details.log"}),
    [](const testing::TestParamInfo<Target>& test) { return test.param.name; });

TEST(RequestsReplay, JoinsItsSeedsAndSurvivesPiecesOfKnownInputs) {
  for (const char* seed : {"csv", "json", "words"}) {
    EXPECT_GE(join_request_bytes(testdata(std::string("fuzz/requests/") + seed)), 10) << seed;
  }
  for (const std::string& name : kept_inputs("requests")) {
    const std::string text = testdata(name);
    for (const std::size_t size : {text.size(), text.size() / 2, text.size() / 7})
      EXPECT_NO_THROW(join_request_bytes(text.substr(0, size))) << name << ", " << size;
  }
}

TEST(ExpressionReplay, AcceptsItsSeedsAndRefusesNonsense) {
  for (const char* seed : {"change", "date", "offset", "size", "text", "time-of-day"}) {
    EXPECT_GT(count_accepting_parsers(testdata(std::string("fuzz/expression/") + seed)), 0) << seed;
  }
  EXPECT_EQ(count_accepting_parsers("nonsense"), 0);
}

TEST(ExpressionReplay, ThrowsOnlyRuntimeErrorsOnPiecesOfKnownInputs) {
  for (const std::string& name : kept_inputs("expression")) {
    const std::string text = testdata(name);
    for (std::size_t size = 0; size <= text.size(); ++size) {
      EXPECT_NO_THROW(count_accepting_parsers(text.substr(0, size))) << name << ", " << size;
    }
  }
}

}  // namespace
}  // namespace gcconv::test
