#include "model/analysis/core/stop_joiner.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "model/analysis/core/analyses.h"

namespace gcconv::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

// Writes each stop as "SAFEPOINT/LONGEST PAUSE/PAUSED MS".
struct StopList final : RunSink, StopSink {
  void on_stop(const Stop& stop) override {
    stops.push_back(
        std::string(stop.safepoint != nullptr ? stop.safepoint->name.view() : "") + "/" +
        std::string(stop.longest_pause != nullptr ? stop.longest_pause->name.view() : "") + "/" +
        std::to_string(stop.paused / 1ms));
  }
  void finish(const Run& /*run*/) override { stops_when_finished = stops.size(); }

  std::vector<std::string> stops;
  std::size_t stops_when_finished = 0;
};

class JoiningStops : public testing::Test {
 protected:
  void pause(Name name, Nanos start, Nanos duration) {
    analyses.on_pause({.start = {start}, .duration = duration, .name = name});
  }
  void safepoint(Name name, Nanos start, Nanos duration) {
    analyses.on_safepoint({.start = {start}, .duration = duration, .name = name});
  }
  std::vector<std::string> stops() {
    analyses.finish({});
    EXPECT_EQ(list.stops_when_finished, list.stops.size());
    return list.stops;
  }

  Analyses analyses;
  StopList& list = analyses.add<StopList>();
};

TEST_F(JoiningStops, MakesOneStopOfASafepointAndThePausesInsideIt) {
  pause("young", 1001ms, 10ms);
  pause("full", 1011ms, 80ms);
  safepoint("collect", 1000ms, 92ms);
  EXPECT_THAT(stops(), ElementsAre("collect/full/90"));
}

TEST_F(JoiningStops, KeepsApartAPauseThatEndedBeforeTheSafepoint) {
  pause("young", 1000ms, 10ms);
  safepoint("dump", 2000ms, 50ms);
  pause("later", 3000ms, 7ms);
  EXPECT_THAT(stops(), ElementsAre("/young/10", "dump//0", "/later/7"));
}

TEST_F(JoiningStops, GivesEveryPauseInOrderWhereThereAreNoSafepoints) {
  for (int i = 1; i <= 6; ++i) pause("p", i * 1s, i * 1ms);
  EXPECT_THAT(stops(), ElementsAre("/p/1", "/p/2", "/p/3", "/p/4", "/p/5", "/p/6"));
}

}  // namespace
}  // namespace gcconv::test
