// Chunks: their layouts, how they make up runs, and what happens when they are damaged.
#include <algorithm>
#include <numeric>
#include <random>
#include <string>

#include "model/runtimes/hotspot/profile.h"
#include "tests/parsers/jfr/chunk_writer.h"
#include "tests/parsers/jfr/support.h"

namespace gcconv::jfr::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

// Ten seconds from `from`, with one collection.
ChunkWriter chunk_with(GcId id, Nanos from = {}) {
  ChunkWriter chunk(from, from + 10s);
  chunk.stop(id, "G1New", from + 1s, 5ms);
  return chunk;
}

std::string with_header_field(std::string bytes, std::size_t offset, std::uint64_t value) {
  return bytes.replace(offset, 8, big_endian(value));
}

TEST(JfrBinary, SniffsTheMagicNumber) {
  EXPECT_TRUE(sniff_binary(chunk_with(1).bytes().substr(0, 512)));
  EXPECT_TRUE(sniff_binary("FLR\0\0\0\0\x09"s));
  EXPECT_FALSE(sniff_binary("FLR"));
  EXPECT_FALSE(sniff_binary("FLR log"));
}

TEST(JfrBinary, AssumesNoTypeIdTickRateOrPlaceOfMetadata) {
  for (const std::uint64_t first_id : {20, 127, 100'000}) {
    for (const bool metadata_last : {false, true}) {
      ChunkWriter chunk(24h * 400, 24h * 401);
      chunk.first_type_id = first_id;
      chunk.metadata_last = metadata_last;
      chunk.ticks_per_nanosecond = 3;
      chunk.stop(7, "G1Full", 24h * 400 + 1s, 5ms);
      const RecordedRun run = only_run(chunk.bytes());
      ASSERT_EQ(run.pauses.size(), 1U);
      EXPECT_EQ(run.pauses[0].duration, 5ms);
      EXPECT_EQ(run.pauses[0].start.elapsed, 24h * 400 + 1s);
      EXPECT_EQ(run.pauses[0].start.wall, ChunkWriter::kJvmStart + 24h * 400 + 1s);
      EXPECT_EQ(run.pauses[0].name.view(), "Pause Full");
    }
  }
}

TEST(JfrBinary, FindsFieldsByName) {
  ChunkWriter chunk;
  chunk.add("jdk.GarbageCollection", 1s, 5ms,
            {{"cause", "System.gc()"s}, {"novel", "x"s}, {"name", "G1Full"s}, {"gcId", 7}});
  const Cycle cycle = cycle_with_id(only_run(chunk.bytes()), 7);
  EXPECT_EQ(cycle.cause.view(), "System.gc()");
  EXPECT_EQ(cycle.pause_time, std::nullopt);
}

TEST(JfrBinary, SkipsUnwantedEventsOfAnySize) {
  ChunkWriter chunk;
  std::vector<GcId> ids;
  for (const std::size_t size : {0, 100, 127, 20'000, 131'000, 131'072, 700'000, 3}) {
    chunk.add("jdk.InitialEnvironmentVariable", 1s, {}, {{"value", std::string(size, 'x')}});
    ids.push_back(std::ssize(ids));
    chunk.stop(ids.back(), "G1New", 1s * ids.size(), 5ms);
  }
  const Recorded recorded = record(read_binary, chunk.bytes(), 4099);
  EXPECT_EQ(ids_of(only_run(recorded).pauses), ids);
  EXPECT_TRUE(recorded.diagnostics.empty());
}

TEST(JfrBinary, PutsEventsOfAnyOrderIntoTimeOrder) {
  std::mt19937 random(1);
  // From nearly in order to wholly shuffled.
  for (const std::size_t reach : {3, 40, 600}) {
    std::vector<GcId> ids(600);
    std::iota(ids.begin(), ids.end(), 0);
    std::vector<GcId> written = ids;
    for (auto part = written.begin(); part != written.end(); part += static_cast<int>(reach)) {
      std::shuffle(part, part + static_cast<int>(reach), random);
    }
    ChunkWriter chunk;
    for (const GcId id : written) {
      chunk.heap(id, "Before GC", 10ms * id, kMiB);
      chunk.stop(id, "G1New", 10ms * id, 5ms);
      chunk.add("jdk.G1BasicIHOP", 10ms * id + 1ms, {}, {{"gcId", id}, {"threshold", id}});
    }
    const RecordedRun run = only_run(chunk.bytes());
    EXPECT_EQ(ids_of(run.pauses), ids);
    EXPECT_EQ(ids_of(run.samples), ids);
  }
}

TEST(JfrBinary, ChunksOfOneJvmAreOneRun) {
  const RecordedRun run = only_run(chunk_with(1).bytes() + chunk_with(2, 10s).bytes());
  EXPECT_THAT(ids_of(run.cycles), ElementsAre(1, 2));
  EXPECT_EQ(run.run.first.elapsed, 0s);
  EXPECT_EQ(run.run.last.elapsed, 20s);
  EXPECT_TRUE(run.markers.empty());
}

TEST(JfrBinary, AMissingChunkIsAGap) {
  const Recorded recorded = record(read_binary, chunk_with(1).bytes() + chunk_with(9, 30s).bytes());
  const RecordedRun run = only_run(recorded);
  ASSERT_EQ(run.losses.size(), 1U);
  EXPECT_EQ(run.losses[0].start.elapsed, 10s);
  EXPECT_EQ(run.losses[0].duration, 20s);
  EXPECT_THAT(message_of(recorded, Problem::kGap), HasSubstr("20.0 s"));
}

TEST(JfrBinary, AnotherJvmIsAnotherRun) {
  ChunkWriter later = chunk_with(2, 10s);
  later.jvm_start += 1h;
  EXPECT_EQ(record(read_binary, chunk_with(1).bytes() + later.bytes()).runs.size(), 2U);

  // Started together, so only the pid tells.
  ChunkWriter one = chunk_with(1);
  ChunkWriter other = chunk_with(2, 10s);
  one.identify(100);
  other.identify(200);
  const Recorded recorded = record(read_binary, one.bytes() + other.bytes());
  ASSERT_EQ(recorded.runs.size(), 2U);
  EXPECT_EQ(recorded.runs[1].run.pid, 200);

  const std::string real = recording("jdk25-parallel-chunks");
  const Recorded three = record(read_binary, real + real + recording("jdk8-g1-plain"));
  ASSERT_EQ(three.runs.size(), 3U);
  EXPECT_EQ(three.runs[1].pauses.size(), printed("jdk25-parallel-chunks", "GCPhasePause").size());
  EXPECT_EQ(three.runs[2].run.collector, hotspot::kG1);
}

TEST(JfrBinary, AProfilersChunkDoesNotSplitARun) {
  ChunkWriter foreign(1h, 2h);
  foreign.jvm_start -= 1h;
  foreign.add("jdk.ExecutionSample", 1h, {}, {});
  const std::string bytes = chunk_with(1).bytes() + foreign.bytes() + chunk_with(2, 10s).bytes();
  EXPECT_THAT(ids_of(only_run(bytes).cycles), ElementsAre(1, 2));
}

TEST(JfrBinary, RefusesOtherFormatsByName) {
  EXPECT_THAT(record(read_binary, "FLR\0\0\0\0\x09"s + std::string(100, 'x')).error,
              HasSubstr("format 0.9"));
  EXPECT_THAT(record(read_binary, "FLR\0\0\3\0\0"s).error, HasSubstr("format 3.0"));
}

TEST(JfrBinary, NoGcEventsNamesTheSettings) {
  ChunkWriter chunk;
  chunk.identify(1);
  const auto reader = [](BufferedInput& input, Reading& reading) {
    EXPECT_THROW(read_binary(input, reading), NotGcData);
  };
  record(reader, chunk.bytes());
  const Recorded recorded = record(read_binary, chunk.bytes());
  EXPECT_THAT(recorded.error, HasSubstr("settings=default"));
  EXPECT_TRUE(recorded.runs.empty());
}

TEST(JfrBinary, ACutFileGivesItsWholeChunksAndTheOffset) {
  const std::string first = chunk_with(1).bytes();
  const std::string second = chunk_with(2, 10s).bytes();
  for (std::size_t kept = 1; kept < second.size(); ++kept) {
    const Recorded recorded = record(read_binary, first + second.substr(0, kept));
    ASSERT_THAT(ids_of(only_run(recorded).cycles), ElementsAre(1));
    ASSERT_THAT(message_of(recorded, Problem::kCutOff),
                HasSubstr("cut off at byte " + std::to_string(first.size() + kept)));
  }
  EXPECT_THAT(record(read_binary, first.substr(0, 200)).error, HasSubstr("cut off at byte 200"));
}

TEST(JfrBinary, TheCopyOfAHeaderInsideAChunkBeginsNoOther) {
  const std::string whole = recording("jdk25-parallel-chunks");
  const std::size_t kept = whole.size() - 9;  // the chunk ends with such a copy
  const Recorded recorded = record(read_binary, whole.substr(0, kept));
  EXPECT_EQ(recorded.diagnostics.size(), 1U);
  EXPECT_THAT(message_of(recorded, Problem::kCutOff),
              HasSubstr("cut off at byte " + std::to_string(kept)));
}

TEST(JfrBinary, ReadsTheLaterNamesOfIhop) {
  ChunkWriter chunk = chunk_with(1);
  chunk.add("jdk.G1AdaptiveIHOP", 1s, {},
            {{"gcId", 1}, {"predictedConcurrentCycleDuration", Nanos(250ms)}});
  chunk.add("jdk.UnsignedIntFlag", 1s, {}, {{"name", "G1IHOP"s}, {"value", 30}});
  const RecordedRun run = only_run(chunk.bytes());
  ASSERT_EQ(run.samples.size(), 1U);
  EXPECT_EQ(run.samples[0].kind->name, "g1_adaptive_ihop_marking_ms");
  EXPECT_EQ(run.samples[0].value, 250);
  EXPECT_EQ(run.settings.at(0).name, "G1IHOP");
  EXPECT_EQ(run.settings.at(0).value, "30");
}

TEST(JfrBinary, ChunksAfterACutOneAreRead) {
  for (const char* stem : {"jdk8-g1-plain", "jdk21-g1-churn"}) {
    const std::string cut = recording(stem);
    for (std::size_t kept = 100; kept < cut.size(); kept += 9973) {
      SCOPED_TRACE(std::to_string(kept) + " bytes of " + stem);
      const Recorded recorded =
          record(read_binary, cut.substr(0, kept) + recording("jdk25-serial-pressure"));
      EXPECT_EQ(only_run(recorded).run.collector, hotspot::kSerial);
      EXPECT_FALSE(recorded.diagnostics.empty());
    }
  }
}

TEST(JfrBinary, ImpossibleHeadersAreRefused) {
  const std::string good = chunk_with(1).bytes();
  const auto error = [&](std::size_t offset, std::uint64_t value) {
    return record(read_binary, with_header_field(good, offset, value)).error;
  };
  EXPECT_THAT(error(8, std::uint64_t{1} << 40), HasSubstr("the limit is 1 GiB"));
  EXPECT_THAT(error(8, kGiB), HasSubstr("cut off"));
  EXPECT_THAT(error(24, 0), HasSubstr("before it first flushed"));
  EXPECT_THAT(error(24, good.size()), HasSubstr("metadata outside"));
  EXPECT_THAT(error(32, INT64_MAX), HasSubstr("impossible time"));
  EXPECT_THAT(error(48, INT64_MIN), HasSubstr("impossible time"));
  EXPECT_THAT(error(56, 0), HasSubstr("tick rate"));
}

TEST(JfrBinary, NestingInMetadataIsCapped) {
  std::string tree;
  for (int i = 0; i < 100'000; ++i) tree += "\0\0\1"s;  // a name, no attributes, one child
  const std::string metadata = record_of(0, "\0\0\0\1"s + utf8_string("a") + tree);
  const std::string header = chunk_with(1).bytes().substr(0, 68);
  EXPECT_THAT(
      record(read_binary, with_header_field(header, 8, 68 + metadata.size()) + metadata).error,
      HasSubstr("nested too deeply"));
}

TEST(JfrBinary, ABrokenChainCostsOnlyTheRestOfItsChunk) {
  ChunkWriter broken;
  const auto collect = [&](GcId id) {
    broken.add("jdk.GarbageCollection", 1s * id, 5ms, {{"gcId", id}, {"name", "G1New"s}});
  };
  collect(1);
  broken.add_bytes("\0"s);
  collect(2);
  const Recorded recorded = record(read_binary, broken.bytes() + chunk_with(3, 10s).bytes());
  EXPECT_THAT(ids_of(only_run(recorded).cycles), ElementsAre(1, 3));
  EXPECT_THAT(message_of(recorded, Problem::kUnreadData), HasSubstr("size is impossible"));
}

TEST(JfrBinary, AnImpossibleValueIsUnknownAndAnImpossibleTimeCostsItsEvent) {
  ChunkWriter chunk = chunk_with(1);
  chunk.heap(1, "Before GC", 1s, INT64_MAX);
  chunk.heap(1, "After GC", 1s + 5ms, kMiB);
  chunk.stop(2, "G1New", 2s, -5ms);
  const Recorded recorded = record(read_binary, chunk.bytes());
  const RecordedRun run = only_run(recorded);
  ASSERT_THAT(ids_of(run.cycles), ElementsAre(1));
  EXPECT_EQ(run.cycles[0].heap.before, std::nullopt);
  EXPECT_EQ(run.cycles[0].heap.after, kMiB);
  EXPECT_THAT(message_of(recorded, Problem::kDamaged), HasSubstr("impossible heapUsed"));
  EXPECT_THAT(message_of(recorded, Problem::kUnreadData), HasSubstr("impossible time"));
}

TEST(JfrBinary, RandomDamageNeverBreaksTheContract) {
  ChunkWriter chunk = chunk_with(1);
  chunk.heap(2, "Before GC", 2s, kMiB);
  chunk.pause(2, "Pause Remark", 3s, 1ms);
  chunk.collection(2, "G1Old", 2s, 2s, 1ms);
  const std::string good = chunk.bytes() + chunk_with(3, 10s).bytes();
  std::mt19937 random(2);
  for (int i = 0; i < 2000; ++i) {
    std::string bytes = good;
    for (int j = 0; j < 3; ++j) bytes[random() % bytes.size()] = static_cast<char>(random());
    ASSERT_EQ(breach_by(read_binary, bytes), "") << "round " << i;
  }
}

}  // namespace
}  // namespace gcconv::jfr::test
