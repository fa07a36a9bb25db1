// Logs as people really have them give the same figures as the clean file.
#include "tests/support/clean_logs.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Inputs : public CleanLogs {};

TEST_F(Inputs, Compression) {
  for (const char* filter :
       {"gzip", "zstd", "xz", "bzip2", "lz4", "gzip | zstd", "split -l 100 --filter=gzip",
        "zip -q - -", "cat > member; tar cz member"}) {
    expect_like_clean(filter);
  }
  EXPECT_EQ(out("xz < data/jfr/jdk21-g1-churn.jfr | " + figures_of("")),
            out(figures_of("data/jfr/jdk21-g1-churn.jfr")));
}

TEST_F(Inputs, Wear) {
  for (const char* filter :
       {R"(sed 's/$/\r/')", R"(tr '\n' '\r')", R"(printf '\xef\xbb\xbf'; cat)", "iconv -t UTF-16",
        R"(printf '\xfe\xff'; iconv -t UTF-16BE)", "head -c 300000 /dev/zero; cat", "head -c -1",
        "sed 's/$/  /'", R"(sed 's/.*/\x1b[32m&\x1b[0m/')",
        R"(sed '0~7i INFO order 7 took 12ms')"}) {
    expect_like_clean(filter);
  }
}

TEST_F(Inputs, Envelopes) {
  for (
      const char* filter :
      {R"(jq -Rc '{log: (. + "\n"), stream: "stdout", time: "2026-03-14T03:11:58.123456789Z"}')",
       R"(jq -Rc '{log: .[:20], stream: "stdout"}, {log: "noise\n", stream: "stderr"}, {log: (.[20:] + "\n"), stream: "stdout"}')",
       R"(jq -Rc '{__CURSOR: "s=1", _HOSTNAME: "host1", _PID: "4121", MESSAGE: .}')",
       R"(sed -E 's/(.{0,30})(.*)/2026-03-14T03:11:58.1Z stdout P \1\n2026-03-14T03:11:58.2Z stdout F \2/')",
       R"(sed 's|^|[pod/web-1/app] 2026-03-14T03:11:58.123456789Z |')", R"(sed 's/^/web-1  | /')",
       R"(sed 's/^/Mar 14 03:11:58 host1 java[4121]: /')",
       R"(sed 's/^/2026-03-14T03:11:58+01:00 host1 java[4121]: /')",
       R"(sed 's,^,INFO   | jvm 1    | 2026/03/14 03:11:58 | ,')"}) {
    expect_like_clean(filter);
  }
}

TEST_F(Inputs, InterleavedPodsAreSeparateRuns) {
  out(R"(paste -d '\n' <(sed 's|^|[pod/a/app] |' clean.log) <(sed 's|^|[pod/b/app] |' clean8.log) > both)");
  EXPECT_EQ(out(figures_of("both")), out(figures_of("clean.log clean8.log")));
  EXPECT_THAT(runs("both").column("label"), ElementsAre("a/app", "b/app"));
}

TEST_F(Inputs, TheEnvelopesClockServesWhenTheJvmLoggedNone) {
  write("gc.log",
        "2026-03-14T03:11:58.000Z GC(0) Pause Young (Allocation Failure) 9M->1M(40M) 2.000ms\n"
        "2026-03-14T03:12:08.000Z GC(1) Pause Young (Allocation Failure) 9M->1M(40M) 3.000ms\n");
  EXPECT_EQ(out("gcconv convert --to csv --columns time --no-header gc.log"),
            "2026-03-14T03:11:57.998Z\n2026-03-14T03:12:07.997Z\n");
}

TEST_F(Inputs, DamagedCompressionGivesWhatItHasWithAWarning) {
  out("gzip < data/jfr/jdk21-g1-churn.log > whole.gz; head -c -2000 whole.gz > cut.gz; { head -c "
      "-8 whole.gz; printf 12345678; } > sum.gz");
  // zcat also gives all that was whole.
  EXPECT_EQ(runs("cut.gz").at(0)["pauses"].text + "\n",
            sh("zcat cut.gz | grep -c 'Pause.*[0-9]ms$'").out);
  EXPECT_THAT(sh("gcconv summary cut.gz").err, HasSubstr("cut.gz: the gzip data is cut off"));
  EXPECT_THAT(sh("gcconv summary sum.gz").err, HasSubstr("checksum is wrong"));
  expect_error("gcconv summary --strict sum.gz", "checksum");
  expect_error("xz < clean.log | head -c -40 | gcconv summary --strict", "cut off");
}

