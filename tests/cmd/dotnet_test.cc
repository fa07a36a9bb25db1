// The commands on .NET traces. testdata/dotnet/README.md says where the values come from.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;
using Dotnet = Shell;

TEST_F(Dotnet, IterationsGivesTheCostOfAnOperation) {
  const Json run =
      json("gcconv iterations --format json data/dotnet/net10-bench-no-overhead.nettrace")["runs"]
          .at(0);
  EXPECT_EQ(run["workload_iterations"], "8");
  EXPECT_EQ(run["operations"], "9637");
  EXPECT_NEAR(run["time_ns_per_op"].number(), 73.404, 0.001);
  EXPECT_NEAR(run["allocated_bytes_per_op"].number(), 1088, 1);
  EXPECT_EQ(out("gcconv iterations data/dotnet/synthetic-pmc.etl --format csv --columns "
                "counter_123_per_op --no-header"),
            "3.0\n");
  EXPECT_THAT(out("gcconv convert --to chrome-trace data/dotnet/synthetic-pmc.etl"),
              HasSubstr(R"("cat":"iteration","name":"workload")"));
}

TEST_F(Dotnet, IterationsSaysWhatIsWrongWithTheWindows) {
  expect_error("gcconv iterations data/dotnet/net8-bench-unpaired.nettrace", "stop");
  expect_error("gcconv iterations data/dotnet/net6-ws-background.nettrace",
               "BenchmarkDotNet.EngineEventSource");
}

TEST_F(Dotnet, AZippedTraceIsReadWithoutAWordOnWhatIsBesideIt) {
  const Finished finished =
      sh("echo log > LogFile.txt; zip -qj t.etl.zip LogFile.txt data/dotnet/synthetic-pmc.etl; "
         "gcconv summary t.etl.zip --format csv --no-header --columns "
         "source,pid,gen2_blocking_cycles");
  EXPECT_EQ(finished.out + finished.err, "t.etl.zip/synthetic-pmc.etl,2000,1\n");
}

TEST_F(Dotnet, ProcessesAreChosenByPidOrName) {
  EXPECT_THAT(runs("data/dotnet --process 'BENCH.exe'").column("pid"), ElementsAre("2000"));
  EXPECT_THAT(runs("data/dotnet --pid 2000 --pid 1").column("process"), ElementsAre("Bench"));
  expect_error("gcconv summary data/dotnet/synthetic-pmc.etl --pid 1",
               "no process with GC data matches");
}

TEST_F(Dotnet, RunsAreShownAndChosenByTheirEntryAssembly) {
  const std::string inputs =
      "data/dotnet/net8-ws-fill.nettrace.gz data/allocations/net8-server.nettrace";
  EXPECT_THAT(out("gcconv summary " + inputs), ContainsRegex("pid +process +entry_assembly"));
  EXPECT_THAT(runs(inputs).column("entry_assembly"), ElementsAre("Workload", "Shop"));
  EXPECT_THAT(runs(inputs + " -q --process shop.dll").column("process"), ElementsAre("dotnet"));
}

// The figures are the programs' own, from GC.GetTotalAllocatedBytes.
TEST_F(Dotnet, AllocationFollowsFromTheHeapSizesWithoutTicks) {
  for (const auto& [name, truth] : {std::pair("net8-server-collect", 1275726784.0),
                                    std::pair("net10-ws-large-collect", 1262635072.0)}) {
    const std::string file = "data/dotnet/" + std::string(name) + ".nettrace.gz";
    EXPECT_NEAR(runs(file).at(0)["allocated_bytes"].number(), truth, 0.05 * truth) << name;
    EXPECT_EQ(runs(file).at(0)["bounds"]["allocated_bytes"], "estimate");
  }
}

// The program keeps all that it allocates, in a heap of 64 MiB.
TEST_F(Dotnet, AFullHeapShowsWithoutExceptionEvents) {
  const std::string file = "data/dotnet/net8-ws-fill.nettrace.gz";
  const Json findings = json("gcconv diagnose --format json " + file)["findings"];
  EXPECT_EQ(findings.at(0)["rule"], "heap-too-full");
  EXPECT_EQ(findings.at(1)["rule"], "out-of-memory");
  EXPECT_THAT(findings.at(1)["message"].text, HasSubstr("probably"));
  EXPECT_LT(runs(file).at(0)["promoted_bytes"].number(), 64 << 20);
  EXPECT_EQ(
      out("gcconv convert --to csv --columns generation_reason,compacted " + file + " | tail -1"),
      "last-before-oom,true\n");
}

TEST_F(Dotnet, AnExceptionEventShowsOutOfMemory) {
  out(R"(sed '0,/<Event MSec= *"16[0-9]\.[0-9]*"\(.*\)EventName="GC\/FreeSegment"/ s/EventName="GC\/FreeSegment"/EventName="Exception\/Start" ExceptionType="System.OutOfMemoryException"/' data/dotnet/*.etl.xml > oom.xml)");
  EXPECT_THAT(out("gcconv diagnose --format jsonl oom.xml | grep '\"out-of-memory'"),
              HasSubstr("the heap was not full"));
}

