// Pasted, repeated and partial logs are read right, or say what they lack.
#include "tests/support/clean_logs.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Damage : public CleanLogs {
 protected:
  void expect_counted_once(const std::string& log, const std::string& filter) const {
    const Finished read = sh("(" + filter + ") < " + log + " | " + lenient_figures_of(""));
    EXPECT_EQ(read.out, out(figures_of(log))) << filter << " of " << log;
    EXPECT_THAT(read.err, HasSubstr("twice")) << filter << " of " << log;
  }

  // Three short pauses a second apart, with the middle one's line as given.
  void write_around(const std::string& middle) const {
    write("gc.log",
          "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(40M) 2.000ms\n" +
              middle +
              "[9.000s][info][gc] GC(9) Pause Young (Allocation Failure) 9M->1M(40M) 4.000ms\n");
  }
};

TEST_F(Damage, Pastes) {
  for (const char* filter :
       {"sed 's/^ *//'", R"(sed 's/>/\&gt;/g')", R"(sed -E 's/([0-9])ms$/\1 ms/')"}) {
    expect_like_clean(filter);
  }
  expect_like("data/jdk8/g1-details.log", "sed 's/^ *//'");
}

TEST_F(Damage, WrappedLines) {
  // The heap at exit is not put together again, so allocation then ends at the last collection.
  out("sed -i /gc,exit/d clean.log");
  expect_like("clean.log", "fold -s -w 100");
  for (const std::string log :
       {"clean8.log", "data/jdk8/g1-plain.log", "data/jfr/jdk11-cms-failure.log"}) {
    const std::string pauses =
        " | gcconv convert --to csv --table pauses --columns start_s,duration_ms";
    EXPECT_EQ(out("fold -s -w 80 " + log + pauses), out("cat " + log + pauses)) << log;
  }
}

TEST_F(Damage, OtherTextIsNotTakenForTheRestOfAWrappedLine) {
  for (const char* filter : {"sed 's/^/> /'", "grep -n .", "cat -n", "sed '0~3s/^/progress 50%/'",
                             "sed '/Pause.*)$/a request took 12.345ms'"}) {
    expect_like("clean.log", filter);
    expect_like("data/unified/jdk21-g1-churn.plain.log", filter);
  }
}

TEST_F(Damage, PauseLinesWithoutAnId) {
  const Json run = runs("<(grep -o 'Pause.*ms$' clean.log)").at(0);
  EXPECT_EQ(run["pauses"].text + "\n", out("grep -c 'Pause.*ms$' clean.log"));
  expect_error("echo 'Pause Young accounts job took 950.000ms' | gcconv summary", "no GC data");
}

TEST_F(Damage, RepeatsCountOnce) {
  for (const char* log : {"clean.log", "clean8.log", "data/jfr/jdk17-zgc-stalls.log"}) {
    expect_counted_once(log, "sed p");
    expect_counted_once(
        log,
        "cat > whole; sed \"$(grep -nE 'Pause.*ms$|Times' whole | sed -n '12s/:.*//p')q\" whole; "
        "tail -n +40 whole");
  }
}

TEST_F(Damage, EqualSafepointsInOneMillisecondAreNoRepeat) {
  out("yes '1.000: Total time for which application threads were stopped: 0.0000270 seconds' | "
      "head -n 2 | cat <(echo '0.500: [GC 9K->1K(30K), 0.0010000 secs]') - > gc.log || true");
  EXPECT_EQ(runs("--strict gc.log").at(0)["safepoints"].text, "2");
}

TEST_F(Damage, ARotatedFileBesideItsPackedCopyCountsOnce) {
  out("mkdir logs; split -n l/2 clean.log; mv xaa logs/gc.log.1; mv xab logs/gc.log; gzip -k "
      "logs/gc.log.1");
  const Finished read = sh(lenient_figures_of("logs"));
  EXPECT_EQ(read.out, out(figures_of("clean.log")));
  EXPECT_THAT(read.err, HasSubstr("gc.log.1"));
}

TEST_F(Damage, FilesNamedByAddressAreNoRotatedSet) {
  out("mkdir logs; cp clean.log logs/gc-10.0.0.1; cp data/jfr/jdk21-g1-churn.log logs/gc-10.0.0.2");
  EXPECT_THAT(runs("--strict logs").column("source"),
              ElementsAre("logs/gc-10.0.0.1", "logs/gc-10.0.0.2"));
}

