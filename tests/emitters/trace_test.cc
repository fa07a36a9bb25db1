#include <gmock/gmock.h>

#include <functional>

#include "emitters/trace/chrome_trace.h"
#include "model/runtimes/hotspot/profile.h"
#include "tests/support/json.h"

namespace gcconv::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

// The slices of the trace of a run that starts at 10 s, as "NAME START+LENGTH" in microseconds.
std::vector<std::string> slices_of(const std::function<void(RunSink&)>& tell) {
  Buffer out;
  ChromeTrace trace(out);
  const Run run{.first = {10s}};
  const std::unique_ptr<RunSink> sink = trace.open_run(run);
  tell(*sink);
  sink->finish(run);
  trace.finish();
  std::vector<std::string> slices;
  const Json json = Json::parse(out.view());
  for (const Json& event : json["traceEvents"].items) {
    if (event["ph"] == "X")
      slices.push_back(event["name"].text + " " + event["ts"].text + "+" + event["dur"].text);
  }
  return slices;
}

TEST(Traces, LayUnstampedPhasesEndToEndInsideTheirPause) {
  const Pause pause{.start = {11s},
                    .duration = 5ms,
                    .name = "p",
                    .phases = {{.name = "a", .duration = 2ms}, {.name = "b", .duration = 4ms}}};
  EXPECT_THAT(slices_of([&](RunSink& sink) { sink.on_pause(pause); }),
              ElementsAre("p 1000000+5000", "a 1000000+2000", "b 1002000+3000"));
}

TEST(Traces, NeverLetPausesOverlap) {
  const auto tell = [](RunSink& sink) {
    sink.on_pause({.start = {10s}, .duration = 1500us, .name = "p"});
    sink.on_pause({.start = {10s + 1ms}, .duration = 1ms, .name = "q"});
  };
  EXPECT_THAT(slices_of(tell), ElementsAre("p 0+1500", "q 1500+1000"));
}

TEST(Traces, GiveAYoungCycleASliceOnlyIfItRunsBesideTheProgram) {
  const auto young_under = [](Collector collector) {
    return slices_of([&](RunSink& sink) {
      sink.on_cycle({.start = {10s}, .duration = 1ms, .collector = collector, .name = "c"});
    });
  };
  EXPECT_THAT(young_under(hotspot::kZgc), ElementsAre("c 0+1000"));
  EXPECT_THAT(young_under(hotspot::kG1), testing::IsEmpty());
}

}  // namespace
}  // namespace gcconv::test