// A separate reader counts 194 waits in the one file, and 8 compacting collections in the other.
TEST_F(Dotnet, ShowsWaitsHeapsAndMarkTimes) {
  EXPECT_EQ(runs("data/dotnet/net8-ws-large-wait.nettrace.gz").at(0)["allocation_stalls"], "194");
  const std::string server = "data/dotnet/net8-server-collect.nettrace.gz";
  const Json run = runs(server).at(0);
  EXPECT_TRUE(run["allocation_stalls"].is_null());
  EXPECT_EQ(run["compacting_cycles"], "8");
  EXPECT_EQ(run["heaps_max"], "2");
  const Json datas = runs("data/dotnet/net10-server-datas.nettrace").at(0);
  EXPECT_LT(datas["heaps_min"].number(), datas["heaps_max"].number());
  EXPECT_EQ(out("gcconv convert --to csv --columns generation_reason " + server + " | tail -1"),
            "induced\n");
}

// In the dump, the first GC's marks are at 164.7122, 164.7134 and 164.7236 ms.
TEST_F(Dotnet, MarkTimesAreTheTimeBetweenTheRootsEvents) {
  const Json phases = json(
      "gcconv convert --to json --table phases --limit 3 "
      "data/dotnet/net10-bench-no-overhead.nettrace")["rows"];
  EXPECT_THAT(phases.column("name"),
              ElementsAre("Mark from Stacks", "Mark from Finalizer Queue", "Mark from Handles"));
  EXPECT_NEAR(phases.at(1)["duration_ms"].number(), 0.0012, 0.0002);
  EXPECT_NEAR(phases.at(2)["duration_ms"].number(), 0.0102, 0.0002);
}

// The service had GCHeapHardLimit=A800000 and 140 MiB live, and threw no exception.
TEST_F(Dotnet, AHeapNearItsLimitLeadsAndIsNoException) {
  const std::string file = " data/dotnet/net10-shop-tight-limit.nettrace.gz";
  EXPECT_EQ(runs(file).at(0)["heap_max_bytes"].number(), 0xA800000);
  EXPECT_THAT(out("gcconv convert --to csv --table settings --columns name,value,origin" + file),
              AllOf(HasSubstr("GCHeapHardLimit,176160768,user"), HasSubstr("gcServer,true"),
                    HasSubstr("GCDynamicAdaptationMode,true")));
  const Json findings = json("gcconv diagnose --format json" + file)["findings"];
  EXPECT_EQ(findings.at(0)["rule"], "heap-too-full");
  EXPECT_THAT(findings.column("rule"), Not(Contains("out-of-memory")));
  const Json sized = json("gcconv size --format jsonl" + file + " | jq 'select(.recommended)'");
  EXPECT_GE(sized["heap_bytes"].number(), 2 * 140 << 20);
  EXPECT_GE(sized["container_limit_bytes"].number() * 0.75, sized["heap_bytes"].number());
  EXPECT_TRUE(sized["cycles"].is_null());
  EXPECT_EQ(findings.at(0)["flags"].text, sized["flags"].text);
}

TEST_F(Dotnet, EveryCommandNamesTheCallerOfGcCollect) {
  for (const std::string command : {"diagnose", "summary"}) {
    EXPECT_THAT(
        out("gcconv " + command + " data/dotnet/net10-shop-induced.nettrace.gz | tr -s ' \\n' ' '"),
        HasSubstr("The caller is Program+"));
  }
}

TEST_F(Dotnet, TheCyclesAllocationAddsUpToTheRuns) {
  const std::string file = " data/dotnet/net10-ws-loh-poh-verbose.nettrace*";
  EXPECT_EQ(
      json("gcconv convert --to jsonl" + file + " | jq -s 'map(.allocated_bytes) | add'").number(),
      runs(file).at(0)["allocated_bytes"].number());
}

TEST_F(Dotnet, ASharedPauseCountsWithItsShareOnThePage) {
  const std::string file = " data/dotnet/net10-shop-tight-limit.nettrace.gz";
  EXPECT_THAT(out("gcconv convert" + file + " --to csv --table pauses"),
              HasSubstr("Gen0 and Gen2 Background Start"));
  // Its first background collection has 374 ms of a pause of 839 ms.
  EXPECT_THAT(out("gcconv summary" + file), ContainsRegex("background gen2 [^\n]* 37. ms\n"));
}

TEST_F(Dotnet, OneShortInducedCollectionIsOnlyANote) {
  EXPECT_EQ(out("gcconv diagnose --format csv --columns rule,severity "
                "data/dotnet/net10-ws-large-collect.nettrace.gz | grep explicit"),
            "explicit-gc,note\n");
}

}  // namespace
}  // namespace gcconv::test
