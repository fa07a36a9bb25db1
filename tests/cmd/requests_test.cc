// `requests`, on recordings of real servers. testdata/README.md has their design and their figures.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Requests : public Shell {
 protected:
  Requests() {
    out("cp data/requests/* .; zcat half.jtl.gz > half.jtl; zcat full-gc.nginx.gz > nginx.log");
  }
  Json rows(const std::string& arguments) const {
    return json("gcconv requests -q --format json " + arguments)["runs"];
  }
  Json run(const std::string& arguments) const { return rows(arguments).at(0); }

  // `change` is a filter that makes a request log from half.jtl.
  std::string with_half(const std::string& change, const std::string& options = "") const {
    out("{ " + change + "; } < half.jtl > changed");
    return "half.log.gz --from changed " + options;
  }
  void expect_same_as_half(const std::string& change, const std::string& options = "") const {
    EXPECT_EQ(run(with_half(change, options)).text, run("half.log.gz --from half.jtl").text)
        << change;
  }
};

TEST_F(Requests, BlamesFullCollectionsThatAreAtFault) {
  const Json found = run("full-gc.log.gz --from full-gc.nginx.gz --duration=-3:s");
  EXPECT_EQ(found["requests"], "3084");
  EXPECT_EQ(found["slow_requests"], "363");
  EXPECT_EQ(found["slow_explained"], "243");
  EXPECT_EQ(found["latency_p99_ms"].number(), 753);
  EXPECT_NEAR(found["latency_p99_without_stops_ms"].number(), 183, 1);
  EXPECT_NEAR(found["stopped_share_of_slow_pct"].number(), 75.7, 0.1);
  EXPECT_NEAR(found["slow_explained_by_chance"].number(), 20.5, 3);
  EXPECT_EQ(found["clock_offset_ms"].number(), 0);
  EXPECT_THAT(out("gcconv requests full-gc.log.gz --from nginx.log --duration -3:s"),
              StartsWith("Stops explain 243 of the 363 slow requests (67%)"));
}

TEST_F(Requests, FindsASkewAndAZone) {
  EXPECT_NEAR(run("skew.log.gz --from skew.jsonl.gz")["clock_offset_ms"].number(), 3700, 30);
  const Json zoned = run("zone.log.gz --from zone.tomcat.gz --duration=-2:us");
  EXPECT_EQ(zoned["clock_offset_ms"].number(), 5.5 * 3600 * 1000);
  EXPECT_THAT(zoned["verdict"].text,
              AllOf(StartsWith("Stops explain 48"), HasSubstr("not GC's own")));
  EXPECT_THAT(zoned["notes"].text, HasSubstr("misses the time in its queue"));
  const std::string behind =
      with_half(R"(awk -F, -v OFS=, 'NR > 1 { $1 = sprintf("%.0f", $1 - 7212000) } 1')");
  EXPECT_NEAR(run(behind)["clock_offset_ms"].number(), -7212000, 30);
  EXPECT_EQ(run(behind + "--clock-offset -2h12s")["slow_explained"], "160");
}

TEST_F(Requests, DoesNotClearGcWhenTheClockIsPlainlyWrong) {
  const Json found = run("full-gc.log.gz --from nginx.log --duration=-3:s --clock-offset 2500ms");
  EXPECT_EQ(found["beats_chance"], "false");
  EXPECT_THAT(found["verdict"].text, HasSubstr("cannot tell"));
}

// Each second has a pause of 20 ms, and each slow request waits two seconds for something else.
TEST_F(Requests, ClearsStopsThatEverySlowRequestMerelyMeets) {
  out(R"(seq 10 59 | awk '{ print "[2026-03-14T03:11:" $1 ".020+0000][info][gc] GC(" NR ") Pause Young (Allocation Failure) 9M->1M(40M) 20.000ms" }' > gc.log
    seq 13 58 | awk '{ print "2026-03-14T03:11:" $1 ".537Z 2000" }' > requests.log)");
  const Json found = run("gc.log --from requests.log --duration 2:ms");
  EXPECT_EQ(found["slow_explained"], "0");
  EXPECT_NEAR(found["stopped_share_of_slow_pct"].number(), 2, 1e-9);
  EXPECT_EQ(found["latency_p99_without_stops_ms"].number(), 1960);
  EXPECT_TRUE(found["clock_offset_ms"].is_null());
  EXPECT_EQ(found["verdict"], "Stops explain none of the 46 slow requests, if the clocks agree.");
}

