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

}  // namespace
}  // namespace gcconv::test
