#include "parsers/jfr/json_reader.h"
#include "model/runtimes/hotspot/profile.h"

#include <fmt/format.h>

#include <random>
#include <string>

#include "tests/parsers/jfr/support.h"

namespace gcconv::jfr::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string real_json() { return gcconv::test::testdata("jfr/jdk25-g1-trace.jfr.json"); }

std::string collection(GcId id, const std::string& start,
                       const std::string& duration = "PT0.005S") {
  return fmt::format(
      R"({{"type": "jdk.GarbageCollection", "values": {{"startTime": "2026-03-14T{}", )"
      R"("duration": "{}", "gcId": {}, "name": "G1New", "sumOfPauses": "{}"}}}})",
      start, duration, id, duration);
}

std::string document(const std::string& events) {
  return R"({"recording": {"events": [)" + events + "]}}\n";
}

TEST(JfrJson, SniffsTheJdksDocumentAndEventsTakenOutOfIt) {
  EXPECT_TRUE(sniff_json(real_json().substr(0, 512)));
  EXPECT_TRUE(sniff_json(collection(1, "10:00:01Z")));
  EXPECT_TRUE(sniff_json("[\n  " + collection(1, "10:00:01Z")));
  EXPECT_FALSE(sniff_json(R"({"log": "GC(1) Pause Young", "stream": "stdout"})"));
  EXPECT_FALSE(sniff_json(R"({"type": "login", "values": {}})"));
  EXPECT_FALSE(sniff_json(""));
}

TEST(JfrJson, GivesTheRecordsOfTheRecordingThatItWasPrintedFrom) {
  const RecordedRun binary = only_run(recording("jdk25-g1-trace"));
  const Recorded recorded = record(read_json, real_json(), 7);
  const RecordedRun json = only_run(recorded);
  EXPECT_TRUE(recorded.diagnostics.empty());
  EXPECT_EQ(json.run.format, hotspot::kJfrJson);
  EXPECT_EQ(json.run.collector, hotspot::kG1);
  ASSERT_EQ(json.pauses.size(), 5U);
  ASSERT_EQ(ids_of(json.pauses), ids_of(binary.pauses));
  for (std::size_t i = 0; i < json.pauses.size(); ++i) {
    EXPECT_EQ(json.pauses[i].start.wall, binary.pauses[i].start.wall);
    EXPECT_EQ(json.pauses[i].duration, binary.pauses[i].duration);
    EXPECT_EQ(json.pauses[i].name, binary.pauses[i].name);
    EXPECT_EQ(json.pauses[i].phases.size(), binary.pauses[i].phases.size());
    EXPECT_EQ(json.cycles[i].heap.after, binary.cycles[i].heap.after);
    EXPECT_EQ(json.cycles[i].allocated, binary.cycles[i].allocated);
  }
  ASSERT_EQ(json.samples.size(), binary.samples.size());
  for (std::size_t i = 0; i < json.samples.size(); ++i) {
    EXPECT_TRUE(json.samples[i].kind == binary.samples[i].kind);
    EXPECT_NEAR(json.samples[i].value, binary.samples[i].value, 1e-3);
  }
}

TEST(JfrJson, ReadsJavasTimesAndSpans) {
  const RecordedRun run = only_run(
      record(read_json, document(collection(1, "10:00+05:30", "PT1H2M3.5S") + ',' +
                                 collection(2, "12:00:00.000000001+05:30", "PT0.000000007S"))));
  ASSERT_EQ(run.cycles.size(), 2U);
  EXPECT_EQ(run.cycles[0].duration, 1h + 2min + 3500ms);
  EXPECT_EQ(run.cycles[0].start.zone.offset(), 330min);
  EXPECT_EQ(run.cycles[1].duration, 7ns);
  EXPECT_EQ(run.cycles[1].start.elapsed, 2h + 1ns);
  EXPECT_FALSE(run.run.elapsed_is_uptime);
}

TEST(JfrJson, TheJvmsStartMakesTimesUptimes) {
  const std::string information = R"({"type": "jdk.JVMInformation", "values": {
      "startTime": "2026-03-14T10:00:00Z", "jvmStartTime": "2026-03-14T09:00Z", "pid": 42}},)";
  const RecordedRun run =
      only_run(record(read_json, document(information + collection(1, "10:00:01Z"))));
  EXPECT_TRUE(run.run.elapsed_is_uptime);
  EXPECT_EQ(run.run.pid, 42);
  EXPECT_EQ(cycle_with_id(run, 1).start.elapsed, 1h + 1s);
}

TEST(JfrJson, IdsThatStartAgainBeginAnotherRun) {
  const Recorded recorded =
      record(read_json, document(collection(5, "10:00:01Z") + ',' + collection(6, "10:00:02Z")) +
                            document(collection(0, "11:00:00Z")));
  ASSERT_EQ(recorded.runs.size(), 2U);
  EXPECT_THAT(ids_of(recorded.runs[0].cycles), ElementsAre(5, 6));
  EXPECT_THAT(ids_of(recorded.runs[1].cycles), ElementsAre(0));
}

TEST(JfrJson, BracesAndQuotesInOtherEventsDoNotConfuseIt) {
  const std::string other = R"({"type": "jdk.X", "values": {"text": "}} \" {\\", "n": [{}]}},)";
  const Recorded recorded = record(read_json, document(other + collection(1, "10:00:01Z")), 1);
  EXPECT_THAT(ids_of(only_run(recorded).cycles), ElementsAre(1));
  EXPECT_TRUE(recorded.diagnostics.empty());
}

TEST(JfrJson, ACutDocumentGivesItsWholeEvents) {
  const std::string whole = document(collection(1, "10:00:01Z") + ',' + collection(2, "10:00:02Z"));
  const Recorded recorded = record(read_json, whole.substr(0, whole.size() - 20));
  EXPECT_THAT(ids_of(only_run(recorded).cycles), ElementsAre(1));
  EXPECT_TRUE(recorded.has(Problem::kCutOff));
  EXPECT_THAT(record(read_json, whole.substr(0, 40)).error, HasSubstr("cut off"));
}

TEST(JfrJson, ADamagedEventIsSkippedAndReported) {
  for (const std::string& bad :
       {collection(2, "25:61:00Z"), collection(2, "10:00:02Z", "PT-1S"),
        collection(2, "10:00:02Z", "PT99999999H"),
        std::string(R"({"type": "jdk.GarbageCollection", "values": {"gcId": oops}})")}) {
    const Recorded recorded = record(read_json, document(collection(1, "10:00:01Z") + ',' + bad +
                                                         ',' + collection(3, "10:00:03Z")));
    EXPECT_THAT(ids_of(only_run(recorded).cycles), ElementsAre(1, 3)) << bad;
    EXPECT_TRUE(recorded.has(Problem::kUnreadData)) << bad;
  }
}

TEST(JfrJson, NoGcEventsNamesTheSettings) {
  EXPECT_THAT(record(read_json, document("")).error, HasSubstr("settings=default"));
}

TEST(JfrJson, RandomDamageNeverBreaksTheContract) {
  const std::string good = real_json();
  std::mt19937 random(3);
  for (int i = 0; i < 200; ++i) {
    std::string bytes = good;
    for (int j = 0; j < 50; ++j) bytes[random() % bytes.size()] = "0189\"{}-"[random() % 8];
    ASSERT_EQ(breach_by(read_json, bytes), "") << "round " << i;
  }
}

}  // namespace
}  // namespace gcconv::jfr::test
