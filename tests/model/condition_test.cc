#include "model/analysis/compare/condition.h"
#include "cmd/options/typed_conditions.h"
#include "model/records/usage_error.h"

#include <gtest/gtest.h>

namespace gcconv {
namespace {

double limit_of(std::string_view text) { return parse_condition(text, false).limit; }

TEST(Condition, ConvertsUnitsToTheMetrics) {
  EXPECT_EQ(limit_of("live_bytes>2GiB"), 2147483648);
  EXPECT_EQ(limit_of("live_bytes > 2g"), 2147483648);
  EXPECT_EQ(limit_of("live_bytes>1.5MB"), 1500000);
  EXPECT_EQ(limit_of("allocation_rate_bytes_per_s>=1KiB/s"), 1024);
  EXPECT_EQ(limit_of("pause_max_ms>1.5s"), 1500);
  EXPECT_EQ(limit_of("duration_s<2min"), 120);
  EXPECT_EQ(limit_of("throughput_pct<99%"), 99);
  EXPECT_EQ(limit_of("live_growth_bytes_per_s<-5"), -5);
}

TEST(Condition, RefusesWhatItWouldHaveToGuess) {
  for (const char* text :
       {"", "pauses", "pauses=3", "pauses>", "pauses>3ms", "pauses>nan", "pauses>1,000",
        "pause_max_ms>2GiB", "pause_max_ms>+10%", "collector>G1", "pauses>1>2"}) {
    EXPECT_THROW(parse_condition(text, false), UsageError) << text;
  }
  EXPECT_THROW(parse_condition("pause_max_ms>10%", true), UsageError);
}

TEST(Condition, TakesASignAsAChangeOnlyInAComparison) {
  EXPECT_EQ(parse_condition("pauses>+10%", true).subject, Condition::Subject::kChangeInPercent);
  EXPECT_EQ(parse_condition("pause_max_ms>+5ms", true).subject, Condition::Subject::kChange);
  EXPECT_EQ(parse_condition("pause_max_ms>5", true).subject, Condition::Subject::kValue);
}

TEST(Condition, HoldsOnlyWhereItsBoundDecides) {
  const auto holds = [](std::string_view text, double value, Bound bound) {
    return parse_condition(text, false).holds_within(range_of({value, bound}).value());
  };
  for (const Bound bound : {Bound::kExact, Bound::kEstimate}) {
    EXPECT_EQ(holds("pauses>10", 5, bound), false);
    EXPECT_EQ(holds("pauses>10", 20, bound), true);
  }
  EXPECT_EQ(holds("pauses>10", 5, Bound::kAtLeast), std::nullopt);
  EXPECT_EQ(holds("pauses>10", 20, Bound::kAtLeast), true);
  EXPECT_EQ(holds("pauses>10", 5, Bound::kAtMost), false);
  EXPECT_EQ(holds("pauses>10", 20, Bound::kAtMost), std::nullopt);
  EXPECT_EQ(holds("pauses==10", 5, Bound::kAtLeast), std::nullopt);
  EXPECT_EQ(holds("pauses==10", 20, Bound::kAtLeast), false);
  EXPECT_EQ(holds("pauses!=10", 10, Bound::kAtLeast), std::nullopt);
}

}  // namespace
}  // namespace gcconv
