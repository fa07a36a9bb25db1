// The order in which runs need attention.
#include "model/rules/need.h"

#include <gmock/gmock.h>

namespace gcconv::test {
namespace {

Diagnosis diagnosed(std::vector<Finding> findings, double time_lost_pct) {
  return {.findings = std::move(findings), .cleared = {{}}, .time_lost_pct = time_lost_pct};
}

TEST(Need, IsDeathThenLeaksThenSeverityThenTimeLost) {
  using enum Severity;
  const Finding slow{.severity = kCritical, .rule = RuleId::kGcOverhead};
  const Finding leak{.severity = kWarning, .will_run_out = true, .rule = RuleId::kMemoryLeak};
  const Finding slight_leak{.severity = kNote, .will_run_out = true, .rule = RuleId::kMemoryLeak};
  const std::vector<Diagnosis> in_order{
      diagnosed({{.severity = kCritical, .rule = RuleId::kOutOfMemory}}, 1),
      diagnosed({{.severity = kCritical, .rule = RuleId::kKilled}}, 0),
      diagnosed({slow, leak}, 40),
      diagnosed({leak}, 1),
      diagnosed({slow}, 90),
      diagnosed({slow}, 40),
      // Another process of its cgroup was killed.
      diagnosed({{.severity = kWarning, .rule = RuleId::kKilled}}, 2),
      {.may_hide_findings = true},
      diagnosed({}, 3),
      diagnosed({slight_leak}, 2)};
  RunTally tally;
  for (std::size_t i = 0; i < in_order.size(); ++i) {
    tally.add(in_order[i]);
    if (i == 0) continue;
    EXPECT_TRUE(need_of(in_order[i - 1]) > need_of(in_order[i])) << i;
  }
  EXPECT_THAT(tally, testing::FieldsAre(10, 5, 2, 2, 2, 2));
}

TEST(Need, OfACauseIsThatOfWhatItLedTo) {
  const Finding full{.severity = Severity::kCritical, .rule = RuleId::kHeapTooFull};
  const Finding other{.severity = Severity::kCritical, .rule = RuleId::kExplicitGc};
  const Diagnosis diagnosis = diagnosed(
      {full,
       {.severity = Severity::kCritical, .rule = RuleId::kOutOfMemory, .caused_by = full.rule},
       other},
      5);
  EXPECT_EQ(need_of(full, diagnosis).plight, Plight::kRanOut);
  EXPECT_EQ(need_of(other, diagnosis).plight, Plight::kNone);
}

}  // namespace
}  // namespace gcconv::test
