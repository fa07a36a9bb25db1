// Series for Prometheus, tried on the real promtool, server and node_exporter.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

// `serve NAME COMMAND...` starts a server on a free port of the loopback interface, and sets $NAME
// to its address. `await VALUE QUERY` waits until Prometheus answers with that value.
constexpr std::string_view kServers = R"sh(
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
retry() { for _ in $(seq 600); do "$@" && return; sleep 0.1; done; return 1; }
serve() {
  "${@:2}" --web.listen-address=127.0.0.1:0 2> "$1.log" &
  retry grep -q 'msg="Listening on"' "$1.log"
  printf -v "$1" %s "$(sed -n 's/.*msg="Listening on" address=//p' "$1.log")"
}
start_prometheus() {
  serve server prometheus --config.file=config.yml --storage.tsdb.path=db --storage.tsdb.retention.time=100y
  retry grep -q 'Server is ready' server.log
}
query() { promtool query instant -o json "${@:2}" "http://$server" "$1" | jq -r '.[].value[1]'; }
answers() { [ "$(query "$2")" = "$1" ]; }
await() { retry answers "$@"; }
)sh";

class Prometheus : public Shell {
 protected:
  void SetUp() override {
    if (sh("for tool in promtool prometheus prometheus-node-exporter; do command -v $tool || exit "
           "1; done")
            .status != 0)
      GTEST_SKIP() << "Prometheus is not on the path; scripts/test fetches it";
  }
};

// Of the log: awk finds 47 pauses of 425.423 ms in all, the longest 63.692 ms, and one is full.
TEST_F(Prometheus, GivesABackfilledLogBack) {
  write("config.yml", "");
  const std::string answers = out(std::string(kServers) + R"sh(
    gcconv convert -q --to openmetrics --label job=shop data/scenarios/slow-safepoints.log -o gc.om
    promtool tsdb create-blocks-from openmetrics gc.om db > blocks
    start_prometheus
    at=--time=2026-12-25T10:27:00Z
    query 'sum(gcconv_pause_duration_seconds_count{job="shop"})' $at
    query 'round(1e6 * sum(gcconv_pause_duration_seconds_sum))' $at
    query 'max_over_time(gcconv_pause_max_seconds[5m])' $at
    query 'gcconv_cycles_total{kind="full"} - min_over_time(gcconv_cycles_total[5m])' $at)sh");
  EXPECT_EQ(answers, "47\n425423\n0.063692\n1\n");
}

// promtool drops a sample without a word if its series has a later one.
TEST_F(Prometheus, KeepsEverySampleOfRestartsAndOfRunsThatOverlap) {
  out(R"(gcconv convert -q --to openmetrics --label source= data/scenarios/fleet data/scenarios/release -o gc.om
    promtool tsdb create-blocks-from openmetrics gc.om db)");
  EXPECT_EQ(out("promtool tsdb list db | awk 'NR > 1 { samples += $5 } END { print samples }'"),
            out("grep -vc '^#' gc.om"));
  EXPECT_EQ(
      out(R"(awk '/^gcconv_pause_duration_seconds_count/ { last[$1] = $2 } END { for (s in last) n += last[s]; print n }' gc.om)"),
      out("zcat -f data/scenarios/fleet/* data/scenarios/release/* | grep -c ' Pause .*M) .*ms$'"));
}

TEST_F(Prometheus, ScrapesAFollowedLogAcrossARotationAndARestart) {
  out(std::string(kServers) + std::string(kWaitForRows) + R"sh(
    mkdir textfiles; pause 51 > gc.log
    gcconv summary --follow --format prometheus --label 'app=a"b\c' -o textfiles/gc.prom gc.log &
    serve exporter prometheus-node-exporter --collector.disable-defaults --collector.textfile \
      --collector.textfile.directory=textfiles
    echo "scrape_configs: [{job_name: node, scrape_interval: 200ms, static_configs: [{targets: ['$exporter']}]}]" > config.yml
    start_prometheus
    pauses='sum(gcconv_pause_duration_seconds_count{app="a\"b\\c"})'
    await 1 "$pauses"
    await 0 gcconv_pause_max_seconds
    pause 52 >> gc.log; mv gc.log gc.log.0; pause 53 > gc.log
    await 3 "$pauses"
    pause 1 >> gc.log
    await 4 "$pauses"
    await 0.001 gcconv_pause_max_seconds
    await 0.004 'sum(gcconv_pause_duration_seconds_sum)'
    await 0 'gcconv_cycles_total{kind="full"}'
    await 0 node_textfile_scrape_error)sh");
  EXPECT_EQ(out("ls -A textfiles"), "gc.prom\n");
}

