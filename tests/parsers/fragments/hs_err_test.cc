// Values are from the end of the GC log that the same JVM wrote.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class HsErr : public Shell {
 protected:
  // The first letter of each cycle's kind.
  std::string kinds_in(const std::string& input) const {
    return out("gcconv convert --to csv --table cycles --columns kind --no-header " + input +
               " | cut -c1 | tr -d '\\n'");
  }
};

TEST_F(HsErr, TellsTheKindsOfTheLastCollections) {
  const struct {
    const char* name;
    const char* collector;
    const char* kinds;
  } cases[] = {{"jdk8-parallel", "Parallel", "yyfyf"},  {"jdk8-cms", "CMS", "yyyff"},
               {"jdk11-serial", "Serial", "yyyfyyfff"}, {"jdk17-g1", "G1", "yyyyyyyyff"},
               {"jdk17-zgc", "ZGC", "oooooooooo"},      {"jdk25-serial", "Serial", "yyyff"},
               {"jdk25-g1", "G1", "yyyyyyyyff"}};
  for (const auto& known : cases) {
    const std::string input = std::string("data/fragments/hs-err-") + known.name + ".log";
    const Json all = runs(input);
    ASSERT_EQ(all.items.size(), 1U) << input;
    EXPECT_EQ(all.at(0)["collector"], known.collector);
    EXPECT_EQ(all.at(0)["heap_max_bytes"].number(), 48 << 20) << input;
    EXPECT_EQ(kinds_in(input), known.kinds) << input;
  }
}

TEST_F(HsErr, GivesSizesButNoPauses) {
  const std::string input = "data/fragments/hs-err-jdk8-parallel.log";
  const Json run = runs(input).at(0);
  EXPECT_EQ(run["pid"], "24951");
  EXPECT_EQ(run["runtime_version"], "1.8.0_472-b08");
  // Each generation is rounded down by itself.
  EXPECT_NEAR(run["heap_before_max_bytes"].number(), 14466 * 1024, 1024);
  EXPECT_EQ(run["heap_after_last_bytes"].number(), 11991 * 1024);
  for (const char* metric : {"pauses", "pause_max_ms", "pause_total_ms", "cycles_old"}) {
    EXPECT_TRUE(run[metric].is_null()) << metric;
  }
  EXPECT_THAT(sh("gcconv summary " + input).err, HasSubstr("counted 12 (full 4)"));
  EXPECT_THAT(out("gcconv summary " + input), HasSubstr("Longest cycle"));
}

TEST_F(HsErr, JudgesParallelsFirstCollectionByItsSizes) {
  out("sed '/^Event: 2.428 /,/^Event: 2.466 GC heap before/{/2.466 GC heap before/!d}' "
      "data/fragments/hs-err-jdk8-parallel.log > later.log");
  EXPECT_EQ(kinds_in("later.log"), "fyf");
}

TEST_F(HsErr, LeavesTheCollectionOfTheCrashUnfinished) {
  out("sed '/^Event: 2.466 GC heap after/,$d' "
      "data/fragments/hs-err-jdk8-parallel.log > crash.log");
  EXPECT_EQ(runs("crash.log").at(0)["cycles_unfinished"], "1");
  out("gcconv convert --to jsonl --table all crash.log > saved.jsonl");
  EXPECT_EQ(kinds_in("saved.jsonl"), kinds_in("crash.log"));
}

TEST_F(HsErr, CountsNoCyclesOfGenerationalZgc) {
  const Json run = runs("data/fragments/hs-err-jdk21-zgc-generational.log").at(0);
  EXPECT_TRUE(run["cycles"].is_null());
  EXPECT_FALSE(run["heap_after_last_bytes"].is_null());
}

TEST_F(HsErr, FindsTheOutOfMemoryErrorAndBlamesNoFullCollection) {
  EXPECT_THAT(
      json("gcconv diagnose --format json data/fragments/hs-err-jdk17-g1.log")["findings"].column(
          "rule"),
      ElementsAre("out-of-memory"));
}

TEST_F(HsErr, WarnsOfAMissingEvent) {
  out("sed '/^Event: 2.010 /,+6!{/^Event: 2.0[2-9].* before/d}' "
      "data/fragments/hs-err-jdk17-g1.log > holed.log");
  EXPECT_THAT(sh("gcconv summary holed.log").err, HasSubstr("is missing"));
}

TEST_F(HsErr, IsRefusedWithAnEmptyHistory) {
  write("hs_err.log", "GC Heap History (0 events):\nNo events\n");
  expect_error("gcconv summary hs_err.log", "GC Heap History of this hs_err file is empty");
}

}  // namespace
}  // namespace gcconv::test
