#include "parsers/dotnet/etl_reader.h"
#include "model/runtimes/dotnet/profile.h"

#include <gmock/gmock.h>

#include <tuple>

#include "tests/parsers/dotnet/etl_builder.h"
#include "tests/support/recorded.h"

namespace gcconv::dotnet {
namespace {

using namespace std::chrono_literals;
using namespace test::event_id;
using test::blocking_gc;
using test::EtlBuilder;
using test::Recorded;
using test::Wire;
using test::WireEvent;
using testing::HasSubstr;

Recorded read_built_etl(const std::string& file) { return test::record(read_etl, file); }

// The logger's pointer size, and whether buffers are compressed.
class Etl : public testing::TestWithParam<std::tuple<std::size_t, bool>> {
 protected:
  static std::size_t word() { return std::get<0>(GetParam()); }
  static std::vector<WireEvent> gc(std::uint32_t number, std::uint64_t micros,
                                   std::uint32_t worker = 1) {
    return blocking_gc(number, micros, 1, worker, word());
  }

  EtlBuilder etl_{word(), std::get<1>(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(Layouts, Etl, testing::Combine(testing::Values(4, 8), testing::Bool()));

TEST_P(Etl, ReadsAProcessAndItsCollection) {
  etl_.process(500, 1, 20, "Shop.Api.exe").runtime(20, gc(5, 1000));
  const std::string file =
      etl_.memory(2500, 20, 900'000, 300'000).process(3000, 2, 20, "").finish();
  EXPECT_TRUE(sniff_etl(file.substr(0, 512)));

  const Recorded got = test::record(read_etl, file, 7);
  ASSERT_EQ(got.runs.size(), 1U);
  EXPECT_TRUE(got.diagnostics.empty());
  const gcconv::Run& run = got.runs[0].run;
  EXPECT_EQ(run.format, kEtl);
  EXPECT_EQ(run.pid, 20);
  EXPECT_EQ(run.process, "Shop.Api");
  EXPECT_EQ(run.first.wall, WallTime(1773457918s + 500us));
  EXPECT_EQ(run.last.elapsed, 3000us);
  EXPECT_EQ(run.peak_virtual, 900'000);
  EXPECT_EQ(run.peak_working_set, 300'000);

  const Cycle& cycle = got.runs[0].cycles.at(0);
  EXPECT_EQ(cycle.gc_id, 5);
  EXPECT_EQ(cycle.cause, "Induced");
  EXPECT_EQ(cycle.pause_time, 900us);
  EXPECT_EQ(cycle.heap.before, 150'000);
  EXPECT_EQ(cycle.heap.after, 15'000);
  EXPECT_EQ(cycle.spaces[kYoungSpace].before, 30'000);
  EXPECT_EQ(cycle.spaces[kOldSpace].after, 12'000);
  EXPECT_EQ(cycle.spaces[kPoh].after, 5000);
  EXPECT_EQ(cycle.promoted, 200);
  EXPECT_EQ(cycle.figures[kPinnedObjects], 7);
  EXPECT_EQ(cycle.figures[kMemoryLoad], 42);
  EXPECT_EQ(cycle.figures[kGen0FreeAfter], 9);
  EXPECT_EQ(cycle.figures[kGen2FreeBefore], 3);
  EXPECT_EQ(cycle.sampled_cpu, std::nullopt);
}

TEST_P(Etl, ReadsBothPointerSizesInOneFileAndSkipsStacks) {
  for (const WireEvent& event : blocking_gc(1, 1000, 1, 1, 4)) etl_.runtime(32, event, 4, true);
  for (const WireEvent& event : blocking_gc(1, 1050, 2, 2, 8)) etl_.runtime(64, event, 8, true);
  const Recorded got = read_built_etl(etl_.process(0, 3, 99, "idle.exe").finish());
  ASSERT_EQ(got.runs.size(), 2U);
  EXPECT_EQ(got.runs[0].run.pid, 32);
  EXPECT_EQ(got.runs[1].run.pid, 64);
  for (const auto& run : got.runs) EXPECT_EQ(run.cycles.at(0).heap.before, 150'000);
}

TEST_P(Etl, OrdersEventsAcrossProcessors) {
  for (const std::size_t processor : {1, 0}) {
    for (const std::uint32_t number : {1, 2}) {
      const std::vector<WireEvent> events = gc(number, number * 60'000'000ULL);
      for (std::size_t i = processor; i < events.size(); i += 2) {
        etl_.runtime(20, events[i], word());
      }
    }
    etl_.next_buffer();
  }
  const Recorded got = read_built_etl(etl_.finish());
  ASSERT_EQ(got.runs.at(0).pauses.size(), 2U);
  EXPECT_EQ(got.runs[0].pauses[1].start.elapsed, 120s);
  EXPECT_EQ(got.runs[0].pauses[1].duration, 900us);
  EXPECT_EQ(got.runs[0].pauses[1].gc_id, 2);
}

TEST_P(Etl, AReusedPidIsANewRun) {
  etl_.process(0, 3, 20, "first.exe").runtime(20, gc(9, 1000)).process(2000, 2, 20, "first.exe");
  const Recorded got =
      read_built_etl(etl_.process(3000, 1, 20, "second.exe").runtime(20, gc(1, 4000)).finish());
  ASSERT_EQ(got.runs.size(), 2U);
  EXPECT_EQ(got.runs[0].run.process, "first");
  EXPECT_EQ(got.runs[1].run.process, "second");
  EXPECT_EQ(got.runs[1].run.first.elapsed, 3000us);
}

TEST_P(Etl, TakesOnlyTheRuntimesStartFromTheRundown) {
  Wire start;
  start.u16(0).u16(2).u16(8).u16(0).u16(15).pad_to(20).u32(0x1001);
  etl_.runtime(20, gc(1, 1000)).rundown(20, {5000, 1, kRuntimeStart, start.str()});
  const Recorded got =
      read_built_etl(etl_.rundown(20, {6000, 1, kGcStart, test::gc_start_payload(2, 0)}).finish());
  EXPECT_EQ(got.runs.at(0).run.collector, kServerGc);
  EXPECT_EQ(got.runs[0].run.runtime_version, "8.0.15");
  EXPECT_EQ(got.runs[0].cycles.size(), 1U);
}

TEST_P(Etl, CountsTheCpuSamplesOfThreadsThatWorkForTheGc) {
  etl_.interval(0, 0, 1250);  // 125 µs
  for (const std::uint32_t tid : {1, 2, 3, 4}) etl_.thread(20, tid);
  etl_.thread(21, 5).thread_name(20, 3, u".NET Server GC").thread_name(20, 4, u"Native");
  etl_.runtime(20, gc(1, 1000, 2)).runtime(20, gc(2, 3000, 2));
  // Before GC/Start, inside the GC but before thread 2 has marked, and after the pause.
  for (const std::uint64_t micros : {1150, 1250, 1950}) {
    for (const std::uint32_t tid : {0, 1, 2, 3, 4, 5}) etl_.cpu_sample(micros, tid);
  }
  const Recorded got = read_built_etl(etl_.finish());
  EXPECT_EQ(got.runs.at(0).cycles.at(0).sampled_cpu, 3 * 125us);
  EXPECT_EQ(got.runs[0].cycles.at(1).sampled_cpu, 0us);
}

TEST_P(Etl, CountsCounterSamplesAtBothEndsOfAWindow) {
  etl_.thread(20, 2).thread(21, 3).counter_sample(99, 2, 6).counter_sample(100, 2, 6);
  etl_.benchmark(20, 100, 15, 50).counter_sample(150, 3, 6).benchmark(20, 200, 16, 50);
  etl_.counter_sample(200, 2, 6).counter_sample(201, 2, 6);
  const Recorded got = read_built_etl(
      etl_.benchmark(20, 300, 11, 50).benchmark(20, 400, 12, 50).interval(500, 6, 64).finish());
  const std::vector<Iteration>& windows = got.runs.at(0).iterations;
  ASSERT_EQ(windows.size(), 2U);
  EXPECT_EQ(windows[0].operations, 50);
  EXPECT_EQ(windows[0].counters.at(0).source, 6);
  EXPECT_EQ(windows[0].counters[0].value, 2 * 64);
  EXPECT_EQ(windows[1].mode, IterationMode::kOverhead);
  EXPECT_EQ(windows[1].counters.at(0).value, 0);
  EXPECT_EQ(windows[0].allocated, std::nullopt);
  EXPECT_FALSE(got.runs[0].run.covers.pauses);
}

TEST_P(Etl, LeavesOutACounterWhoseIntervalChanges) {
  etl_.interval(0, 6, 64).benchmark(20, 100, 15, 50).counter_sample(150, 1, 6);
  const Recorded got =
      read_built_etl(etl_.interval(160, 6, 128).benchmark(20, 200, 16, 50).finish());
  EXPECT_TRUE(got.runs.at(0).iterations.at(0).counters.empty());
  EXPECT_THAT(got.diagnostics.at(0).message, HasSubstr("counter 6"));
}

TEST_P(Etl, ACutFileGivesWhatWasWhole) {
  const std::string file = etl_.runtime(20, gc(1, 1000)).runtime(20, gc(2, 2000)).finish();
  const Recorded got =
      read_built_etl(file.substr(0, file.size() - (std::get<1>(GetParam()) ? 20 : 200)));
  EXPECT_TRUE(got.has(Problem::kCutOff));
  EXPECT_FALSE(got.has(Problem::kUnreadData));
  EXPECT_EQ(got.runs.at(0).pauses.size(), 1U);
  EXPECT_EQ(got.error, "");
}

TEST_P(Etl, ADamagedRecordCostsOnlyTheRestOfItsBuffer) {
  etl_.runtime(20, gc(1, 1000)).raw(Wire().u16(0xfff0).u8(0x13).u8(0xc0).u32(0).str());
  const Recorded got =
      read_built_etl(etl_.runtime(20, gc(2, 2000)).next_buffer().runtime(20, gc(3, 3000)).finish());
  EXPECT_TRUE(got.has(Problem::kUnreadData));
  ASSERT_EQ(got.runs.at(0).cycles.size(), 2U);
  EXPECT_EQ(got.runs[0].cycles[1].gc_id, 3);
}

TEST_P(Etl, AnAbsurdBufferSizeEndsTheReadingButKeepsTheRuns) {
  const std::string file = etl_.runtime(20, gc(1, 1000)).finish();
  const Recorded got = read_built_etl(file + Wire().u32(0xf0000000).pad_to(100).str());
  EXPECT_THAT(got.error, HasSubstr("a buffer claims 4026531840 bytes"));
  EXPECT_TRUE(got.runs.at(0).finished);
  EXPECT_EQ(got.runs[0].cycles.size(), 1U);

  const Recorded padded = read_built_etl(file + std::string(300'000, '\0'));
  EXPECT_EQ(padded.error, "");
  EXPECT_TRUE(padded.diagnostics.empty());
}

TEST(EtlFile, ExpansionIsBounded) {
  // One zero, then a match that repeats it four billion times.
  Wire packed;
  packed.u32(0x7fffffff).u8(0).u16(7).u8(15).u8(255).u16(0).u32(0xfffffff0);
  Wire buffer;
  buffer.u32(72 + packed.str().size()).pad_to(0x30).u32(0xffffffff).u16(0x40).pad_to(72);
  const Recorded got =
      read_built_etl(EtlBuilder(8, true).runtime(20, blocking_gc(1, 1000, 1, 1)).finish() +
                     buffer.raw(packed.str()).str());
  EXPECT_TRUE(got.has(Problem::kUnreadData));
  EXPECT_EQ(got.runs.at(0).cycles.size(), 1U);
}

TEST(EtlFile, ReportsLostEvents) {
  const Recorded got =
      read_built_etl(EtlBuilder(8, false, 12).runtime(20, blocking_gc(1, 10, 1, 1)).finish());
  EXPECT_TRUE(got.has(Problem::kLoss));
  EXPECT_EQ(got.runs.at(0).run.dropped_messages, 12);
}

TEST(EtlFile, EventsOlderThanTheHeaderKeepTheirWallTime) {
  const Recorded got = read_built_etl(
      EtlBuilder(8, false).runtime(20, blocking_gc(1, -std::uint64_t{5000}, 1, 1)).finish());
  const Pause& pause = got.runs.at(0).pauses.at(0);
  EXPECT_EQ(pause.start.elapsed, 0us);
  EXPECT_EQ(pause.start.wall, WallTime(1773457918s - 5ms));
  EXPECT_EQ(pause.duration, 900us);
}

TEST(EtlFile, WithoutGcEventsItSaysHowToRecordThem) {
  const Recorded got = read_built_etl(EtlBuilder(8, false).process(0, 3, 20, "a.exe").finish());
  EXPECT_TRUE(got.runs.empty());
  EXPECT_THAT(got.error, HasSubstr("PerfView /GCCollectOnly"));
}

TEST(EtlFile, RefusesWhatHasNoHeader) {
  EXPECT_FALSE(sniff_etl(std::string(512, 'x')));
  EXPECT_FALSE(sniff_etl(""));
  EXPECT_THAT(read_built_etl(EtlBuilder(8, false).finish().substr(0, 200)).error,
              HasSubstr("header"));
}

}  // namespace
}  // namespace gcconv::dotnet
