// What must hold of every runtime's profile.
#include "model/registry/registry.h"

#include <gmock/gmock.h>

#include <set>

#include "model/registry/catalog.h"
#include "model/rules/diagnose.h"

namespace gcconv::test {
namespace {

TEST(Registry, FindsEachTermByItsNameAlone) {
  for (const RuntimeProfile* runtime : all_runtimes()) {
    EXPECT_EQ(&find_runtime(runtime->name), runtime);
    for (const Format format : runtime->formats) EXPECT_EQ(find_format(format->name), format);
    for (const Collector known : runtime->collectors) EXPECT_EQ(find_collector(known->name), known);
    for (const SampleKind kind : runtime->samples) EXPECT_EQ(find_sample_kind(kind->name), kind);
  }
  EXPECT_EQ(&find_runtime("cobol"), &kUnknownRuntime);
  EXPECT_FALSE(find_collector("C4").known());
}

TEST(Registry, GivesEachSpaceOfARuntimeARoleOfItsOwn) {
  for (const RuntimeProfile* runtime : all_runtimes()) {
    std::set<SpaceRole> roles;
    for (const Space space : runtime->spaces)
      EXPECT_TRUE(roles.insert(space->role).second) << space->name;
  }
}

TEST(Registry, NamesEachMetricOnce) {
  const std::vector<std::string_view> names = all_metrics().names();
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size());
}

TEST(Registry, FindsNoFaultInARunWithoutRecords) {
  std::vector<const RuntimeProfile*> runtimes(all_runtimes().begin(), all_runtimes().end());
  runtimes.push_back(&kUnknownRuntime);
  for (const RuntimeProfile* runtime : runtimes) {
    const gcconv::Run run{.runtime = runtime};
    Analyses analyses;
    add_rule_analyses(analyses, run);
    analyses.finish(run);
    EXPECT_THAT(diagnose(analyses).findings, testing::IsEmpty()) << runtime->name;
    EXPECT_FALSE(is_known(MetricRow(all_metrics(), analyses)["pause_max_ms"])) << runtime->name;
  }
}

}  // namespace
}  // namespace gcconv::test
