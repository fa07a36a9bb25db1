// Whatever the input, the readers keep the sink contract. Seeds are fixed.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "parsers/dotnet/etl_reader.h"
#include "parsers/dotnet/event_queue.h"
#include "parsers/dotnet/nettrace_reader.h"
#include "parsers/dotnet/xml_reader.h"
#include "tests/parsers/dotnet/nettrace_builder.h"
#include "tests/support/contract.h"
#include "tests/support/recorded.h"

namespace gcconv::dotnet {
namespace {

using namespace test::event_id;

TEST(DotnetAnyInput, CutAndCorruptedFiles) {
  const std::pair<void (*)(BufferedInput&, Reading&), const char*> files[] = {
      {read_nettrace, "fuzz/nettrace/version4"},
      {read_nettrace, "fuzz/nettrace/version6"},
      {read_etl, "fuzz/etl/plain"},
      {read_etl, "fuzz/etl/compressed"},
      {read_xml, "fuzz/etl_xml/background"}};
  std::mt19937 random(1);
  for (const auto& [read, name] : files) {
    const std::string whole = test::testdata(name);
    for (int round = 0; round < 300; ++round) {
      std::string bytes =
          whole.substr(0, round % 3 == 0 ? 1 + random() % whole.size() : whole.size());
      for (int i = 0; i < round % 8; ++i) {
        bytes[random() % bytes.size()] = static_cast<char>(random());
      }
      EXPECT_EQ(test::breach_by(read, bytes), "") << name << ", round " << round;
    }
  }
}

TEST(DotnetAnyInput, GcEventsInAnyOrder) {
  constexpr std::uint16_t kIds[] = {kSuspendBegin, kSuspendEnd,   kGcStart,
                                    kGcStop,       kRestartBegin, kRestartEnd};
  std::mt19937 random(2);
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  for (int round = 0; round < 100; ++round) {
    std::vector<test::WireEvent> events;
    for (std::uint64_t micros = 0; events.size() < 300; micros += below(4)) {
      const std::uint16_t id = kIds[below(6)];
      const std::uint32_t first = std::array{0, 1, 6}[below(3)];  // a reason, or a GC's number
      events.push_back(
          {micros, below(3), id, test::Wire().u32(first).u32(2).u32(0).u32(below(2)).str()});
    }
    const std::string file = test::NettraceBuilder(4, true).events(events).finish();
    EXPECT_EQ(test::breach_by(read_nettrace, file), "") << "round " << round;
  }
}

TEST(DotnetEventQueue, AgreesWithAStableSort) {
  std::mt19937 random(3);
  EventQueue queue;
  std::vector<std::pair<Nanos, Tid>> expected;
  std::vector<std::pair<Nanos, Tid>> released;
  const auto take = [&](const Event& event) { released.emplace_back(event.time, event.tid); };
  for (Tid i = 0; i < 5000; ++i) {
    const Nanos floor(i / 100 * 10);
    if (i % 100 == 0) queue.release_until(floor, take);
    expected.emplace_back(floor + Nanos(random() % 30), i);
    queue.push({.time = expected.back().first, .tid = i});
  }
  EXPECT_GT(released.size(), 4000U);
  queue.release_all(take);
  std::ranges::sort(expected);
  EXPECT_EQ(released, expected);
}

}  // namespace
}  // namespace gcconv::dotnet