class RotatedSets : public Inputs {
 protected:
  // The ring has wrapped, so neither numbers nor names give the order.
  void rotate(const std::string& log) const {
    out("rm -rf logs; mkdir logs; split -n l/4 " + log +
        "; mv xaa logs/gc.log.2; gzip < xab > logs/gc.log.0.gz; mv xac logs/gc.log.1; mv xad "
        "logs/gc.log");
  }
};

TEST_F(RotatedSets, AreOrderedByWhicheverClockTheyHave) {
  for (const std::string log :
       {"data/jfr/jdk21-g1-churn.log", "data/unified/jdk21-g1-churn.uptimemillis.log",
        "data/unified/jdk21-g1-churn.none.log", "data/jfr/jdk17-zgc-stalls.log",
        "data/jdk8/cms-plain.log"}) {
    rotate(log);
    out("rm -f logs.*; tar czf logs.tgz logs; zip -qr logs.zip logs");
    for (const char* inputs : {"logs", "logs/*", "logs.tgz", "logs.zip"}) {
      EXPECT_EQ(out(figures_of(inputs)), out(figures_of(log))) << log << " as " << inputs;
    }
  }
  EXPECT_EQ(runs("logs.zip").at(0)["source"], "logs.zip/logs/gc.log");
}

TEST_F(RotatedSets, MayHaveFilesShorterThanAPause) {
  out(R"(sed -E 's/^\[20[^]]*]//' data/jfr/jdk21-g1-debug.log > up; mkdir logs; split -d -l 100 up logs/gc.log.)");
  EXPECT_EQ(out(figures_of("logs")), out(figures_of("data/jfr/jdk21-g1-debug.log")));
}

TEST_F(Inputs, MissingOrRepeatedLinesGetAWarning) {
  EXPECT_THAT(sh(R"(grep -v 'GC(1[0-9])' clean.log | gcconv summary)").err,
              HasSubstr("GC(10) to GC(19) are missing"));
  EXPECT_THAT(sh(R"(sed '/GC(3) Pause.*ms/s/] /]#/' clean.log | gcconv summary)").err,
              HasSubstr("not understood"));
  const Finished twice =
      sh("sed p clean.log | gcconv summary --format csv --no-header --columns pauses");
  EXPECT_EQ(twice.out, "28\n");
  EXPECT_THAT(twice.err, HasSubstr("stands twice"));
}

TEST_F(Inputs, ALogWithoutThePlainTagHasUnknownCounts) {
  const Json run = runs("<(grep -E 'gc,(start|heap)' clean.log)").at(0);
  for (const char* metric : {"cycles_full", "pause_total_ms", "throughput_pct",
                             "cycle_pause_max_ms", "allocation_stalls"}) {
    EXPECT_TRUE(run[metric].is_null()) << metric;
  }
  EXPECT_THAT(sh("gcconv convert --to csv --table pauses data/service/zgc-leak.log.gz").err,
              HasSubstr("does not show pauses"));
}

TEST_F(RotatedSets, SplitAtRestartsEvenWithUptimeAlone) {
  out(R"(mkdir logs; cut -d ']' -f 2- clean.log > up; split -n l/3 up
         mv xab logs/gc.log.1; mv xac logs/gc.log.3
         cut -d ']' -f 2- data/jfr/jdk21-g1-churn.log > up; split -n l/3 up; mv xaa logs/gc.log.0; mv xab logs/gc.log.2; mv xac logs/gc.log)");
  const Json found = runs("logs");
  ASSERT_EQ(found.items.size(), 2);
  EXPECT_EQ(found.at(1)["pauses"], "49");
}

TEST_F(RotatedSets, DoNotCountAGapAsRunningTime) {
  out(R"(pause() { echo "[$1.000s][info][gc] GC($1) Pause Young (Allocation Failure) 9M->1M(40M) 0.000ms"; }
         { pause 1; pause 2; } > gc.log.0; { pause 50; pause 51; pause 52; } > gc.log)");
  EXPECT_EQ(runs("gc.log*").at(0)["duration_s"].number(), 3);
  EXPECT_THAT(sh("gcconv summary gc.log*").err, HasSubstr("part of the rotated set is missing"));
}

