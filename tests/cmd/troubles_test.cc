// A JVM's troubles besides a heap that is too small, and advice by the user's goal. The recordings
// are those of `scripts/lab troubles --save`.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Troubles : public Shell {
 protected:
  Json findings(const std::string& arguments) const {
    return json("gcconv diagnose -q --format json " + arguments)["findings"];
  }
  std::string flags(const std::string& arguments) const {
    return out("gcconv diagnose -q --format csv --no-header --columns flags " + arguments);
  }
  // A G1 log with `long_ones` young pauses of this length among 30, each of which copies 400 MiB.
  void write_g1_log(int long_ones, const std::string& millis) const {
    std::string log = "[0.004s][info][gc] Using G1\n[0.004s][info][gc,init] Heap Region Size: 4M\n";
    for (int i = 0; i < 30; ++i) {
      const std::string start =
          "[" + std::to_string(30 * (i + 1)) + ".000s][info][gc] GC(" + std::to_string(i) + ") ";
      log += start + "Eden regions: " + std::to_string(600 + i) + "->0(614)\n";
      log += start + "Survivor regions: 10->10(300)\n";
      log += start + "Pause Young (Normal) (G1 Evacuation Pause) 2896M->840M(8192M) " +
             (i < long_ones ? millis : "30.000") + "ms\n";
    }
    write("gc.log", log);
  }
};

TEST_F(Troubles, EachLeadsInItsProgramAndIsSilentInTheHealthyTwin) {
  struct Known {
    std::string name;
    std::string format;
    std::string rule;
    std::string message;
  };
  for (const auto& [name, format, rule, message] : std::vector<Known>{
           {"buffer-leak", "jfr", "native-memory", "would reach their limit of 512 MiB"},
           {"zlib-leak", "jfr", "native-memory", "the 2.00 GiB of memory"},
           {"thread-leak", "jfr", "native-memory", "Threads rose"},
           {"near-limit", "jfr", "native-memory", "the 832 MiB of memory"},
           {"class-leak", "log", "class-leak", "Metaspace grows"},
           {"class-leak-parallel", "jfr", "class-leak", "and 0 unloaded"},
           {"class-leak-limit", "log", "class-leak", "had reached its limit of 128 MiB"},
           {"soft-g1", "log", "soft-references", "That is how soft references are cleared."},
           {"rmi", "jfr", "explicit-gc", "sun.rmi.transport.GC$Daemon.run"},
           {"direct-pressure", "jfr", "explicit-gc",
            "java.nio.Bits.reserveMemory under Proxy.serve"},
           {"pacing", "log", "allocation-stall", "paced threads"}}) {
    SCOPED_TRACE(name);
    const std::string faulty = "data/troubles/" + name + ".faulty." + format + ".gz";
    const Json lead = findings(faulty).at(0);
    EXPECT_EQ(lead["rule"].text, rule);
    EXPECT_THAT(lead["message"].text, HasSubstr(message));
    EXPECT_THAT(findings("data/troubles/" + name + ".healthy." + format + ".gz").column("rule"),
                Not(Contains(rule)));
    write("saved.jsonl", out("gcconv convert -q --to jsonl --table all " + faulty));
    EXPECT_EQ(findings("saved.jsonl").at(0)["message"].text, lead["message"].text);
    EXPECT_THAT(out("gcconv summary -q " + faulty + " | tr -s ' \\n' ' '"), HasSubstr(message));
  }
}

TEST_F(Troubles, ALeakIsNotHiddenByMoreRoom) {
  EXPECT_THAT(flags("data/troubles/class-leak.faulty.log.gz"), Not(HasSubstr("MetaspaceSize")));
  EXPECT_THAT(flags("data/troubles/soft-g1.faulty.log.gz"), Not(HasSubstr("-Xmx")));
  EXPECT_THAT(out("gcconv size data/troubles/soft-g1.faulty.log.gz"),
              HasSubstr("Soft references filled the heap"));
}

