#include "model/analysis/condition.h"

#include <gtest/gtest.h>

namespace gcconv {
namespace {

double limit_of(std::string_view text) { return Condition::parse(text, false).limit; }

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
    EXPECT_THROW(Condition::parse(text, false), UsageError) << text;
  }
  EXPECT_THROW(Condition::parse("pause_max_ms>10%", true), UsageError);
}

TEST(Condition, TakesASignAsAChangeOnlyInAComparison) {
  EXPECT_EQ(Condition::parse("pauses>+10%", true).subject, Condition::Subject::kChangeInPercent);
  EXPECT_EQ(Condition::parse("pause_max_ms>+5ms", true).subject, Condition::Subject::kChange);
  EXPECT_EQ(Condition::parse("pause_max_ms>5", true).subject, Condition::Subject::kValue);
  EXPECT_EQ(Condition::parse("pauses>0", false).holds_for(Value()), std::nullopt);
}

}  // namespace
}  // namespace gcconv
