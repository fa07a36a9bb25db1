#include "parsers/sources/rotation.h"

#include <gmock/gmock.h>

#include "parsers/sources/source.h"

namespace gcconv::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

Extent undated(Nanos from, Nanos to, GcId first_id, GcId last_id, bool live = false) {
  return {{.uptime = from, .id = first_id}, {.uptime = to, .id = last_id}, live};
}

TEST(RotatedNames, LoseTheirNumberDateAndCompression) {
  for (const char* name :
       {"d/gc.log.3", "d/gc.log.1.gz", "d/gc.log-20260314.zst", "d/gc.log.20260314-031158"}) {
    EXPECT_EQ(rotated_name(name).base, "d/gc.log") << name;
    EXPECT_FALSE(rotated_name(name).live) << name;
  }
  EXPECT_TRUE(rotated_name("gc.log.3.current").live);
  EXPECT_FALSE(rotated_name("gc1.log").numbered);
}

TEST(RotatedNames, GroupFilesOfOneFolderInThePlaceOfTheFirst) {
  std::vector<std::string> sources;
  for (const Source& source :
       group_into_sources({{"a/gc.log.1"}, {"b/gc.log"}, {"a/gc.log"}, {"c/gc.log.0"}})) {
    sources.push_back(std::string(source.name.view()) + " " + std::to_string(source.files.size()));
  }
  EXPECT_THAT(sources, ElementsAre("a/gc.log 2", "b/gc.log 1", "c/gc.log.0 1"));
}

TEST(RotationOrder, GoesByDateWhereThereAreDates) {
  const auto dated = [](Nanos time, Nanos uptime) {
    return Extent{.first = {WallTime(time), uptime}};
  };
  EXPECT_THAT(oldest_first({dated(3h, 1s), dated(1h, 50s), dated(2h, 9s)}), ElementsAre(1, 2, 0));
}

TEST(RotationOrder, KeepsEachProcessesFilesTogetherWithoutDates) {
  const std::vector<Extent> files{undated(12s, 20s, 8, 15, true), undated(31s, 60s, 51, 99),
                                  undated(0s, 12s, 0, 7), undated(0s, 31s, 0, 50)};
  EXPECT_THAT(oldest_first(files), ElementsAre(3, 1, 2, 0));
}

TEST(RotationOrder, MeasuresWhereAFileStartsAndEnds) {
  MemorySource text(
      "[5.000s][info][gc] GC(7) Pause Young (Allocation Failure) 9M->1M(40M) 1.000ms\n"
      "[8.000s][info][gc] GC(8) Pause Young (Allocation Failure) 9M->1M(40M) 1.000ms\n");
  BufferedInput input(text);
  const Extent extent = measure_extent(input).value();
  EXPECT_EQ(extent.first.uptime, 5s);
  EXPECT_EQ(extent.first.id, 7);
  EXPECT_EQ(extent.last.uptime, 8s);
  EXPECT_EQ(extent.last.id, 8);
}

}  // namespace
}  // namespace gcconv::test
