// `--follow`, and files that change while they are read.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Follow : public Shell {
 protected:
  // Follows gc.log, which has pause 1, while `script` runs. Between `hold` and `release` gcconv is
  // stopped, so all that happens there falls between two of its looks.
  void follow(const std::string& script) const {
    out(std::string(kWaitForRows) + R"sh(
      pause 1 > gc.log
      gcconv convert --to jsonl --table all --follow gc.log > records 2> warnings &
      follower=$!
      trap 'kill -KILL $follower 2>/dev/null || :' EXIT
      await() { timeout 20 bash -c "until grep -q '$1' $2; do sleep 0.02; done"; }
      seen() { await "\"pause\".*\"gc_id\":$1," records; }
      hold() { kill -STOP $follower; await 'T (stopped)' /proc/$follower/status; }
      release() { kill -CONT $follower; }
      seen 1
      )sh" +
        script + "\nkill $follower; wait $follower");
  }
  std::string ids() const {
    return out(
        "gcconv convert -q --to csv --no-header --table pauses --columns gc_id records | xargs");
  }
  std::string losses() const {
    return out(
        "gcconv convert -q --to csv --no-header --table losses "
        "--columns kind,start_s,duration_ms records");
  }
  void expect_whole(const std::string& wanted_ids) const {
    EXPECT_EQ(ids(), wanted_ids + "\n");
    EXPECT_EQ(losses(), "");
    EXPECT_EQ(out("cat warnings"), "");
  }
};

TEST_F(Follow, StaysWithAWriterThatGoesOnInTheRenamedFile) {
  follow(R"(mv gc.log gc.log.1; sleep 0.5; pause 2 >> gc.log.1; seen 2
            : > gc.log; sleep 0.5; pause 3 >> gc.log.1; seen 3
            pause 4 >> gc.log; seen 4)");
  expect_whole("1 2 3 4");
}

TEST_F(Follow, ReadsTheFilesBetweenQuickRotationsOfAJvm) {
  follow(R"(hold; pause 2 >> gc.log
            for i in 0 1 2; do mv gc.log gc.log.$i; pause $((i + 3)) > gc.log; done
            touch -r gc.log gc.log.*; release; seen 5)");
  expect_whole("1 2 3 4 5");
}

TEST_F(Follow, ReadsThoseOfLogrotateThoughTheyAreCompressed) {
  follow(R"(hold; pause 2 >> gc.log
            mv gc.log gc.log.3; pause 3 > gc.log.2; pause 4 > gc.log.1; pause 5 > gc.log
            gzip gc.log.3 gc.log.2; release; seen 5)");
  expect_whole("1 2 3 4 5");
}

TEST_F(Follow, TakesNoOldFileForANewOne) {
  out("sed 's/GC(/GC(9/' data/scenarios/healthy.log > gc.log.1");
  follow(R"(hold; gzip < gc.log.1 > gc.log.2.gz; mv gc.log gc.log.1; pause 2 > gc.log
            release; seen 2)");
  expect_whole("1 2");
}

TEST_F(Follow, TakesTheRestOfATruncatedFileFromItsCopy) {
  follow(R"(hold; pause 2 >> gc.log; cp gc.log gc.log.1
            for i in 3 4 5; do pause $i; done > gc.log; release; seen 5)");
  expect_whole("1 2 3 4 5");
}

// Each pause starts 1 ms before its line's time.
TEST_F(Follow, RecordsALossWhereAFileWasRewrittenWithoutACopy) {
  follow(R"(hold; { pause 2; pause 3; } > gc.log; release; seen 3
            hold; { pause 4; pause 5; } > gc.log; release; seen 5)");
  EXPECT_EQ(ids(), "1 2 3 4 5\n");
  EXPECT_EQ(losses(), "data,0.999,1000.000\ndata,2.999,1000.000\n");
  EXPECT_THAT(out("cat warnings"), HasSubstr("truncated or rewritten"));
}

TEST_F(Follow, RecordsALossWhereItsFileHasDroppedOutOfTheSet) {
  follow("hold; rm gc.log; pause 2 > gc.log.0; pause 3 > gc.log; release; seen 3");
  EXPECT_EQ(ids(), "1 2 3\n");
  EXPECT_EQ(losses(), "data,0.999,1000.000\n");
}

TEST_F(Follow, RecordsALossWhereAFileThatItLeftGrows) {
  follow(R"(mv gc.log gc.log.1; pause 2 > gc.log; seen 2
            pause 9 >> gc.log.1; await 'still written' warnings; pause 3 >> gc.log; seen 3)");
  EXPECT_EQ(losses(), "data,1.999,1000.000\n");
}

TEST_F(Follow, EndsWhenEitherPipeCloses) {
  const std::string start = std::string(kWaitForRows) + "pause 1 > gc.log; ";
  const std::string command = "timeout 20 gcconv convert --to csv --columns gc_id --follow ";
  EXPECT_EQ(out(start + command + "gc.log | head -n 2"), "gc_id\n1\n");
  EXPECT_EQ(out(start + "cat gc.log | " + command), "gc_id\n1\n");
  EXPECT_EQ(out(start + command + "<(cat gc.log)"), "gc_id\n1\n");
}

TEST_F(Follow, EndsAtAnInterruptThoughTheLogIsNeverQuiet) {
  out(std::string(kWaitForRows) + R"(
    pause 1 > gc.log
    for i in $(seq 2 3000); do pause $i >> gc.log; sleep 0.01; done &
    writer=$!; trap 'kill $writer' EXIT
    gcconv convert --to csv --follow gc.log > rows &
    rows 3; kill $!; wait $!; kill -0 $writer)");
}

// gcconv cannot get far while nobody reads its output, so the change comes in mid-file.
TEST_F(Follow, AFileThatChangesUnderAPlainReadingIsALoss) {
  out(R"(awk 'BEGIN { for (i = 1; i <= 200000; ++i)
           printf "[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) 9M->1M(40M) 1.000ms\n", i, i }' > whole.log)");
  for (const std::string jobs : {"1", "2"}) {
    for (const std::string change : {": > gc.log", "sed s/9M/8M/ whole.log > gc.log"}) {
      const Finished read =
          sh("cp whole.log gc.log; gcconv convert --to jsonl --table all gc.log -j " + jobs +
             " | { head -n 90000 > /dev/null; " + change + R"(; grep -c '"loss".*"data"'; })");
      EXPECT_EQ(read.out, "1\n") << jobs << change;
      EXPECT_THAT(read.err, HasSubstr("while it was read"));
    }
  }
}

}  // namespace
}  // namespace gcconv::test