TEST_F(Troubles, ALogSaysThatItCannotSpeakForTheProcess) {
  EXPECT_THAT(
      out("gcconv diagnose data/scenarios/healthy.log | tr '\\n' ' '"),
      ContainsRegex(
          "native-memory: this input cannot speak for the memory outside the heap.*record"));
  EXPECT_THAT(out("gcconv summary data/scenarios/healthy.log"),
              HasSubstr("It does not show the memory outside the heap"));
}

TEST_F(Troubles, PacingIsStallsInEveryCommand) {
  const std::string log = "data/troubles/pacing.faulty.log.gz";
  const std::string held =
      "zcat " + log + R"( | grep -oP '\d+(?= of +\d+ ms \(.*\): [^<])' | grep -v '^0$' | )";
  const Json run = runs(log).at(0);
  EXPECT_EQ(run["allocation_stalls"].number(), std::stod(out(held + "wc -l")));
  EXPECT_EQ(run["allocation_stall_total_ms"].number(),
            std::stod(out(held + "awk '{ ms += $1 } END { print ms }'")));
  EXPECT_EQ(run["bounds"]["allocation_stall_max_ms"].text, "at_most");
  EXPECT_THAT(out("gcconv top " + log),
              AllOf(HasSubstr("Allocation Pacing (main)"), HasSubstr("in short waits over")));
  EXPECT_THAT(out("gcconv size " + log), HasSubstr("Waits for the pacer"));
  // Without the report it is unknown, and not zero.
  write("plain.log", out("zcat " + log + " | grep -v gc,stats"));
  EXPECT_TRUE(runs("plain.log").at(0)["allocation_stalls"].is_null());
}

TEST_F(Troubles, PacingOnlyMayExplainADelay) {
  write("gc.log",
        "[0.010s][info][gc] Using Shenandoah\n"
        "[9.000s][info][gc] GC(0) Concurrent reset 1.000ms\n"
        "[9.001s][info][gc] GC(0) Pause Init Mark 0.100ms\n"
        "[10.000s][info][gc,stats] Allocation pacing accrued:\n"
        "[10.000s][info][gc,stats]     600 of  9990 ms (  6.0%): pool-1 (a): b\n"
        "[10.000s][info][gc,stats]     600 of  9990 ms (  6.0%): <total>\n"
        "[12.000s][info][gc] GC(1) Concurrent reset 1.000ms\n");
  EXPECT_EQ(out("gcconv convert -q --to csv --table stalls --no-header --columns "
                "start_s,thread,duration_ms,spread_ms gc.log"),
            "8.999,pool-1 (a): b,600.000,1001.000\n");
  const auto verdict_at = [&](const std::string& time) {
    return json("gcconv top -q --format json --around " + time + " gc.log")["verdict_kind"].text;
  };
  EXPECT_EQ(verdict_at("+9.700s"), "may-explain");
  EXPECT_NE(verdict_at("+5.000s"), "may-explain");
}

// The lines are those of JDK 21, with an array of 420 MiB that fitted and one of 480 that did not.
TEST_F(Troubles, AHugeArrayThatArrivesHasNotFailed) {
  const auto rules_with = [&](const std::string& regions, const std::string& heap_before) {
    write("gc.log",
          "[0.004s][info][gc] Using G1\n"
          "[0.004s][info][gc,init] Heap Region Size: 1M\n"
          "[0.240s][info][gc] GC(10) Pause Full (G1 Compaction Pause) 40M->40M(512M) 9.804ms\n"
          "[0.263s][info][gc,heap] GC(11) Humongous regions: 0->0\n"
          "[0.263s][info][gc] GC(11) Pause Full (G1 Compaction Pause) 40M->40M(512M) 22.862ms\n" +
              (regions.empty()
                   ? ""
                   : "[0.453s][info][gc,heap] GC(12) Humongous regions: " + regions + "->0\n") +
              "[0.453s][info][gc] GC(12) Pause Young (Normal) (G1 Evacuation Pause) " +
              heap_before + "->62M(512M) 21.076ms\n");
    return findings("gc.log").column("rule");
  };
  EXPECT_THAT(rules_with("0", "284M"), Contains("huge-allocation"));
  EXPECT_THAT(rules_with("", "284M"), Contains("huge-allocation"));
  EXPECT_THAT(rules_with("421", "510M"), Not(Contains("huge-allocation")));
  EXPECT_THAT(rules_with("", "510M"), Not(Contains("huge-allocation")));
}

