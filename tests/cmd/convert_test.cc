#include <numeric>
#include <sstream>

#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;
using ConvertCommand = Shell;

class EachRecording : public Shell, public WithParamInterface<std::string> {
 protected:
  static std::string all_of_folder() {
    std::string inputs;
    for (const std::string& path : recordings_in(GetParam())) inputs += " " + path;
    return inputs;
  }
};

TEST_P(EachRecording, HasTheSamePausesInCsvJsonTraceAndSummary) {
  const std::string inputs = all_of_folder();
  double count = 0;
  double total = 0;
  for (const Json& run : Json(runs(inputs)).items) {
    if (run["pauses"].is_null()) continue;
    count += run["pauses"].number();
    total += run["pause_total_ms"].number();
  }
  ASSERT_GT(count, 0);

  const std::string table = " --table pauses --columns duration_ms" + inputs;
  std::istringstream csv(out("gcconv convert --to csv --no-header" + table));
  const std::vector<double> durations{std::istream_iterator<double>(csv), {}};
  const Json rows = json("gcconv convert --to json" + table)["rows"];
  ASSERT_EQ(durations.size(), count);
  ASSERT_EQ(rows.items.size(), count);
  for (std::size_t i = 0; i < durations.size(); ++i) {
    ASSERT_EQ(rows.at(i)["duration_ms"].number(), durations[i]);
  }
  EXPECT_NEAR(std::accumulate(durations.begin(), durations.end(), 0.0), total, 1e-4);
  EXPECT_EQ(std::stod(out("gcconv convert --to chrome-trace" + inputs +
                          R"( | grep -c '"ph":"X","cat":"pause"')")),
            count);
}

TEST_P(EachRecording, GivesTheSameAnswersFromSavedRecords) {
  const std::string inputs = all_of_folder();
  out("gcconv convert --to jsonl --table all -o saved.jsonl" + inputs);
  EXPECT_EQ(out("gcconv summary saved.jsonl 2>&1 >/dev/null | sed '/records were missing/d'"), "");
  // The commands that a report gives name the file that it was made from.
  const std::string without_path = R"( | sed -E 's/"input":\{[^}]*\}//g')";
  for (const std::string command :
       {"summary --format json", "summary", "top --format json --limit 40",
        "diagnose --format json", "diagnose --explain", "summary --format prometheus",
        "size --format json", "report", "convert --to csv", "convert --to csv --table phases",
        "convert --to csv --table samples", "convert --to jsonl --table all"}) {
    const std::string program = "gcconv " + command;
    const std::string original = out(program + inputs + without_path + " | tee original | cksum");
    EXPECT_EQ(out(program + " saved.jsonl" + without_path + " | tee again | cksum"), original)
        << command << '\n'
        << sh("diff original again | head -c 2000").out;
  }
}

TEST_P(EachRecording, GivesTheSameAnswersToGatesFromSavedFiles) {
  EXPECT_EQ(out("for input in" + all_of_folder() + R"sh(; do
    gcconv convert -q --to jsonl --table all -o records.jsonl $input
    gcconv summary -q --format json -o summary.json $input
    status() { gcconv "$@" > /dev/null 2>&1 && echo 0 || echo $?; }
    for gate in 'check --fail-if pause_max_ms>100d --fail-if throughput_pct<0' 'diagnose --fail-on critical'; do
      original=$(status $gate $input)
      [ $(status $gate records.jsonl) = $original ] || echo "$input: $gate differs on records"
      [[ $gate = diagnose* ]] || [ $(status $gate summary.json) = $original ] || echo "$input: $gate differs on a summary"
    done
  done)sh"),
            "");
}

INSTANTIATE_TEST_SUITE_P(Folders, EachRecording, ValuesIn(recording_folders()),
                         [](const auto& test) { return test.param; });

TEST_F(ConvertCommand, OpensWhatSchemaOneSaved) {
  for (const std::string saved : {"schema1-records.jsonl", "schema1-summary.json"}) {
    const Json found = runs("--strict data/saved/" + saved);
    EXPECT_EQ(found.column("pauses"),
              runs("data/field/padded-decorators-g1-jdk17.log data/field/journald-zgc-jdk25.log")
                  .column("pauses"));
    EXPECT_THAT(found.column("collector"), ElementsAre("G1", "ZGC"));
  }
  const Json saved = json("cat data/saved/schema1-summary.json")["runs"].at(1);
  const Json read = runs("data/saved/schema1-summary.json").at(1);
  for (const auto& [metric, value] : saved.members) EXPECT_EQ(read[metric], value.text) << metric;
}

