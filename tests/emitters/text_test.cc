#include <gmock/gmock.h>

#include "emitters/text/human.h"
#include "emitters/text/plots.h"
#include "emitters/text/summary_text.h"
#include "model/analysis/pauses/phase_costs.h"
#include "tests/support/story.h"

namespace gcconv::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Text, ShowsAMomentInTheLogsOwnZone) {
  EXPECT_EQ(human_moment({1s, WallTime(24h), Zone(-210min)}), "1970-01-01 20:30:00.000 -0330");
  EXPECT_EQ(human_moment({1500ms}), "1.500 s");
}

TEST(Text, WrapsAtBlanksWithinAHundredColumns) {
  Buffer out;
  write_wrapped(out, std::string(90, 'a') + " bbbbb c", 4, {});
  EXPECT_EQ(out.view(), std::string(90, 'a') + " bbbbb\n    c\n");
}

TEST(Text, CountsPausesInClassesOfEqualRatio) {
  PauseLog pauses;
  for (const Nanos length : {1ms, 2ms, 9ms, 11ms, 500ms, 1000ms}) pauses.add({}, length);
  EXPECT_THAT(pause_histogram(pauses, 3).counts, testing::ElementsAre(3, 1, 2));
}

std::string page_for(Collector collector) {
  Story story(collector);
  story.sink.ensure<PhaseCosts>(story.run);
  story.run.runtime_version = "9";
  story.run.covers.safepoints = false;
  story.young(4, [](Cycle& cycle) { cycle.duration = 250ms; });
  story.end();
  Buffer out;
  write_summary_page(out, story.sink, {});
  return std::string(out.view());
}

TEST(Text, SummaryPageSpeaksEachRuntimesLanguage) {
  EXPECT_THAT(page_for(hotspot::kG1),
              AllOf(HasSubstr("G1, JDK 9"), HasSubstr("Throughput        99.00%"),
                    HasSubstr("safepoints: add safepoint to"), Not(HasSubstr("gen0"))));
  EXPECT_THAT(page_for(dotnet::kServerGc),
              AllOf(HasSubstr(".NET 9"), HasSubstr("4 gen0"), Not(HasSubstr("-X"))));
}

}  // namespace
}  // namespace gcconv::test
