#include <gmock/gmock.h>

#include "emitters/table/saved_records.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/hotspot/profile.h"
#include "parsers/saved/saved_files.h"
#include "tests/support/recorded.h"
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// A saved run with these lines, each of which is given without its braces, source and run.
std::string saved_run(std::initializer_list<std::string> lines,
                      const std::string& identity = R"("runtime":"hotspot")") {
  const auto line = [](const std::string& members) {
    return R"({"source":"a","run":1,)" + members + "}\n";
  };
  const std::string run = identity + R"(,"start_s":0,"end_s":10,"covers_pauses":true)";
  std::string text =
      "{\"record\":\"header\",\"schema\":1}\n" + line(R"("record":"run_start",)" + run);
  for (const std::string& members : lines) text += line(members);
  return text + line(R"("record":"run",)" + run);
}

void expect_one_notice(const Recorded& got, const std::string& example) {
  ASSERT_EQ(got.diagnostics.size(), 1U);
  EXPECT_EQ(got.diagnostics[0].problem, Problem::kNotice);
  EXPECT_EQ(got.diagnostics[0].count, 1);
  EXPECT_THAT(got.diagnostics[0].message, HasSubstr(example));
}

TEST(SavedRecords, ComeBackAsTheyWereWritten) {
  const gcconv::Run run{.id = {"a", 1},
                        .format = dotnet::kEtl,
                        .runtime = &dotnet::kProfile,
                        .first = {0s},
                        .last = {400 * 24h + 1s}};
  Cycle cycle{.start = {400 * 24h + 1ns},
              .collector = dotnet::kServerGc,
              .cause = "Induced",
              .phases = {{.name = "Mark", .duration = 3ns}}};
  cycle.spaces[dotnet::kLoh].after = 5;
  cycle.figures.set(dotnet::kBackground, 1);
  Buffer out;
  const std::unique_ptr<RunSink> sink = open_saved_run(run, out);
  sink->on_cycle(cycle);
  sink->finish(run);

  const Recorded got = record(saved::read, out.view());
  EXPECT_THAT(got.diagnostics, testing::IsEmpty());
  EXPECT_EQ(got.runs.at(0).run.runtime, &dotnet::kProfile);
  const Cycle& back = got.runs[0].cycles.at(0);
  EXPECT_EQ(back.start.elapsed, cycle.start.elapsed);
  EXPECT_EQ(back.collector, dotnet::kServerGc);
  EXPECT_EQ(back.cause_class, CauseClass::kProgram);
  EXPECT_EQ(back.spaces[dotnet::kLoh].after, 5);
  EXPECT_EQ(back.spaces[hotspot::kHumongous].after, std::nullopt);
  EXPECT_EQ(back.figures[dotnet::kBackground], 1);
  EXPECT_EQ(back.phases.at(0).duration, 3ns);
}

TEST(SavedRecords, KeepTheCyclesOfAnUnknownCollectorKindOrFailure) {
  const Recorded got = record(
      saved::read,
      saved_run({R"("record":"cycle","kind":"young","collector":"C4","heap_after_bytes":7)",
                 R"("record":"cycle","kind":"regional","failure":"melted","collector":"G1")"}));
  expect_one_notice(got, "the collector 'C4'");
  const std::vector<Cycle>& cycles = got.runs.at(0).cycles;
  ASSERT_EQ(cycles.size(), 2U);
  EXPECT_FALSE(cycles[0].collector.known());
  EXPECT_EQ(cycles[0].heap.after, 7);
  EXPECT_EQ(cycles[1].kind, CycleKind::kUnknown);
  EXPECT_EQ(cycles[1].collector, hotspot::kG1);
}

TEST(SavedRecords, PassOverUnknownRecordsSamplesAndMarkers) {
  const Recorded got =
      record(saved::read,
             saved_run({R"("record":"phase","name":"of the next","duration_ms":1)",
                        R"("record":"weather")", R"("record":"sample","name":"c4_pages","value":1)",
                        R"("record":"marker","kind":"deploy")",
                        R"("record":"pause","duration_ms":2,"colour":"red")"}));
  expect_one_notice(got, "'weather'");
  const RecordedRun& run = got.runs.at(0);
  EXPECT_EQ(run.samples.size() + run.markers.size(), 0U);
  EXPECT_EQ(run.pauses.at(0).duration, 2ms);
  EXPECT_THAT(run.pauses[0].phases, testing::IsEmpty());
}

TEST(SavedRecords, StillCallAValueOfTheWrongTypeDamage) {
  const Recorded got = record(saved::read, saved_run({R"("record":"cycle","collector":4)"}));
  EXPECT_TRUE(got.has(Problem::kDamaged));
}

TEST(SavedFiles, AreRecognisedWithTheirKeysInAnyOrder) {
  EXPECT_TRUE(saved::sniff(R"({"schema":1,"record":"header"})"));
  EXPECT_TRUE(saved::sniff(R"({"gc_id":1,"run":1,"record":"weather","source":"a"})"
                           "\n{\"gc"));
  EXPECT_TRUE(saved::sniff(
      "{\n \"runs\": [\n {\"pid\": 1, \"runtime_version\": null, \"cycles\": 3, \"sou"));
  EXPECT_TRUE(saved::sniff(R"({"runtime_version":"21","pauses":3,"run":1,"source":"caf)"
                           "\xc3"));
}

TEST(SavedFiles, AreNotSeenInOtherJson) {
  EXPECT_FALSE(saved::sniff(R"({"log":"{\"record\":\"header\",\"schema\":1}","stream":"stdout"})"));
  EXPECT_FALSE(saved::sniff(R"({"event":{"record":"header","schema":1}})"));
  EXPECT_FALSE(saved::sniff(R"({"runs":[{"tool":"lint"}],"version":"2.1.0"})"));
  EXPECT_FALSE(saved::sniff("{Heap before GC invocations=1 (full 0):\n"));
}

using LaterRelease = Shell;

TEST_F(LaterRelease, HasARuntimeThatGetsFiguresButNoJvmAdvice) {
  write("saved.jsonl", saved_run({R"("record":"pause","start_s":1,"duration_ms":2000)",
                                  R"("record":"cycle","start_s":1,"kind":"full","complete":true)"},
                                 R"("runtime":"beam","format":"beam-trace")"));
  EXPECT_EQ(out("gcconv summary --strict --format csv --no-header --columns "
                "runtime,cycles,throughput_pct saved.jsonl"),
            ",1,80.0\n");
  EXPECT_THAT(out("gcconv diagnose saved.jsonl; gcconv summary saved.jsonl"),
              AllOf(HasSubstr("long-pause"), testing::Not(testing::ContainsRegex("-X|JDK"))));
}

TEST_F(LaterRelease, HasMetricsThatArePassedOverWithOneNotice) {
  write("saved.json", R"({"schema":1,"runs":[{"pauses":3,"joy_pct":1},{"pauses":4,"joy_pct":2}]})");
  const Finished got =
      sh("gcconv summary --strict --format csv --no-header --columns pauses saved.json");
  EXPECT_EQ(got.status, 0);
  EXPECT_EQ(got.out, "3\n4\n");
  EXPECT_EQ(got.err,
            "gcconv: saved.json: passed over what only a later release knows, such as the metric "
            "'joy_pct'; the rest was read\n");
}

}  // namespace
}  // namespace gcconv::test
