#include "parsers/dotnet/nettrace_reader.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <tuple>

#include "tests/parsers/dotnet/nettrace_builder.h"
#include "tests/support/recorded.h"

namespace gcconv::dotnet {
namespace {

using namespace std::chrono_literals;
using namespace test::event_id;
using test::blocking_gc;
using test::NettraceBuilder;
using test::Recorded;
using test::Wire;
using test::WireEvent;
using testing::HasSubstr;

Recorded read_built_trace(const std::string& file) { return test::record(read_nettrace, file); }

std::vector<WireEvent> on_thread(std::uint32_t thread, std::vector<WireEvent> events) {
  std::erase_if(events, [&](const WireEvent& event) { return event.thread != thread; });
  return events;
}

// The version, and whether event headers are compressed.
class Nettrace : public testing::TestWithParam<std::tuple<int, bool>> {
 protected:
  NettraceBuilder trace_{std::get<0>(GetParam()), std::get<1>(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(Layouts, Nettrace,
                         testing::Combine(testing::Values(4, 6), testing::Bool()));

TEST_P(Nettrace, ReadsACollectionAByteAtATime) {
  trace_.unknown_block().events(blocking_gc(1, 1000, 5, 5));
  trace_.define(300, "Microsoft-DotNETCore-EventPipe", 1);
  const std::string command = Wire().wide(u"\"C:\\My Apps\\Caf\u00e9 \U0001F600.exe\" -v").str();
  const std::string file = trace_.events({{4000, 5, 300, command}}).finish();
  EXPECT_TRUE(sniff_nettrace(file.substr(0, 512)));

  const Recorded got = test::record(read_nettrace, file, 1);
  EXPECT_TRUE(got.diagnostics.empty());
  const test::RecordedRun& only = got.runs.at(0);
  EXPECT_EQ(only.run.pid, 77);
  EXPECT_EQ(only.run.process, "Caf\u00e9 \U0001F600");
  EXPECT_EQ(only.run.first.wall, WallTime(1773457918250ms));
  EXPECT_EQ(only.run.last.elapsed, 4000us);
  EXPECT_EQ(only.run.peak_working_set, std::nullopt);
  EXPECT_EQ(only.pauses.at(0).start.elapsed, 1000us);
  EXPECT_EQ(only.pauses[0].duration, 900us);
  EXPECT_EQ(only.safepoints.at(0).time_to_safepoint, 100us);
  EXPECT_EQ(only.cycles.at(0).heap.after, 15'000);
}

TEST_P(Nettrace, SaysWhatToRecordInPlaceOfCounters) {
  trace_.define(300, "System.Runtime", 4, "EventCounters").events({{4000, 5, 300, ""}});
  EXPECT_THAT(read_built_trace(trace_.finish()).error,
              testing::AllOf(HasSubstr("has counters"), HasSubstr("--profile gc-collect")));
}

TEST_P(Nettrace, OrdersThreadsBetweenSequencePoints) {
  for (const std::uint32_t thread : {6, 5}) {
    trace_.events(on_thread(thread, blocking_gc(1, 1000, 5, 6)));
    trace_.events(on_thread(thread, blocking_gc(2, 2000, 5, 6)));
  }
  const Recorded got =
      read_built_trace(trace_.sequence_point(2950).events(blocking_gc(3, 3000, 5, 6)).finish());
  EXPECT_TRUE(got.diagnostics.empty());
  ASSERT_EQ(got.runs.at(0).pauses.size(), 3U);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(got.runs[0].pauses[i].gc_id, i + 1);
}

TEST_P(Nettrace, ALossNeverJoinsTwoPausesIntoOne) {
  const std::vector<WireEvent> first = blocking_gc(1, 1000, 5, 5);
  const std::vector<WireEvent> later = blocking_gc(9, 900'000, 5, 5);
  trace_.events({first.begin(), first.begin() + 3}).lose(5, 80);
  trace_.events({later.begin() + 3, later.end()}).events(blocking_gc(10, 950'000, 5, 5));
  const Recorded got = read_built_trace(trace_.lose(5, 7).sequence_point(999'000).finish());

  EXPECT_THAT(got.diagnostics.back().message, HasSubstr("dropped 87 events"));
  const test::RecordedRun& only = got.runs.at(0);
  EXPECT_EQ(only.run.dropped_messages, 87);
  ASSERT_EQ(only.pauses.size(), 1U);
  EXPECT_EQ(only.pauses[0].gc_id, 10);
  EXPECT_FALSE(only.cycles.at(0).complete);
  EXPECT_EQ(only.cycles[0].heap.after, std::nullopt);
  EXPECT_EQ(std::ranges::count(only.losses, LossKind::kEvents, &Loss::kind), 2);
  const auto dropped = std::ranges::find(only.losses, LossKind::kEvents, &Loss::kind);
  ASSERT_NE(dropped, only.losses.end());
  EXPECT_EQ(dropped->start.elapsed, 1200us);
  EXPECT_EQ(dropped->duration, 899'100us);
}

TEST_P(Nettrace, AReusedThreadIdIsNoLoss) {
  trace_.events(blocking_gc(1, 1000, 5, 5)).reuse_thread_id(5).events(blocking_gc(2, 2000, 5, 5));
  const Recorded got = read_built_trace(trace_.sequence_point(3000).finish());
  EXPECT_TRUE(got.diagnostics.empty());
  EXPECT_EQ(got.runs.at(0).pauses.size(), 2U);
}

TEST_P(Nettrace, ACutBlockGivesItsWholeEvents) {
  std::vector<WireEvent> events = blocking_gc(1, 1000, 5, 5);
  events.push_back({2000, 5, kAllocationTick, test::allocation_payload(100'000)});
  const std::string file = trace_.events(events).unfinished();
  const Recorded got = read_built_trace(file.substr(0, file.size() - 10));
  EXPECT_EQ(got.error, "");
  ASSERT_EQ(got.diagnostics.size(), 1U);
  EXPECT_TRUE(got.has(Problem::kCutOff));
  EXPECT_EQ(got.runs.at(0).pauses.size(), 1U);
  EXPECT_EQ(got.runs[0].run.allocated_after_last_cycle, std::nullopt);
}

TEST_P(Nettrace, AbsurdOrShortPayloadsAreDamage) {
  trace_.events({{10, 5, kAllocationTick, test::allocation_payload(1ULL << 60)},
                 {20, 5, kGcStart, "abc"},
                 {30, 5, kGcStart, test::gc_start_payload(1, 3)},
                 {40, 5, kAllocationTick, test::allocation_payload(5'000'000'000)}});
  const Recorded got = read_built_trace(trace_.events(blocking_gc(2, 1000, 5, 5)).finish());
  EXPECT_TRUE(got.has(Problem::kUnreadData));
  ASSERT_EQ(got.runs.at(0).cycles.size(), 1U);
  EXPECT_EQ(got.runs[0].cycles[0].allocated, 5'000'000'000);
}

TEST_P(Nettrace, GenerationsThatAddUpToAnAbsurdHeapAreDamage) {
  std::vector<test::WireEvent> events = blocking_gc(1, 1000, 5, 5);
  ASSERT_EQ(events.at(7).id, kHeapStats);
  events[7].payload = Wire().u64(kMaxBytes).u64(0).u64(kMaxBytes).pad_to(94).str();
  const Recorded got = read_built_trace(trace_.events(events).finish());
  EXPECT_FALSE(got.diagnostics.empty());
  EXPECT_EQ(got.runs.at(0).cycles.at(0).heap.after, std::nullopt);
}

TEST_P(Nettrace, AnotherProvidersEventsAreNotTheRuntimes) {
  trace_.define(300, "My-Company", 1).events({{10, 5, 300, test::gc_start_payload(1, 0)}});
  const Recorded got = read_built_trace(trace_.finish());
  EXPECT_TRUE(got.runs.empty());
  EXPECT_THAT(got.error, HasSubstr("dotnet-trace collect"));
}

TEST_P(Nettrace, SaysWhenSomethingFollowsTheEnd) {
  const std::string file = trace_.events(blocking_gc(1, 1000, 5, 5)).finish();
  EXPECT_THAT(read_built_trace(file + file).diagnostics.at(0).message,
              HasSubstr("what follows was not read"));
}

TEST(Nettrace6, HoldsSeveralProcesses) {
  NettraceBuilder trace(6, true);
  trace.thread(1, 100).thread(2, 200).events(blocking_gc(1, 1050, 2, 2));
  const Recorded got = read_built_trace(
      trace.events(blocking_gc(1, 1000, 1, 1)).lose(2, 3).remove_thread(2).finish());
  ASSERT_EQ(got.runs.size(), 2U);
  EXPECT_EQ(got.runs[0].run.pid, 100);
  EXPECT_EQ(got.runs[0].run.dropped_messages, 0);
  EXPECT_EQ(got.runs[1].run.pid, 200);
  EXPECT_EQ(got.runs[1].run.dropped_messages, 3);
  EXPECT_EQ(got.runs[1].pauses.at(0).duration, 900us);
}

TEST_P(Nettrace, APauseWhoseEndIsMissingIsReportedUnlessTheTraceEndsInIt) {
  auto unended = blocking_gc(1, 1000, 5, 5);
  unended.pop_back();
  trace_.events(unended);
  const test::RecordedRun cut = read_built_trace(trace_.unfinished()).runs.at(0);
  EXPECT_TRUE(cut.losses.empty());
  EXPECT_EQ(cut.markers.at(0).kind, MarkerKind::kOpenPause);
  trace_.events(blocking_gc(2, 5000, 5, 5));
  EXPECT_EQ(read_built_trace(trace_.finish()).runs.at(0).losses.size(), 1U);
}

TEST(NettraceFile, ConvertsTicksThatAreNoWholeNanoseconds) {
  const Recorded got = read_built_trace(
      NettraceBuilder(4, true, 3).events(blocking_gc(1, 5'000'001, 5, 5)).finish());
  EXPECT_EQ(got.runs.at(0).pauses.at(0).start.elapsed, 5'000'001us);
}

TEST(NettraceFile, RefusesOtherVersionsByName) {
  const std::string netperf = Wire().u32(20).raw("!FastSerialization.1").zeros(40).str();
  EXPECT_TRUE(sniff_nettrace(netperf));
  EXPECT_THAT(read_built_trace(netperf).error, HasSubstr(".netperf"));
  EXPECT_THAT(read_built_trace(Wire().raw("Nettrace").u32(0).u32(7).u32(0).str()).error,
              HasSubstr("version 7"));
  EXPECT_FALSE(sniff_nettrace("Nettrace files are written by EventPipe"));
}

TEST(NettraceFile, RefusesAClockThatStandsStill) {
  EXPECT_THAT(read_built_trace(NettraceBuilder(4, true, 0).finish()).error, HasSubstr("frequency"));
}

TEST(NettraceFile, AnAbsurdBlockEndsTheReadingButKeepsTheRun) {
  Wire block;
  block.u8(5).u8(5).u8(1).u32(2).u32(2).u32(10).raw("EventBlock").u8(6).u32(0xfffffff0);
  const Recorded got = read_built_trace(
      NettraceBuilder(4, true).events(blocking_gc(1, 1000, 5, 5)).unfinished() + block.str());
  EXPECT_THAT(got.error, HasSubstr("limit of 16 MiB"));
  EXPECT_TRUE(got.runs.at(0).finished);
  EXPECT_EQ(got.runs[0].cycles.size(), 1U);
}

}  // namespace
}  // namespace gcconv::dotnet
