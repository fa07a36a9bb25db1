// What log stores export gives the figures of the log that went into them.
#include "tests/support/clean_logs.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Exports : public CleanLogs {
 protected:
  // A jq program over the array of all lines, each as {text, ms, date}, with one line a
  // millisecond.
  static std::string shaped(const std::string& program, const std::string& flags = "") {
    return "jq -Rn " + flags +
           " '[inputs] | to_entries | map({text: .value, ms: (1773457860000 + .key), date: "
           R"((1773457860 + (.key / 1000 | floor) | todate | .[:-1] + "." ) })"
           R"( | .date += (.ms | tostring | .[-3:]) + "Z") | )" +
           program + "'";
  }

  // `both` gets the lines of the two clean logs in turns. `entry` is a jq program over {text, who}.
  void mix(const std::string& entry) const {
    out(R"(paste -d '\n' <(sed 's/^/a/' clean.log) <(sed 's/^/b/' clean8.log) | grep . | )"
        R"(jq -Rrc '{who: ("web-" + .[:1]), text: .[1:]} | )" +
        entry + "' > both");
  }
  void expect_two_senders(const std::string& entry, const std::string& options = "") const {
    mix(entry);
    EXPECT_EQ(out(figures_of("both " + options)), out(figures_of("clean.log clean8.log"))) << entry;
  }
};

TEST_F(Exports, JsonDocuments) {
  for (
      const char* program : {
          // CloudWatch: get-log-events, and Insights
          "{events: map({timestamp: .ms, message: .text, ingestionTime: (.ms + 900)})}",
          R"({results: reverse | map([{field: "@timestamp", value: .date}, {field: "@message", value: .text}]), status: "Complete"})",
          // Elastic
          R"({took: 3, hits: {hits: reverse | map({_id: (.ms | tostring), _source: {"@timestamp": .date, message: .text}})}})",
          // Loki
          R"({data: {result: [{stream: {pod: "web-1"}, values: reverse | map([(.ms | tostring) + "000000", .text])}]}})",
          // No store that is known
          "map({wann: .date, zeile: .text})",
      }) {
    expect_like_clean(shaped(program));
    expect_like("clean.log", shaped(program, "-c"));
  }
}