TEST_F(RotatedSets, InAPipedArchiveAreJoinedOnlyInOrder) {
  rotate("clean.log");
  EXPECT_EQ(
      out("tar c logs/gc.log.2 logs/gc.log.0.gz logs/gc.log.1 logs/gc.log | " + figures_of("")),
      out(figures_of("clean.log")));
  const Finished shuffled =
      sh("tar c logs/gc.log logs/gc.log.1 logs/gc.log.2 | gcconv summary --format csv --columns "
         "source --no-header");
  EXPECT_EQ(shuffled.out, "'-/logs/gc.log\n'-/logs/gc.log.1\n'-/logs/gc.log.2\n");
  EXPECT_THAT(shuffled.err, HasSubstr("out of order"));
}

TEST_F(RotatedSets, OneNamedFileIsReadAloneWithAHint) {
  rotate("clean.log");
  EXPECT_THAT(sh("gcconv summary logs/gc.log").err,
              HasSubstr("3 more files; name logs/gc.log* to read them all"));
  EXPECT_LT(runs("logs/gc.log").at(0)["pauses"].number(), 28);
}

TEST_F(Inputs, AJfrRepositoryIsOneRun) {
  out(R"(mkdir repository; cp data/jfr/jdk25-parallel-chunks.jfr rest
         for name in 2026_03_14_03_11_58 2026_03_14_03_11_58_2 2026_03_14_03_11_58_10; do
           size=$(od -An -j12 -N4 -tu4 --endian=big rest)
           head -c $size rest > repository/$name.jfr; tail -c +$((size + 1)) rest > next; mv next rest
         done)");
  EXPECT_EQ(out(figures_of("repository")), out(figures_of("data/jfr/jdk25-parallel-chunks.jfr")));
}

TEST_F(Inputs, FoldersAreSearchedAndForeignFilesCounted) {
  out("mkdir -p f/b f/old; cp clean.log f/b/x.log; cp clean8.log f/a.txt; cp clean.log "
      "f/old/y.log; echo hello > f/notes; ln -s .. f/b/loop; mkfifo f/pipe");
  EXPECT_THAT(runs("f").column("source"), ElementsAre("f/a.txt", "f/b/x.log", "f/old/y.log"));
  EXPECT_THAT(sh("gcconv summary f").err,
              HasSubstr("skipped 2 files with no GC data, such as f/notes"));
  EXPECT_THAT(runs("f --include '*.log' --exclude old").column("source"), ElementsAre("f/b/x.log"));
  EXPECT_THAT(runs("--files-from <(printf 'f/a.txt\\r\\n\\nclean.log\\n')").column("source"),
              ElementsAre("f/a.txt", "clean.log"));
  expect_error("gcconv summary f --include notes", "f: no GC data in 1 file");
}

TEST_F(Inputs, OneBadFileDoesNotStopTheRest) {
  write("j9.xml", "<verbosegc>\n<af type=\"tenured\" id=\"1\">\n");
  const Finished finished =
      sh("gcconv summary --format csv --no-header --columns source missing.log clean.log "
         "j9.xml clean8.log");
  EXPECT_EQ(finished.status, 2);
  EXPECT_EQ(finished.out, "clean.log\nclean8.log\n");
  EXPECT_THAT(finished.err, AllOf(HasSubstr("gcconv: missing.log: No such file or directory\n"),
                                  HasSubstr("J9 2.4")));
  expect_error("gcconv summary data/field/not-gc-access.log", "-Xlog:gc*");
  expect_error("gcconv summary --input-format hotspot-jdk8 clean.log", "no hotspot-jdk8 lines");
}

TEST_F(Inputs, ReadsNumberedFilesInAForcedFormatThatIsNoLog) {
  out("mkdir set; gcconv convert --to jsonl --table all clean.log > set/gc.log.0");
  out("gcconv convert --to jsonl --table all clean8.log > set/gc.log");
  EXPECT_THAT(runs("--input-format gcconv set").column("source"),
              UnorderedElementsAre("clean.log", "clean8.log"));
  expect_error("gcconv summary --input-format jfr set/*", "not a JFR recording");
}

TEST_F(Inputs, OutputIsTheSameForAnyNumberOfJobs) {
  for (const std::string command :
       {"summary --format json", "convert --to json --table phases", "top", "diagnose"}) {
    const std::string script =
        "gcconv " + command + " data/field data/scenarios data/jdk8 2>&1 -j ";
    const Finished alone = sh(script + "1");
    EXPECT_EQ(alone.status, 0) << command;
    EXPECT_TRUE(sh(script + "7").out == alone.out) << command;
  }
}

}  // namespace
}  // namespace gcconv::test