TEST_F(Prometheus, FindsTheMetricsOfEveryKindOfInputClean) {
  std::string inputs;
  for (const std::string& folder : recording_folders()) {
    for (const std::string& path : recordings_in(folder)) inputs += " " + path;
  }
  out("gcconv summary -q --format prometheus -o gc.prom" + inputs);
  EXPECT_EQ(out("promtool check metrics < gc.prom 2>&1"), "");
  EXPECT_EQ(out("grep -v '^#' gc.prom | sed 's/ [^ ]*$//' | sort | uniq -d"), "");
}

TEST_F(Prometheus, TakesAnyTextAsALabel) {
  out(R"(cp data/scenarios/healthy.log $'a"} 1\nup\\\xff\e.log'
    gcconv summary --format prometheus a*.log | promtool check metrics
    gcconv convert -q --to openmetrics a*.log -o gc.om
    promtool tsdb create-blocks-from openmetrics gc.om db)");
  EXPECT_THAT(out("grep run_info gc.om"),
              HasSubstr("source=\"a\\\"} 1\\nup\\\\\uFFFD\\\\x1b.log\""));
}

TEST_F(Prometheus, AlertsAsTheExampleRulesSay) {
  const std::string rules = GCCONV_SOURCE_DIR "/docs/prometheus-alerts.yml";
  EXPECT_THAT(out("promtool check rules " + rules), HasSubstr("SUCCESS"));
  out("cp " + rules + " rules.yml");
  write("cases.yml", R"(rule_files: [rules.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'gcconv_pause_duration_seconds_sum{source="a",kind="young"}', values: 0+9x20}
      - {series: 'gcconv_pause_duration_seconds_sum{source="b",kind="young"}', values: 0+1x20}
      - {series: 'gcconv_cycles_total{source="a",kind="full"}', values: 0+1x20}
      - {series: 'gcconv_cycles_total{source="b",kind="full"}', values: 1+0x20}
      - {series: 'gcconv_safepoint_duration_seconds_count{source="two"}', values: 0+1x20}
      - {series: 'gcconv_safepoint_duration_seconds_bucket{source="two",le="1"}', values: 0+0x20}
      - {series: 'gcconv_safepoint_duration_seconds_count{source="three"}', values: 0+1x20}
      - {series: 'gcconv_safepoint_duration_seconds_bucket{source="three",le="1.0"}', values: 0+0x20}
      - {series: 'gcconv_safepoint_duration_seconds_bucket{source="three",le="10.0"}', values: 0+1x20}
    alert_rule_test:
      - {alertname: LongSafepoint, eval_time: 20m, exp_alerts: [
          {exp_labels: {source: two}, exp_annotations: {summary: two stood still for over a second}},
          {exp_labels: {source: three}, exp_annotations: {summary: three stood still for over a second}}]}
      - {alertname: GcOverhead, eval_time: 20m, exp_alerts: [{exp_labels: {source: a},
          exp_annotations: {summary: a is paused 15% of the time}}]}
      - {alertname: GcFullCollections, eval_time: 20m, exp_alerts: [{exp_labels: {source: a, kind: full},
          exp_annotations: {summary: a keeps collecting its whole heap}}]}
)");
  EXPECT_THAT(out("promtool test rules cases.yml"), HasSubstr("SUCCESS"));
  // Each metric that they name is one that gcconv writes.
  out("gcconv summary --format prometheus data/scenarios/healthy.log > gc.prom\n"
      "for name in $(grep -o 'gcconv_[a-z_]*' " +
      rules + "); do grep -q \"^$name{\" gc.prom; done");
}

using PrometheusOptions = Shell;

TEST_F(PrometheusOptions, AreRefusedWhereTheyMakeNoSense) {
  const std::string current = "gcconv summary data/scenarios/healthy.log --format prometheus ";
  expect_error(current + "--label 1a=b", "NAME=VALUE");
  expect_error(current + "--label le=1", "own");
  expect_error(current + "--label a=1 --label a=2", "twice");
  expect_error(current + "--follow", "-o");
  expect_error("gcconv summary data/scenarios/healthy.log --label a=b", "--format prometheus");
  expect_error("gcconv convert --to openmetrics data/unified/jdk21-g1-churn.plain.log", "no dates");
}

TEST_F(PrometheusOptions, WarnOfDataThatPrometheusWouldDelete) {
  EXPECT_THAT(
      sh("sed s/2026-/2019-/ data/scenarios/healthy.log | gcconv convert --to openmetrics").err,
      HasSubstr("--storage.tsdb.retention.time"));
}

}  // namespace
}  // namespace gcconv::test