TEST_F(Exports, JsonLines) {
  for (
      const char* program : {
          R"(reverse[] | {preview: false, result: {_raw: .text, _time: .date, host: "h1"}})",
          R"(.[] | {labels: {app: "web"}, line: .text, timestamp: .date})",
          R"(.[] | {date: (.ms / 1000), log: .text, kubernetes: {pod_name: "web-1"}})",
          // A shipper's entry as the text of the store's
          R"(.[] | {timestamp: .ms, message: ({log: .text, stream: "stdout"} | tojson)})",
          // Fluent Bit's parts of a line
          R"(.[] | {log: .text[:25], _p: "P", stream: "stdout"}, {log: .text[25:], _p: "F", stream: "stdout"})",
          // The journal's form for text with a control character
          R"(.[] | {_PID: "7", MESSAGE: ("\u001b[0m" + .text | explode)})",
      }) {
    expect_like_clean(shaped(program, "-c"));
  }
}

TEST_F(Exports, Csv) {
  for (
      const char* program : {
          R"(["_raw", "_time", "host"], (reverse[] | [.text, .date, "h1"]) | @csv)",
          R"jq(["TimeGenerated [UTC]", "Line (raw)"], (.[] | [.date, .text]) | @csv)jq",
          // Kibana: newest first, but lines of one millisecond in the order they were written
          R"jq(["@timestamp", "message"], (group_by(.date[:-2]) | reverse[][] | ["Mar 14, 2026 @ \(.date[11:-2])0", .text]) | @csv)jq",
          R"(["timestamp", "message"], (.[] | [.ms, .text]) | @csv)",
          R"jq("Time;Line", (.[] | "\(.date);\([.text] | @csv)"))jq",
      }) {
    expect_like_clean(shaped(program, "-r"));
  }
}

TEST_F(Exports, ATitleOrAFenceMayStandAbove) {
  const std::string csv = shaped(R"(["time", "line"], (.[] | [.date, .text]) | @csv)", "-r");
  expect_like("clean.log", "echo 'sep=,'; " + csv);
  expect_like("clean.log", "echo 'GC lines [web-1],'; echo ,; " + csv + "; echo ,");
  expect_like("clean.log", "echo 'GC lines of web-1'; echo; " + csv + "; echo '  '");
  expect_like("clean.log", "echo '```json'; " + shaped("{rows: .}") + "; echo '```'");
}

TEST_F(Exports, CsvMayHaveCarriageReturnsAloneForLineEnds) {
  const std::string csv = shaped(R"(["time", "line"], (.[] | [.date, .text]) | @csv)", "-r");
  expect_like("clean.log", csv + R"( | tr '\n' '\r')");
}

TEST_F(Exports, BlanksAndBracketsAroundATitleDoNotHideItsMeaning) {
  for (const std::string title : {"host ", "Sender (host)"}) {
    out(shaped(R"(["line", ")" + title + R"("], (.[] | [.text, "h1"]) | @csv)", "-r") +
        " clean.log > e.csv");
    EXPECT_EQ(out("gcconv summary e.csv --format csv --no-header --columns label"), "h1\n")
        << title;
  }
}

TEST_F(Exports, ADocumentThatIsNotValidIsNamedSo) {
  const std::string document = shaped("{rows: .}") + " clean.log";
  const std::string check = " | gcconv check --fail-if 'pause_max_ms>1000'";
  expect_error(document + " | sed 's/^  ]$/  ],/'" + check, "not valid JSON");
  const Finished late = sh(document + R"( | sed '500,$s/Z"$/Z",/')" + check);
  EXPECT_EQ(late.status, 2);
  EXPECT_THAT(late.err, AllOf(HasSubstr("the JSON is damaged"), Not(HasSubstr("twice"))));
}

TEST_F(Exports, PlainLinesNewestFirst) { expect_like_clean("tac"); }

TEST_F(Exports, WithTimesArePutInTheirOrder) {
  expect_like_clean(shaped(".[] | {time: .date, message: .text}", "-c") +
                    " | shuf --random-source=clean.log");
  // Pages that were fetched in the wrong order, behind thousands of other entries.
  expect_like_clean(shaped(
      R"((.[:40] + [range(5000) as $i | .[39] | .text = "hello"] + .[90:] + .[40:90])[] | {time: .date, message: .text})",
      "-c"));
}

TEST_F(Exports, ThatOverlapMayBeJoined) {
  const std::string entries = " | {time: .date[:21], message: .text}";
  out(shaped("(.[:400] | reverse[]), (.[100:] | reverse[])" + entries, "-c") +
      " clean.log > joined");
  EXPECT_EQ(out("gcconv summary -q --format csv --columns pauses,losses joined"),
            out("gcconv summary --format csv --columns pauses,losses clean.log"));
}

TEST_F(Exports, NewestFirstKeepTheirRestarts) {
  out(R"(for life in 1 2 3; do
      echo "[0.004s][info][gc] Using Serial"
      for id in 0 1 2; do echo "[0.${id}50s][info][gc] GC($id) Pause Young (Allocation Failure) 9M->1M(40M) $life.000ms"; done
    done | jq -Rc '{time: (1773457860 + (input_line_number / 5 | floor) | todate), message: .}' | tac > loop)");
  EXPECT_EQ(out("gcconv summary --strict --format csv --no-header --columns pause_total_ms loop"),
            "3.000\n6.000\n9.000\n");
}

TEST_F(Exports, SayWhichFieldWasTakenForTheSender) {
  out(R"(for n in 1 2 3; do seq 100 | awk -v n=$n '{ printf "{\"shard\":\"s%d\",\"log\":\"[%d.000s][info][gc] GC(%d) Pause Young (Normal) 9M->1M(40M) 1.%03dms\"}\n", $1, n, n, $1 }'; done > shards)");
  const Finished read =
      sh("gcconv summary --strict --format csv --no-header --columns pauses shards | uniq -c");
  EXPECT_THAT(read.out, MatchesRegex(" *100 3\n"));
  EXPECT_THAT(read.err, HasSubstr("the field 'shard' was taken for the sender"));
}

TEST_F(Exports, SendersAreKeptApart) {
  for (const char* entry : {
           "{log: .text, kubernetes: {pod_name: .who}}",
           "{log: .text, shard: .who}",
           R"({MESSAGE: .text, _PID: "900", _COMM: "dockerd", CONTAINER_NAME: .who})",
           R"jq("2026-03-14T03:11:58Z {pod=\"\(.who)\"} \(.text)")jq",
           R"jq("2026-03-14T03:11:58.123000+00:00 ecs/\(.who)/8f3a \(.text)")jq",
           R"jq("Mar 14 03:11:58 host1 \(.who): \(.text)")jq",
           R"jq("Mar 14 03:11:58 host1 \(.who)[900]: \(.text)")jq",
           R"jq("<14>1 2026-03-14T03:11:58.123Z \(.who) java - - - \(.text)")jq",
       }) {
    expect_two_senders(entry);
  }
}

TEST_F(Exports, FieldOverridesWhatIsFound) {
  expect_two_senders("{first: .text[:60], second: .text, x: .who}",
                     "--field second --field sender=x");
  EXPECT_THAT(runs("both --field second --field sender=x").column("label"),
              ElementsAre("web-a", "web-b"));
  expect_error("gcconv summary both --field third", "no entry has the field 'third'; there are");
}

TEST_F(Exports, AnEntryThatIsNotWholeBlocksAGate) {
  out("jq -Rc '{message: .}' clean.log | sed '/GC(3) Pause.*ms/s/ms\"}$//' > broken");
  expect_error("gcconv check --fail-if 'pause_max_ms>1000' broken", "not whole JSON");
}

TEST_F(Exports, TheProgramsOwnJsonMayBeAmongTheLines) {
  expect_like_clean(R"(sed '0~9a {"level":"info","message":"ok"}' | )"
                    R"(jq -Rc '{log: (. + "\n"), stream: "stdout"}')");
}

TEST_F(Exports, AFirstEntryThatIsCutIsPassedOver) {
  expect_like_clean(R"(echo '[0.088s][info][gc] Using G1\n", "pod": {"name": "a"}}'; )"
                    R"(jq -Rc '{log: ., pod: {name: "a"}}')");
}

TEST_F(Exports, SettingsThatSpeakOfGcAreNoLog) {
  for (
      const char* settings : {
          R"({"env": [{"name": "JAVA_OPTS", "value": "-XX:+PrintGC -Xmx2g"}]})",
          R"({"note": "Pause Young > 200ms"})",
          R"({"about": "Lines like [0.5s][info][gc] GC(0) Pause Young (Normal) 11M->3M(64M) 30.490ms"})",
      }) {
    write("settings.json", settings);
    expect_error("gcconv summary settings.json", "no GC data");
  }
}

}  // namespace
}  // namespace gcconv::test
