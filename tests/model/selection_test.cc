#include "model/time/selection.h"

#include <gmock/gmock.h>

#include "cmd/options/typed_times.h"
#include "model/runtimes/hotspot/profile.h"
#include "tests/support/recorded.h"

namespace gcconv::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

// Process 7 runs for 100 s from 03:00 UTC. It pauses for 2 s every 10 s, and has a gap from 42 s to
// 48 s.
Recorded select_from_run(const Selection& selection) {
  return record(
      [&](BufferedInput& /*input*/, Reading& reading) {
        Diagnostics diagnostics;
        SelectingDestination selected(selection, {}, reading.destination(), diagnostics);
        const Stamp start{0s, std::chrono::sys_days(std::chrono::year(2026) / 3 / 14) + 3h};
        const Run run{
            .runtime = &hotspot::kProfile, .pid = 7, .first = start, .last = start.shifted(100s)};
        const std::unique_ptr<RunSink> sink = selected.open_run(run);
        for (GcId id = 0; id < 10; ++id) {
          sink->on_pause({.start = start.shifted(id * 10s), .duration = 2s, .gc_id = id});
          if (id == 4)
            sink->on_loss({.start = start.shifted(42s), .duration = 6s, .kind = LossKind::kGap});
        }
        sink->finish(run);
      },
      "");
}

Selection window(std::string_view since, std::string_view until) {
  return {parse_time_bound(since), parse_time_bound(until)};
}

std::vector<GcId> ids_in(const Selection& selection) {
  std::vector<GcId> ids;
  const Recorded chosen = select_from_run(selection);
  for (const Pause& pause : chosen.runs.at(0).pauses) ids.push_back(*pause.gc_id);
  return ids;
}

TEST(Selecting, TakesWhatStartsFromSinceAndBeforeUntil) {
  EXPECT_THAT(ids_in(window("+10s", "+30s")), ElementsAre(1, 2));
  EXPECT_THAT(ids_in(window("-25s", "-5s")), ElementsAre(8, 9));
  EXPECT_THAT(ids_in(window("03:00:50", "2026-03-14T04:01:01+01:00")), ElementsAre(5, 6));
}

TEST(Selecting, TakesAStopThatReachesIntoTheWindowOnlyWhenAsked) {
  Selection selection = window("+11s", "+25s");
  EXPECT_THAT(ids_in(selection), ElementsAre(2));
  selection.overlapping = true;
  EXPECT_THAT(ids_in(selection), ElementsAre(1, 2));
}

TEST(Selecting, ClipsTheRunAndTellsWhatStraddlesItsEdges) {
  const gcconv::Run run = select_from_run(window("+11.5s", "+30.25s")).runs.at(0).run;
  EXPECT_EQ(run.first.elapsed, 11500ms);
  EXPECT_EQ(run.last.elapsed, 30250ms);
  EXPECT_EQ(run.pause_overhang.at_start, 500ms);
  EXPECT_EQ(run.pause_overhang.past_end, 1750ms);
}

TEST(Selecting, KeepsThePartOfAGapThatIsInTheWindow) {
  const Loss gap = select_from_run(window("+44s", "+60s")).runs.at(0).losses.at(0);
  EXPECT_EQ(gap.start.elapsed, 44s);
  EXPECT_EQ(gap.duration, 4s);
}

TEST(Selecting, LeavesOutOtherProcessesAndRunsOutsideTheWindow) {
  EXPECT_EQ(select_from_run({.pids = {7}}).runs.size(), 1U);
  EXPECT_EQ(select_from_run({.pids = {8}}).runs.size(), 0U);
  EXPECT_EQ(select_from_run(window("+200s", "+300s")).runs.size(), 0U);
}

}  // namespace
}  // namespace gcconv::test