TEST_F(ConvertCommand, KeepsRunsOfJoinedSavedFilesApart) {
  out("cp data/scenarios/healthy.log gc.log; gcconv convert --to jsonl --table all gc.log > one");
  EXPECT_THAT(runs("<(cat one one)").column("pauses"), ElementsAre("28", "28"));
  const Finished cut = sh("head -c -2000 one | gcconv summary --format csv --columns collector");
  EXPECT_THAT(cut.err, HasSubstr("not a whole saved record"));
  expect_error(R"(echo '{"record":"header","schema":2}' | gcconv summary)", "schema 2");
  expect_error("gcconv top data/saved/schema1-summary.json", "has no records");
}

TEST_F(ConvertCommand, OpensWhatItSavedOfAClockThatWasNeverSet) {
  write("gc.log",
        "[1970-01-01T00:00:06.010+0100][1.010s][info][gc] GC(0) Pause Full (System.gc()) "
        "9M->3M(64M) 10.000ms\n");
  out("gcconv convert --to jsonl --table all gc.log > records");
  out("gcconv summary --format json gc.log > summary");
  for (const std::string input : {"gc.log", "records", "summary"}) {
    EXPECT_THAT(out("gcconv summary --strict " + input), HasSubstr("1969-12-31 23:00:06.000"))
        << input;
  }
}

TEST_F(ConvertCommand, WritesTheColumnsOfACycle) {
  write(
      "gc.log",
      R"([2026-03-14T08:41:58.000+0530][5.000s][info][gc,start] GC(7) Pause Young (Allocation Failure)
[2026-03-14T08:41:58.012+0530][5.012s][info][gc,heap ] GC(7) DefNew: 8192K(9216K)->1024K(9216K) Eden: 8192K(8192K)->0K(8192K) From: 0K(1024K)->1024K(1024K)
[2026-03-14T08:41:58.012+0530][5.012s][info][gc,heap ] GC(7) Tenured: 2048K(20480K)->3072K(20480K)
[2026-03-14T08:41:58.012+0530][5.012s][info][gc      ] GC(7) Pause Young (Allocation Failure) 10M->4M(29M) 11.500ms
[2026-03-14T08:41:58.012+0530][5.012s][info][gc,cpu  ] GC(7) User=0.01s Sys=0.00s Real=0.02s
)");
  EXPECT_EQ(out("gcconv convert --to csv gc.log --no-header --columns "
                "source,run,time,start_s,gc_id,kind,cause,complete,"
                "duration_ms,heap_after_bytes,eden_before_bytes,old_after_bytes,promoted_bytes,cpu_"
                "real_ms,line"),
            "gc.log,1,2026-03-14T03:11:58.000500Z,5.000500,7,young,Allocation "
            "Failure,true,11.500,4194304,8388608,3145728,1048576,20.000,4\n");
  EXPECT_EQ(json("gcconv convert --to json --table stalls gc.log"),
            R"({"schema":1,"table":"stalls","rows":[]})");
}

TEST_F(ConvertCommand, SortsAndLimitsRows) {
  const std::string command =
      "gcconv convert --to csv --table pauses --columns duration_ms --no-header data/jdk8";
  EXPECT_EQ(out(command + " --sort duration_ms --limit 5"),
            out(command + " | sort -gr | sed -n 1,5p"));
}

TEST_F(ConvertCommand, ReadsAPastedStatisticsTable) {
  write("table.txt",
        R"(=== Garbage Collection Statistics =====================================================
                                      Last 10s              Last 10m              Last 10h                Total
                                      Avg / Max             Avg / Max             Avg / Max             Avg / Max
   Critical: Allocation Stall           0 / 1                 2 / 3                 4 / 5                 6 / 7           ops/s
   Critical: Allocation Stall       0.500 / 1.250         0.000 / 0.000         0.000 / 0.000        16.125 / 95.378      ms
)");
  EXPECT_EQ(out("gcconv convert --to csv --table statistics --no-header --columns "
                "group,name,unit,avg_10s,max_total table.txt"),
            "Critical,Allocation Stall,ops/s,0.0,7.0\nCritical,Allocation Stall,ms,0.5,95.378\n");
}