TEST_F(Troubles, HourlyCallsAreRmis) {
  std::string log = "[0.010s][info][gc] Using Serial\n";
  for (int i = 0; i < 3; ++i) {
    log += "[" + std::to_string(3602 * (i + 1)) + ".000s][info][gc] GC(" + std::to_string(i) +
           ") Pause Full (System.gc()) 90M->40M(200M) 150.000ms\n";
  }
  write("gc.log", log);
  EXPECT_THAT(flags("gc.log"), HasSubstr("-Dsun.rmi.dgc.server.gcInterval="));
  write("other.log", out("sed 's/^.7204/[5000/' gc.log"));
  EXPECT_THAT(findings("other.log").at(0)["advice"].text,
              AllOf(Not(HasSubstr("RMI")), ContainsRegex("direct buffers.*remove the call")));
}

TEST_F(Troubles, TheGoalSaysWhichPausesMatter) {
  write_g1_log(3, "300.000");
  // The log does not show a G1NewSizePercent that is above the new most.
  EXPECT_THAT(flags("gc.log"), ContainsRegex("G1MaxNewSizePercent=7 -XX:G1NewSizePercent=5"));
  for (const std::string goal : {"--goal throughput", "--pause-goal 300ms"})
    EXPECT_THAT(findings(goal + " gc.log").column("rule"), Not(Contains("long-pause"))) << goal;
  EXPECT_THAT(flags("--pause-goal 20ms gc.log"), HasSubstr("-XX:MaxGCPauseMillis=12"));
  EXPECT_THAT(out("gcconv report --goal throughput gc.log"), Ne(out("gcconv report gc.log")));
  expect_error("gcconv diagnose --goal speed gc.log", "throughput");
  expect_error("gcconv size --pause-goal 0ms gc.log", "more than 0");
}

TEST_F(Troubles, OneSlightlyLongPauseIsNotWorthManyMoreCollections) {
  write_g1_log(1, "289.000");
  EXPECT_THAT(flags("gc.log"), Not(HasSubstr("NewSizePercent")));
  EXPECT_THAT(flags("--pause-goal 200ms gc.log"), HasSubstr("G1MaxNewSizePercent"));
}

TEST_F(Troubles, APauseThatIsAsLongInASmallYoungGenerationGetsNoOption) {
  write_g1_log(3, "500.000");
  write("small.log", out("sed 's/regions: 601->/regions: 60->/' gc.log"));
  EXPECT_THAT(flags("--pause-goal 100ms gc.log"), HasSubstr("MaxGCPauseMillis"));
  EXPECT_THAT(flags("--pause-goal 100ms small.log"),
              Not(ContainsRegex("MaxGCPauseMillis|NewSizePercent")));
}

TEST_F(Troubles, TheGoalMovesTheRecommendedHeap) {
  const auto heap_for = [&](const std::string& goal) {
    return std::stod(out("gcconv size --format csv --columns recommended,heap_bytes --goal " +
                         goal +
                         " data/advice/frequent-serial.before.log.gz | sed -n 's/^true,//p'"));
  };
  EXPECT_GT(heap_for("throughput"), heap_for("latency"));
  EXPECT_LE(heap_for("footprint"), heap_for("latency"));
}

// JDK 17 refuses -Xmx86m after -XX:G1HeapRegionSize=8m -XX:SurvivorRatio=32.
TEST_F(Troubles, AHeapOfFewRegionsComesWithItsSurvivorRatio) {
  const std::string flags =
      "gcconv size --heap 86m --format csv --columns flags data/advice/humongous.";
  EXPECT_THAT(out(flags + "after.log.gz"), HasSubstr("-Xmx86m -XX:SurvivorRatio=8"));
  EXPECT_THAT(out(flags + "before.log.gz"), Not(HasSubstr("SurvivorRatio")));
}