// Go marks for 0.3 s at uneven times, and a request comes every 20 ms.
TEST_F(Requests, ComparesThoseInConcurrentCyclesWithTheOthers) {
  const auto joined_with = [&](const std::string& is_slow) {
    out(R"(awk 'BEGIN { for (n = 1; n <= 40; n++) { at = 10 + n + (n * n % 7) / 10; marks[n] = at
        printf "2026-03-14T03:11:%06.3fZ gc %d @%.3fs 9%%: 0+300+0 ms clock, 0+9/9/0+0 ms cpu, 9->9->5 MB, 9 MB goal, 2 P\n", at + 0.3, n, at > "gc.log" }
      for (i = 0; i < 1900; i++) { t = 12.01 + i / 50; inside = t > marks[int(t) - 10] && t < marks[int(t) - 10] + 0.3
        printf "2026-03-14T03:11:%06.3fZ %d\n", t, )" +
        is_slow + R"( ? 150 : 5 > "requests.log" } }')");
    return run("gc.log --from requests.log --duration 2:ms --stamp start --clock-offset 0s");
  };
  const Json slowed = joined_with("(inside)");
  EXPECT_NEAR(slowed["time_in_cycles_pct"].number(), 30, 1);
  EXPECT_EQ(slowed["slow_in_cycles_pct"].number(), 100);
  EXPECT_EQ(slowed["slow_outside_cycles_pct"].number(), 0);
  EXPECT_THAT(slowed["verdict"].text, StartsWith("Requests are slow during GC's marking"));
  EXPECT_THAT(joined_with("(i % 11 == 0)")["verdict"].text, StartsWith("Stops explain none"));
}

TEST_F(Requests, DoesNotClearStopsThatTakeMostOfTheTime) {
  out(R"(seq 10 59 | awk '{ print "[2026-03-14T03:11:" $1 ".900+0000][info][gc] GC(" NR ") Pause Full (Ergonomics) 39M->38M(40M) 900.000ms" }' > gc.log
    seq 13 58 | awk '{ print "2026-03-14T03:11:" $1 ".950Z 2000" }' > requests.log)");
  EXPECT_THAT(run("gc.log --from requests.log --duration 2:ms")["verdict"].text,
              StartsWith("Stops are the first suspect: they took 90% of the time"));
}

TEST_F(Requests, EstimatesFromWholeSeconds) {
  const Json found = run("full-gc.log.gz --from full-gc.nginx-seconds.gz --duration=-1:s");
  EXPECT_EQ(found["is_estimate"], "true");
  EXPECT_EQ(found["slow_explained_at_most"], "305");
  EXPECT_NEAR(found["slow_explained"].number(), 243, 0.2 * 363);
  EXPECT_TRUE(found["latency_p99_without_stops_ms"].is_null());
  EXPECT_THAT(found["notes"].text, AllOf(HasSubstr("$msec"), HasSubstr("on trust")));
}

TEST_F(Requests, GivesEachRunTheRequestsOfItsOwnTime) {
  out(R"(zcat skew.log.gz > both.log; zcat half.log.gz > other.log
    awk 'NR % 2' nginx.log > a.log; awk 'NR % 2 == 0' nginx.log > b.log)");
  const Json found = rows("other.log full-gc.log.gz --from a.log --from b.log --duration=-3:s");
  EXPECT_THAT(found.column("requests"), ElementsAre("0", "3084"));
  EXPECT_THAT(found.column("slow_explained"), ElementsAre("null", "243"));
  expect_error("gcconv requests both.log full-gc.log.gz --from nginx.log --duration=-3:s",
               "at the same time");
  EXPECT_EQ(run("full-gc.log.gz --from nginx.log --duration=-3:s --since 18:15:20 --until 18:15:30")
                    ["requests"]
                        .text +
                "\n",
            out("awk '$NF >= 1798222520 && $NF - $(NF - 2) <= 1798222530' nginx.log | wc -l"));
  // The stop of 959 ms begins in this window, and those it held up end after it.
  EXPECT_GT(
      run("full-gc.log.gz --from nginx.log --duration=-3:s --around 18:15:37.311 --window 500ms")
          ["slow_explained"]
              .number(),
      90);
}

TEST_F(Requests, LeavesOutWhatCameLongAfterTheGcLog) {
  out("zcat full-gc.log.gz | awk '$0 < \"[2026-12-25T18:15:23\"' > cut.log");
  const Finished finished =
      sh("gcconv requests cut.log --from nginx.log --duration=-3:s --format jsonl");
  EXPECT_LT(Json::parse(finished.out)["requests"].number(), 1200);
  EXPECT_THAT(finished.err, HasSubstr("outside the time of the GC data"));
}