TEST_F(ConvertCommand, KeepsTextFromTheInputAsText) {
  write("gc.log", "[1.000s][info][gc] Allocation Stall (=1+1,\"</script>\x1b[2J\t\xff) 5.000ms\n");
  const std::string command =
      "gcconv convert gc.log --table stalls --columns thread --no-header --to ";
  EXPECT_EQ(out(command + "csv"), "\"'=1+1,\"\"</script>\\x1b[2J\t\uFFFD\"\n");
  EXPECT_EQ(out(command + "tsv"), "'=1+1,\"</script>\\x1b[2J\\t\uFFFD\n");
  EXPECT_EQ(json(command + "jsonl")["thread"], "=1+1,\"</script>\x1b[2J\t\uFFFD");
  EXPECT_THAT(out("gcconv top gc.log"), AllOf(HasSubstr("\\x1b[2J"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(out("gcconv top gc.log --format markdown"), HasSubstr("&lt;/script&gt;\\x1b\\[2J"));
  EXPECT_EQ(out("gcconv convert --to csv --table stalls --columns source --no-header < gc.log"),
            "-\n");
}

TEST_F(ConvertCommand, PrintsARowOnceALivePipeGoesQuiet) {
  out(std::string(kWaitForRows) +
      R"({ pause 1; rows 1 && pause 2; } | gcconv convert --to jsonl --columns gc_id > rows)");
  EXPECT_EQ(out("cat rows"), "{\"gc_id\":1}\n{\"gc_id\":2}\n");
}

TEST_F(ConvertCommand, FollowsALogAcrossEachKindOfRotation) {
  out(std::string(kWaitForRows) + R"(
    pause 1 > gc.log.0.current
    gcconv convert --to csv --no-header --columns gc_id,file,line --follow gc.log.0.current > rows &
    trap 'kill $! 2>/dev/null || :' EXIT
    rows 1; pause 2 >> gc.log.0.current; rows 2
    mv gc.log.0.current gc.log.0; pause 3 > gc.log.1.current; pause 4 >> gc.log.1.current; rows 4
    pause 5 > gc.log.1.current; rows 5
    mv gc.log.1.current old; pause 6 > gc.log.1.current; rows 6
    kill $!; wait $!)");
  EXPECT_EQ(
      out("cat rows"),
      "1,gc.log.0.current,1\n2,gc.log.0.current,2\n3,gc.log.1.current,1\n4,gc.log.1.current,2\n"
      "5,gc.log.1.current,1\n6,gc.log.1.current,1\n");
}

TEST_F(ConvertCommand, WritesAReadableLineForEachPause) {
  write("gc.log",
        "[2026-03-14T03:12:00.500+0100][5.000s][info][gc] GC(7) Pause Full (System.gc()) "
        "33M->9M(40M) 11.500ms\n"
        "[2026-03-14T03:12:01.000+0100][5.500s][info][gc] Allocation Stall (a\x1b[2J) 5.000ms\n");
  EXPECT_EQ(
      out("gcconv convert --to text gc.log"),
      "2026-03-14 03:12:00.488 +0100   11.5 ms  Pause Full (System.gc())  33.0 MiB to 9.00 MiB "
      "of 40.0 MiB\n");
  EXPECT_THAT(out("gcconv convert --to text --table stalls gc.log"),
              EndsWith("5.00 ms  Allocation Stall (a\\x1b[2J)\n"));
  EXPECT_EQ(out("gcconv convert --to text --limit 2 data/scenarios/fleet | wc -l"), "2\n");
  for (const std::string table : {"cycles", "phases", "safepoints", "samples", "settings"}) {
    const std::string command = "gcconv convert data/scenarios/zgc-stalls.log.gz --table " + table;
    EXPECT_EQ(out(command + " --to text | wc -l"), out(command + " --to jsonl | wc -l")) << table;
  }
}

TEST_F(ConvertCommand, FollowsFromNearTheEnd) {
  out(std::string(kWaitForRows) + R"(
    for i in 1 100 400 500; do pause $i; done > gc.log
    gcconv convert --to text --follow --since -5m gc.log > rows &
    trap 'kill $! 2>/dev/null || :' EXIT
    rows 2; pause 900 >> gc.log; rows 3
    kill $!; wait $!)");
  EXPECT_EQ(out("awk '{ print $1 }' rows"), "399.999\n499.999\n899.999\n");
  expect_error("gcconv convert --to text --follow --until -5m gc.log", "no end");
}

}  // namespace
}  // namespace gcconv::test
