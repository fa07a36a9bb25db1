// Commands read no more than they need, and say so when the machine gives out.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Cost : public Shell {
 protected:
  // Writes a pause for each second, until nobody reads them.
  static std::string endless_log() {
    return R"({ awk 'BEGIN { for (i = 0;; i++) printf "[%d000ms][info][gc] GC(%d) Pause Young )"
           R"((Allocation Failure) 9M->1M(40M) 2.000ms\n", 1773457860 + i, i }' || true; })";
  }
  static constexpr const char* kIds =
      "timeout 60 gcconv convert --to csv --no-header --columns gc_id ";
};

TEST_F(Cost, LimitAndUntilEndTheReading) {
  EXPECT_EQ(out(endless_log() + " | " + kIds + "--limit 3"), "0\n1\n2\n");
  EXPECT_EQ(out(endless_log() + " | " + kIds + "--until 1773457861.5"), "0\n1\n");
}

TEST_F(Cost, LimitAndUntilEndFollowing) {
  out(endless_log() + " | head -n 50 > gc.log");
  EXPECT_EQ(out(std::string(kIds) + "--follow gc.log --limit 3"), "0\n1\n2\n");
  EXPECT_EQ(out(std::string(kIds) + "--follow gc.log --until +1500ms"), "0\n1\n");
}

TEST_F(Cost, ItsOwnOutputIsNotRead) {
  out("mkdir d; cp data/scenarios/healthy.log d");
  const std::string saved = out("gcconv convert --to jsonl --table all d");
  EXPECT_EQ(out("timeout 60 gcconv convert --to jsonl --table all d > d/z.jsonl; cat d/z.jsonl"),
            saved);
  out("rm d/z.jsonl; gcconv report d -o d/r.html; cp d/r.html first; gcconv report d -o d/r.html; "
      "cmp first d/r.html");
}

TEST_F(Cost, AWrongOptionPointsToTheRightOne) {
  expect_error("gcconv convert --format csv data/scenarios/healthy.log", "--to");
  expect_error("gcconv summary --to csv data/scenarios/healthy.log", "--format");
}

// The sanitizers cannot start under a limit on address space.
#ifndef GCCONV_SANITIZED
TEST_F(Cost, ManyRestartsFitInLittleMemory) {
  out(R"(awk 'BEGIN { for (i = 0; i < 20000; i++) print "[0.005s][info][gc] Using Serial\n)"
      R"([1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(40M) 2." i "1ms" }' > gc.log)");
  EXPECT_EQ(out("ulimit -d 150000; gcconv summary --format csv --no-header gc.log | wc -l"),
            "20000\n");
}

TEST_F(Cost, ManyIntervalsAsTextFitInLittleMemory) {
  out(std::string(kWaitForRows) + "{ pause 1; pause 200000; } > gc.log");
  EXPECT_EQ(out("ulimit -d 120000; gcconv summary --every 1s gc.log | grep -c '^[0-9]'"),
            "200000\n");
}

TEST_F(Cost, TheSeriesOfManyFilesFitInLittleMemory) {
  out(R"(mkdir logs; awk 'BEGIN { for (i = 0; i < 10000; i++) { file = "logs/" i ".log"
    print "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(40M) 2.000ms" > file
    close(file) } }')");
  EXPECT_EQ(
      out("ulimit -d 40000; gcconv summary --format prometheus logs | grep -c '^gcconv_run_info'"),
      "10000\n");
}

TEST_F(Cost, RunningOutOfMemoryGetsASentence) {
  expect_error(endless_log() + " | (ulimit -d 40000; timeout 120 gcconv summary)",
               "not enough memory");
}

TEST_F(Cost, RunningOutOfThreadsGetsASentence) {
  const Finished read = sh("ulimit -s 4000000 -v 2000000; gcconv summary -j 4 data/scenarios");
  EXPECT_EQ(read.out, out("gcconv summary data/scenarios"));
  EXPECT_THAT(read.err, HasSubstr("of the 4 threads"));
}
#endif

}  // namespace
}  // namespace gcconv::test
