// A large input is read on two threads, which must not show.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

class Threads : public Shell {};

TEST_F(Threads, GiveTheSameOutputAndMessagesAsOne) {
  out(R"(awk 'BEGIN { for (i = 0; i < 60000; ++i)
           printf "[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) 9M->1M(40M) 1.%03dms\n", i + 1, i, i % 997 }' > big.log
         gzip -1k big.log; zstd -q big.log; tar -czf big.tar.gz big.log
         head -c -9000 big.log.gz > cut.gz
         { head -c 3000000 big.log; head -c 300000 /dev/zero; tail -c +3000001 big.log; } > holed.log
         mkdir set; head -n 30000 big.log > set/gc.log.0; tail -n +30001 big.log > set/gc.log)");
  for (const std::string input : {"big.log.zst", "big.tar.gz", "cut.gz", "holed.log", "set"}) {
    const std::string command = "gcconv convert --to csv --table pauses " + input;
    const Finished alone = sh(command + " -j 1");
    const Finished helped = sh(command + " -j 2");
    EXPECT_GT(alone.out.size(), 3'000'000U) << input;
    EXPECT_TRUE(alone.out == helped.out) << input;
    EXPECT_EQ(alone.err, helped.err);
    EXPECT_EQ(alone.status, helped.status);
  }
  EXPECT_EQ(out("gcconv summary big.log -j 2 --format csv --no-header --columns pauses"),
            "60000\n");
}

}  // namespace
}  // namespace gcconv::test