TEST_F(Troubles, TheSwitchToG1NamesWhatToRemoveWhereTheJdkIsUnknown) {
  const std::string rest =
      "[9.000s][info][gc] GC(0) Pause Full (Ergonomics) 2600M->700M(3900M) 900.000ms\n";
  write("gc.log", "[0.010s][info][gc] Using Parallel\n" + rest);
  EXPECT_THAT(findings("gc.log").at(0)["advice"].text,
              HasSubstr("in place of -XX:+UseParallelGC and -XX:+UseParallelOldGC"));
  EXPECT_THAT(flags("gc.log"), Not(HasSubstr("UseG1GC")));
  write("gc.log",
        "[0.010s][info][gc] Using Parallel\n[0.010s][info][gc,init] Version: 17.0.1+1 (release)\n" +
            rest);
  EXPECT_THAT(flags("gc.log"), HasSubstr("-XX:-UseParallelGC -XX:+UseG1GC"));
}

// The first three are what `java -XX:MaxRAM=... -XX:+PrintFlagsFinal` gives on JDK 17. The last is
// the most that zero-based compressed pointers reach.
TEST_F(Troubles, TheDefaultHeapIsNotAlwaysAQuarter) {
  for (const auto& [memory, heap] :
       {std::pair{"200M", "100M"}, {"384M", "126M"}, {"2048M", "512M"}, {"200G", "30688M"}}) {
    write("gc.log", std::string("[0.004s][info][gc] Using G1\n[0.004s][info][gc,init] CPUs: 16 "
                                "total, 2 available\n[0.004s][info][gc,init] Memory: ") +
                        memory + "\n[0.004s][info][gc,init] Heap Max Capacity: " + heap + "\n");
    EXPECT_THAT(findings("gc.log").column("rule"), Contains("default-heap-size")) << memory;
  }
}

TEST_F(Troubles, AnExcerptGivesItsCause) {
  // 300 of 305 regions, which must then be of 4 MiB.
  write("humongous.log",
        "[5.000s][info][gc,heap] GC(7) Eden regions: 2->0(38)\n"
        "[5.000s][info][gc,heap] GC(7) Survivor regions: 0->1(5)\n"
        "[5.000s][info][gc,heap] GC(7) Old regions: 3->3\n"
        "[5.000s][info][gc,heap] GC(7) Humongous regions: 300->290\n"
        "[5.000s][info][gc] GC(7) Pause Young (Normal) (G1 Evacuation Pause) 1100M->1050M(2048M) "
        "9.000ms\n");
  EXPECT_THAT(findings("humongous.log").at(0)["advice"].text, HasSubstr("which is 2.00 MiB here"));
  write("phases.log",
        "[8.000s][gc,phases] GC(8) Post Evacuate Collection Set: 610.00ms\n"
        "[8.000s][gc,phases] GC(8) Reference Processing: 600.00ms\n"
        "[8.000s][gc] GC(8) Pause Young (Normal) (G1 Evacuation Pause) 2210M->640M(4096M) "
        "646.000ms\n");
  EXPECT_THAT(findings("phases.log").at(0)["message"].text,
              HasSubstr("Reference Processing took 600 ms"));
  write("starved.log",
        "[8.000s][info][gc] GC(5) Pause Full (Metadata GC Threshold) 96M->71M(220M) 3000.000ms\n"
        "[8.000s][info][gc,cpu] GC(5) User=0.50s Sys=0.10s Real=3.00s\n");
  EXPECT_EQ(findings("starved.log").at(0)["rule"].text, "cpu-starvation");
  std::string full;
  for (const char* second : {"100", "105", "110"}) {
    full += std::string(second) +
            ".000: [Full GC (Ergonomics) [PSYoungGen: 100000K->9000K(120000K)] [ParOldGen: "
            "279600K->279600K(279700K)] 379600K->288600K(399700K), 0.9000000 secs]\n";
  }
  write("full.log", full);
  EXPECT_EQ(findings("full.log").at(0)["rule"].text, "heap-too-full");
}

}  // namespace
}  // namespace gcconv::test