TEST_F(Damage, ALogAndARecordingOfOneProcessCountOnceInTheTotal) {
  const auto total_pauses = [&](const std::string& inputs) {
    return out("gcconv summary " + inputs + " | awk '/^total of/ {print $3, $8}'");
  };
  const auto count = [&](const std::string& name) {
    return std::stoi(out("grep -c 'Pause.*ms$' data/jfr/" + name + ".log"));
  };
  const int churn = count("jdk21-g1-churn");
  EXPECT_EQ(total_pauses("data/jfr/jdk21-g1-churn.{jfr,log}"), "1 " + std::to_string(churn) + "\n");
  EXPECT_EQ(total_pauses("data/jfr/jdk21-g1-{churn,debug}.{log,jfr}"),
            "2 " + std::to_string(churn + count("jdk21-g1-debug")) + "\n");
  // Without dates, only the pauses show whose log it is.
  out(R"(sed 's/^\[20[^]]*\]//' data/jfr/jdk21-g1-churn.log > undated.log)");
  EXPECT_THAT(total_pauses("undated.log data/jfr/jdk21-g1-churn.jfr"), StartsWith("1 "));
  EXPECT_THAT(total_pauses("undated.log data/jfr/jdk21-g1-debug.jfr"), StartsWith("2 "));
}

// The median of two runs is their mean. Counted twice, the first would be the median of three.
TEST_F(Damage, ALogAndARecordingOfOneProcessCountOnceInAComparison) {
  const auto count = [&](const std::string& name) {
    return std::stod(out("grep -c 'Pause.*ms$' data/jfr/" + name + ".log"));
  };
  const std::string sides =
      " --base data/jfr/jdk21-g1-{churn.log,churn.jfr,debug.log} --new data/jfr/jdk21-g1-churn.log";
  const std::string base =
      sh("gcconv compare --format csv --columns metric,base" + sides + " | sed -n 's/^pauses,//p'")
          .out;
  EXPECT_EQ(std::stod(base), (count("jdk21-g1-churn") + count("jdk21-g1-debug")) / 2);
  EXPECT_THAT(out("gcconv report" + sides), HasSubstr(R"("base":{"runs":2,)"));
}

TEST_F(Damage, ACutRecordingIsReportedOnce) {
  out(R"(mkdir folder; head -c -9 data/jfr/jdk21-g1-churn.jfr > folder/cut.jfr
         gzip < data/jfr/jdk21-g1-churn.jfr > first.jfr.gz; truncate -s 20000 first.jfr.gz
         gzip < data/jfr/jdk25-parallel-chunks.jfr | head -c -3000 > last.jfr.gz)");
  for (const std::string input : {"folder/cut.jfr", "folder", "first.jfr.gz", "last.jfr.gz"})
    EXPECT_THAT(sh("gcconv summary " + input).err, MatchesRegex("[^\n]*cut off[^\n]*\n")) << input;
}

TEST_F(Damage, ARunThatAlwaysPausesIsNoViewOfEveryOther) {
  out(R"(seq -f '%.3f: [GC 9K->1K(30K), 0.0001000 secs]' 0.002 0.002 6 > busy.log)");
  EXPECT_THAT(out("gcconv summary busy.log data/unified/jdk21-g1-churn.plain.log"),
              HasSubstr("total of 2 runs"));
}

TEST_F(Damage, ASingleMissingIdIsNoticed) {
  for (const std::string log : {"clean.log", "data/unified/jdk25-shenandoah-churn.plain.log"}) {
    EXPECT_THAT(sh("grep -v 'GC(4)' " + log + " | gcconv summary").err,
                HasSubstr("GC(4) is missing"));
  }
}

TEST_F(Damage, AnUnreadPauseNeverLetsAGatePass) {
  write_around("[2.000s][info][gc] GC(1) Pause Full (Allocation Failure) 39M->38M(40M) 9?0.1ms\n");
  expect_error("gcconv check --fail-if 'pause_max_ms>100' gc.log", "gc.log:2");
  expect_error("gcconv compare --base clean.log --new gc.log --fail-if 'pause_max_ms>+50%'",
               "gc.log:2");
  EXPECT_EQ(sh("gcconv check --fail-if 'pause_max_ms>3' gc.log").status, 1);
}

TEST_F(Damage, CutEndsPassAGateButAHoleDoesNot) {
  const std::string check = "gcconv check --fail-if 'pause_max_ms>1000' ";
  EXPECT_EQ(sh("tail -c +5000 clean.log | head -c 9000 | " + check).status, 0);
  write_around("[2.000s][info][gc] GC(1) Pause Young (Allocation Failure) 9M->1M(40M) 3.000ms\n");
  EXPECT_EQ(sh(check + "gc.log").status, 2);
  EXPECT_EQ(sh(check + "gc.log --until +4s").status, 2);
  EXPECT_EQ(sh(check + "gc.log --until +1s").status, 0);
  expect_error(check + "gc.log --since +3s --until +5s", "7 collections are missing");
}

}  // namespace
}  // namespace gcconv::test