TEST_F(Requests, ReadsCsvAsPeopleSaveIt) {
  const std::string semicolons = "sed 's/, by/ by/; s/,/;/g'";
  expect_same_as_half(R"(printf '\xef\xbb\xbf'; sed 's/$/\r/')");
  expect_same_as_half(R"(tr '\n' '\r')");
  expect_same_as_half("iconv -t UTF-16");
  expect_same_as_half("zstd");
  expect_same_as_half(semicolons);
  expect_same_as_half(R"(sed 's/, by/ by/; s/,/\t/g')");
  expect_same_as_half("echo 'Load test of the shop,,,,,,,,,,,,,,,,'; echo; cat");
  expect_same_as_half("echo 'sep=;'; " + semicolons);
  expect_same_as_half(R"(sed 's/, by/ by/; s/"//g; s/[^,]*/"&"/g')");
  expect_same_as_half("tail -n +2", "--duration 2:ms");
  expect_same_as_half(
      R"(awk -F, 'NR == 1 { print "at;took" } NR > 1 { print $1 ";" $2 / 1000 }' | tr . ,)",
      "--duration took:s");
  expect_same_as_half("sort -t, -k2,2n");
}

TEST_F(Requests, ReadsKeysAndNestedJson) {
  expect_same_as_half(
      R"(awk -F, 'NR > 1 { print "{\"at\":" $1 ",\"tags\":[1],\"http\":{\"latencyMs\":" $2 "}}"; print "at Foo.bar" }')");
  expect_same_as_half(
      R"(awk -F, 'NR > 1 { printf "{\"at\":%s,\"a.b\":{\"c\":%e}}\n", $1, $2 / 1000 }')",
      "--duration a.b.c:s");
  expect_same_as_half(R"(awk -F, 'NR > 1 { print "msg=\"a \\\" b\" took=" $2 "ms at=" $1 }')",
                      "--duration took");
}

TEST_F(Requests, ReadsTheLogsOfK6HaproxyAndIis) {
  expect_same_as_half(
      R"(awk -F, 'NR == 1 { print "metric_name,timestamp,metric_value" } NR > 1 { print "http_req_duration," $1 "," $2; print "data_received," $1 ",512" }')");
  expect_same_as_half(R"(awk -F, 'NR > 1 { print $1, "web 0/0/-1/3/" $2 }')", "--duration 3:ms");
  expect_same_as_half(
      R"(echo '#Date: 2026-12-25 18:14:00'; echo '#Fields: date time time-taken'; TZ=UTC perl -F, -MPOSIX -e 'printf "%s.%03d %d\n", strftime("%F %T", gmtime($F[0] / 1000)), $F[0] % 1000, $F[1] if $. > 1')",
      "--duration time-taken:ms");
}

TEST_F(Requests, TakesNoFalsePeakForASkewPastItsReach) {
  out(R"(awk '{ printf "%.3f %s\n", $NF + 45, $(NF - 2) }' nginx.log > late.log)");
  EXPECT_THAT(sh("gcconv requests full-gc.log.gz --from late.log --duration 2:s").out,
              Not(HasSubstr("ahead")));
}

TEST_F(Requests, TellsServersApartByAField) {
  out(R"(zcat full-gc.log.gz | tee gc-10.0.0.1.log > gc-10.0.0.12.log
    awk '{ print (NR % 3 ? "10.0.0.1:80" : "10.0.0.12:80"), $0 }' nginx.log > both.log)");
  const std::string arguments = "gc-10.0.0.1.log gc-10.0.0.12.log --from both.log --duration=-3:s";
  expect_error("gcconv requests " + arguments, "--server");
  const Json found = rows(arguments + " --server 1");
  EXPECT_THAT(found.column("requests"), ElementsAre("2056", "1028"));
  EXPECT_EQ(found.at(0)["slow_explained"].number() + found.at(1)["slow_explained"].number(), 243);
  expect_error("gcconv requests " + arguments + " --server 2", "no value of the field");
}

// A pause of 400 ms ends at each fifth second. One client sends a request 50 ms into each, and
// others between.
class PacedRequests : public Requests {
 protected:
  PacedRequests() {
    out(R"(seq 5 5 55 | awk '{ printf "[2026-03-14T03:11:%02d.000+0000][%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) 9M->1M(40M) 400.000ms\n", $1, $1 + 10, NR }' > gc.log
      seq 4 54 | awk '{ print $1 + 0.65, ($1 % 5 == 4 ? 360 : 20) }' > starts)");
  }
  std::string explained(const std::string& awk, const std::string& options = "") const {
    out("awk '" + awk + "' starts > requests.log");
    return run("gc.log --from requests.log " + options)["slow_explained"].text;
  }
};

TEST_F(PacedRequests, OfJMeterAndHaproxyAreStampedAtTheirStarts) {
  EXPECT_EQ(
      explained(
          R"(BEGIN { print "timeStamp,elapsed" } { printf "%.0f,%d\n", (1773457860 + $1) * 1000, $2 })"),
      "11");
  EXPECT_EQ(
      explained(
          R"({ printf "10.0.0.1:5 [14/Mar/2026:03:11:%06.3f] fe be/s1 0/0/0/%d/%d 200\n", $1, $2, $2 })",
          "--duration 5:ms"),
      "11");
}

TEST_F(PacedRequests, OfAJMeterThatStampsEndsAreNotTakenForStarts) {
  out(R"(awk 'BEGIN { print "timeStamp,elapsed" } { printf "%.0f,%d\n", (1773457860 + $1) * 1000 + $2, $2 }' starts > ends.jtl)");
  expect_error("gcconv requests gc.log --from ends.jtl", "--stamp");
}

TEST_F(PacedRequests, OfJMeterAreStartsEvenIfTheyWereSorted) {
  EXPECT_EQ(
      explained(
          R"(BEGIN { print "timeStamp,elapsed" } { for (i = 0; i < 2; i++) printf "%.0f,%d\n", (1773457860 + $1) * 1000 + i, i ? 5 : $2 })"),
      "11");
}

TEST_F(PacedRequests, ThatWereSavedTwiceCountOnce) {
  out(R"(awk 'BEGIN { print "timeStamp,elapsed" } { printf "%.0f,%d\n", (1773457860 + $1) * 1000, $2 }' starts > once.jtl
    head -30 once.jtl | cat - once.jtl > twice.jtl)");
  EXPECT_EQ(run("gc.log --from twice.jtl")["requests"].text, "51");
  expect_error("gcconv requests gc.log --from twice.jtl --strict", "stands twice");
}

TEST_F(PacedRequests, OfHaproxyNameTheirServerBehindItsBackend) {
  out("cp gc.log web1.log; cp gc.log web2.log");
  out(R"(awk '{ printf "10.0.0.1:5 [14/Mar/2026:03:11:%06.3f] fe be/web%d 0/0/0/%d/%d 200\n", $1, (NR > 20 ? 2 : 1), $2, $2 }' starts > haproxy.log)");
  EXPECT_EQ(out("gcconv requests web1.log web2.log --from haproxy.log --duration 5:ms --server 4 "
                "--format csv --no-header --columns requests"),
            "20\n31\n");
}

TEST_F(PacedRequests, OfHeyAreSetBesideTheUptime) {
  EXPECT_EQ(
      explained(
          R"(BEGIN { print "response-time,DNS+dialup,status-code,offset" } { print $2 / 1000 ",0,200," $1 - 2 })",
          "--clock-offset=-12s"),
      "11");
  expect_error("gcconv requests gc.log --from requests.log",
               "hey's times count from its own start");
}

TEST_F(PacedRequests, WithoutAZoneTakeThatOfTheOption) {
  EXPECT_EQ(explained(R"({ printf "2026-03-14 05:11:%06.3f %d\n", $1 + $2 / 1000, $2 })",
                      "--duration 2:ms --zone +02:00 --clock-offset 0"),
            "11");
}

TEST_F(Requests, NamesWhatIsAmbiguous) {
  const auto expect_refusal = [&](const std::string& change, const std::string& message) {
    expect_error("gcconv requests " + with_half(change), message);
  };
  expect_refusal("sed 1s/timeStamp,elapsed/at,duration_ms/ | sort -t, -k2,2n", "--stamp");
  expect_refusal("sed 1s/timeStamp,elapsed/at,duration_ms/ | sort -n", "--stamp");
  expect_refusal("sed '2,$s/^[0-9]*/1.79822E+12/'", "spreadsheet");
  expect_refusal("sed '5s/,[0-9]*,/,\"1,234\",/'", "thousands");
  expect_refusal(R"(awk -F, 'NR > 1 { print "at=" $1, "db_duration_ms=1" }')", "--duration");
  expect_refusal(
      R"(awk -F, 'NR > 1 { printf "sent=%.0f at=%s duration_ms=%s\n", $1 + 5000, $1, $2 }')",
      "--time");
  expect_refusal("true", "empty");
  expect_refusal("echo hello", "no line has a time");
  expect_refusal("head -c 5000000 /dev/zero | tr '\\0' x", "limit of 4 MiB");

  const std::string command = "gcconv requests full-gc.log.gz --from nginx.log ";
  expect_error(command, "Line 1 has these fields: 1=...  2=...");
  expect_error(command + "--duration=-3", "unit");
  expect_error(command + "--duration took:ms", "took");
  expect_error(command + "--duration=-3:s --time 1", "--time");
  expect_error(command + "--duration=-3:s --clock-offset 3h", "--clock-offset");
  expect_error(command + "--duration=-3:s -o nginx.log", "overwrite");
  expect_error("gcconv requests data/unified/jdk21-g1-churn.plain.log --from half.jtl", "no dates");
  EXPECT_THAT(sh("gcconv requests zone.log.gz --from zone.tomcat.gz --duration=-2:ms").err,
              HasSubstr("check the field and unit"));
}

}  // namespace
}  // namespace gcconv::test
