// Go, V8, OpenJ9, GraalVM and ART. The values are the programs' own counts, or were worked out from
// the written logs; see testdata/README.md.
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

constexpr double kMebi = 1 << 20;
constexpr std::array kLogs{"go-forced.log",     "node-forced.log",    "node-nvp.log",
                           "written-graal.log", "written-openj9.log", "written-art.log"};

class Runtimes : public Shell {
 protected:
  Runtimes() { out("ln -s data/runtimes/* ."); }

  std::string figures(const std::string& columns, const std::string& input) const {
    return out("gcconv summary -q --format csv --no-header --columns " + columns + " " + input);
  }
  std::string totals(const std::string& input) const {
    return figures("runtime,cycles,pause_total_ms,allocated_bytes", input);
  }
  std::string rules(const std::string& input) const {
    return out("gcconv diagnose -q --format csv --no-header --columns rule,severity " + input);
  }
};

// The trace cuts its figures short.
TEST_F(Runtimes, GoAgreesWithMemStats) {
  const Json run = runs("go-forced.log").at(0);
  EXPECT_EQ(run["cycles_old"], "25");
  EXPECT_EQ(run["pauses"], "50");
  EXPECT_EQ(run["go_forced_cycles"], "13");
  EXPECT_NEAR(run["pause_total_ms"].number(), 3.569, 0.2);
  EXPECT_NEAR(run["allocated_bytes"].number(), 105454296,
              8 * kMebi);  // less what follows the last cycle
  EXPECT_THAT(rules("go-forced.log"), HasSubstr("explicit-gc"));
  EXPECT_THAT(out("gcconv summary go-forced.log | sed -n 4p"), StartsWith("GC's share of CPU"));
}

TEST_F(Runtimes, GoKeepsAParentApartFromItsChildAndRefusesATornLine) {
  const auto line = [](const std::string& start) {
    return "gc " + start + "s 1%: 1+8+2 ms clock, 2+1/3/9+4 ms cpu, 4->6->2 MB, 5 MB goal, 2 P\n";
  };
  write("a.log", line("1 @1.000") + line("2 @2.000") + line("1 @0.100") + "gc 2 of the cache\n" +
                     "GC forced\n" + line("3 @122.000") +
                     "gc 4 @123.000s 1%: 1+8+22026/12/25 ok\n");
  EXPECT_EQ(figures("cycles,go_periodic_cycles,gc_cpu_ms,allocated_bytes", "a.log"),
            "3,1,30.000,14680064\n1,0,10.000,6291456\n");
  EXPECT_EQ(sh("gcconv check --fail-if 'pause_max_ms>100' a.log").status, 2);
}

// V8's own profiler misses the collections that come before it starts.
TEST_F(Runtimes, NodeAgreesWithItsProfiler) {
  const Json run = runs("node-forced.log").at(0);
  EXPECT_EQ(run["cycles"], "22");
  EXPECT_EQ(run["cycles_full"], "4");
  EXPECT_EQ(run["v8_forced_cycles"], "4");
  EXPECT_NEAR(run["pause_total_ms"].number(), 68.05, 2.7);
  EXPECT_EQ(figures("cycles,allocated_bytes,promoted_bytes", "node-nvp.log"),
            "9,23181856,2011912\n");
}

// Node 20 printed these, for four collections.
TEST_F(Runtimes, NodesShortScavengesCanLookAlike) {
  std::string log;
  for (const char* millis : {"58", "59", "59", "60"}) {
    log += std::string("[24782:0x19ead580]       ") + millis +
           " ms: Scavenge 4.6 (6.0) -> 3.6 (6.0) MB, 0.11 / 0.00 ms  (average mu = 1.000, current "
           "mu = 1.000) allocation failure; \n";
  }
  write("gc.log", log);
  EXPECT_EQ(runs("--strict gc.log").at(0)["cycles"], "4");
  EXPECT_EQ(json("uniq gc.log | sed p | gcconv summary --format json")["runs"].at(0)["cycles"],
            "3");
}

TEST_F(Runtimes, NodeHasARunForEachIsolate) {
  const Json found = runs("node-workers.log");
  EXPECT_THAT(found.column("cycles"), ElementsAre("16", "12", "16"));
  EXPECT_THAT(found.column("label"), Each(StartsWith("0x")));
}

TEST_F(Runtimes, NodeCountsItsLastFewCollectionsOnce) {
  out("zcat node-old-space.before.log.gz > all; sed '/Last few GCs/,$d' all > before");
  EXPECT_EQ(totals("all"), totals("before"));
  EXPECT_THAT(rules("all"), HasSubstr("out-of-memory,critical"));
  EXPECT_THAT(out("sed -n '/Last few GCs/,$p' all | gcconv diagnose"), HasSubstr("out-of-memory"));
}

TEST_F(Runtimes, OpenJ9SharesAPauseBetweenItsCycles) {
  EXPECT_EQ(out("gcconv convert --to csv --no-header --table cycles written-openj9.log "
                "--columns kind,complete,pauses,pause_ms,promoted_bytes,live_bytes"),
            "young,true,1,6.000,2097152,\nold,true,2,22.000,,47185920\n"
            "young,false,1,10.000,0,\nfull,true,1,82.000,,79691776\n");
  EXPECT_EQ(figures("collector,pauses,gc_cpu_ms,allocated_bytes,time_to_safepoint_max_ms",
                    "written-openj9.log"),
            "openj9-gencon,4,119.000,70254592,0.200\n");
  EXPECT_EQ(rules("written-openj9.log"), "heap-too-full,critical\npromotion-failure,warning\n");
  EXPECT_THAT(out("gcconv convert --to jsonl --table all written-openj9.log"),
              Not(HasSubstr("secret")));
}

TEST_F(Runtimes, OpenJ9JoinsARingInTheOrderOfTime) {
  out("mkdir ring; sed '/program says/q' written-openj9.log > ring/verbosegc.002.log; "
      "sed '1,/program says/d' written-openj9.log > ring/verbosegc.001.log");
  EXPECT_EQ(totals("ring"), totals("written-openj9.log"));
  expect_error("echo '<af type=\"tenured\" id=\"1\">' | gcconv summary", "J9 2.4");
}

TEST_F(Runtimes, GraalIsNotTakenForHotSpot) {
  EXPECT_EQ(
      figures("runtime,cycles_young,cycles_full,allocated_bytes,promoted_bytes,heap_max_bytes",
              "written-graal.log"),
      "graalvm,1,2,24117248,1572864,134217728\n");
  EXPECT_EQ(rules("written-graal.log"), "explicit-gc,warning\n");
  write("old.log", "[Full GC (CollectOnAllocation) 8202K->2185K, 0.0113323 secs]\n");
  write("jdk8.log", "[Full GC (Ergonomics) 8202K->2185K, 0.0113323 secs]\n");
  EXPECT_EQ(figures("runtime", "old.log jdk8.log"), "graalvm\nhotspot\n");
}

TEST_F(Runtimes, GraalsRecordingHasOnePauseForACollection) {
  const auto event = [](const std::string& type, const std::string& name, const std::string& start,
                        const std::string& length) {
    return R"({"type": "jdk.)" + type + R"(", "values": {"startTime": "2026-03-14T10:00:01.)" +
           start + R"(Z", "duration": "PT0.)" + length + R"(S", "gcId": 1, "name": ")" + name +
           "\"}}\n";
  };
  write("app.json", event("GCPhasePause", "Incremental GC", "001", "002") +
                        event("GCPhasePause", "Full GC", "003", "005") +
                        event("GarbageCollection", "serial", "000", "009"));
  EXPECT_EQ(figures("runtime,collector,cycles_full,pauses,pause_total_ms", "app.json"),
            "graalvm,graal-serial,1,1,9.000\n");
}

TEST_F(Runtimes, AndroidsLogIsOnlyASample) {
  EXPECT_EQ(figures("pid,collector,cycles_young,pauses,pause_total_ms,allocation_stall_total_ms,"
                    "throughput_pct,mmu_100ms_pct,allocated_bytes",
                    "written-art.log"),
            "801,art-cc,1,3,6.750,31.250,,,\n902,art-cms,0,1,0.600,20.000,,,\n");
  EXPECT_THAT(out("gcconv summary --pid 801 written-art.log"), HasSubstr("Only a sample"));
  EXPECT_THAT(out("gcconv top --pid 902 --spike 500ms written-art.log"), HasSubstr("cannot tell"));
  EXPECT_THAT(rules("--pid 801 written-art.log"), StartsWith("out-of-memory,critical"));
}

TEST_F(Runtimes, GoIsJudgedByItsWorstMinute) {
  out("n=0; for at in $(seq 1 100 3600) $(seq 3601 3700); do echo \"gc $((++n)) @$at.000s 1%: "
      "0.1+400+0.1 ms "
      "clock, 0+0/800/0+0 ms cpu, 60->64->32 MB, 64 MB goal, 2 P\"; done > go.log");
  EXPECT_THAT(out("gcconv diagnose go.log"), HasSubstr("40.0% of the CPU in the worst minute"));
}

TEST_F(Runtimes, NodeIsToldToRaiseOnlyALimitThatItReached) {
  EXPECT_THAT(
      out("(head -3 node-forced.log; echo 'FATAL ERROR: invalid table size Allocation failed - "
          "JavaScript heap out of memory') | gcconv diagnose"),
      AllOf(HasSubstr("out-of-memory"), Not(HasSubstr("--max-old-space-size"))));
}

TEST_F(Runtimes, NameAssistsAndNativeMemory) {
  out("for n in 1 2 3 4 5 6; do echo \"gc $n @$n.000s 1%: 0.1+300+0.1 ms clock, 0.2+150/10/0+0.2 "
      "ms cpu, "
      "60->64->32 MB, 64 MB goal, 2 P\"; done > go.log");
  EXPECT_EQ(rules("go.log"), "mark-assist,warning\n");
  out("for n in 1 2 3; do echo \"I/app ( 7): NativeAlloc concurrent copying GC freed 1(1KB) "
      "AllocSpace "
      "objects, 0(0B) LOS objects, 50% free, 4MB/8MB, paused 1ms total 10${n}ms\"; done > app.log");
  EXPECT_EQ(rules("app.log"), "native-allocation,warning\n");
}

TEST_F(Runtimes, AreReadAlikeHoweverTheyCome) {
  for (const std::string log : kLogs) {
    const std::string expected = totals(log);
    for (const std::string change :
         {"sed 's/$/\\r/'", "sed p", "sed 's/$/  /'",
          "sed 's/^/2026-03-14T03:11:58.123456789Z stderr F /'", "sed 's|^|[pod/web-1/app] |'",
          "jq -Rc '{log: ., stream: \"stderr\"}'", "gcconv convert --to jsonl --table all"}) {
      out(change + " < " + log + " > changed");
      EXPECT_EQ(totals("changed"), expected) << change << " < " << log;
    }
  }
}

TEST_F(Runtimes, ShareOneStream) {
  std::string logs = "data/scenarios/healthy.log";
  std::string each = totals(logs);
  for (const std::string log : kLogs) {
    logs += " " + log;
    each += totals(log);
  }
  write("each", each);
  out("cat " + logs + " > all");
  write("together", totals("all"));
  EXPECT_EQ(out("sort together"), out("sort each"));
}

// The second process is the first with other times.
TEST_F(Runtimes, StartAgainWhenTheProcessDoes) {
  for (const auto& [log, change] :
       {std::pair<std::string, std::string>{"go-forced.log", "s/s \\([0-9]*%\\)/1s \\1/"},
        {"node-forced.log", "s/ ms: /.5 ms: /"},
        {"written-graal.log", "s/s] GC/1s] GC/"},
        {"written-openj9.log", "s/2026-05-02/2026-05-03/"}}) {
    out("sed '" + change + "' " + log + " | cat " + log + " - > both");
    EXPECT_EQ(totals("--strict both"), totals(log) + totals(log)) << log;
  }
}

TEST_F(Runtimes, LeaveOutTheTimeOfAMissingFile) {
  out("mkdir set; head -5 go-forced.log > set/gc.log.2; tail -5 go-forced.log > set/gc.log");
  EXPECT_THAT(sh("gcconv summary set").err, HasSubstr("part of the rotated set is missing"));
  EXPECT_LT(runs("set").at(0)["duration_s"].number(),
            runs("go-forced.log").at(0)["duration_s"].number() / 2);
}

TEST_F(Runtimes, HearNothingOfHotSpot) {
  for (const std::string command :
       {"summary", "diagnose", "size", "top", "top --spike 1s", "summary --every 1s"}) {
    EXPECT_THAT(out("for log in go-*.log* node-*.log*; do gcconv " + command + " $log 2>&1; done"),
                Not(ContainsRegex("-X|JDK|JVM|jcmd|[Ss]afepoint|; add \\.")))
        << command;
  }
}

TEST_F(Runtimes, AdviceMendedEachFault) {
  for (const std::string name :
       {"go-low-gogc", "go-memory-limit", "go-limit-stacks", "node-scavenges", "node-old-space"}) {
    const std::string rule = out("jq -j '.\"" + name + "\".rule' faults.json");
    const std::string is_grave = rule + ",(warning|critical)";
    EXPECT_THAT(rules(name + ".before.log.gz"), ContainsRegex(is_grave)) << name;
    EXPECT_THAT(rules(name + ".after.log.gz"), Not(ContainsRegex(is_grave))) << name;
  }
}

// The program has 20,000 goroutines, and ran again with the GOGC of the last row.
TEST_F(Runtimes, GosGoalCountsTheStacks) {
  const double goal =
      kMebi * std::stod(out(
                  R"(zcat go-size.after.log.gz | grep -oP '\d+(?= MB goal)' | sort -n | tail -1)"));
  EXPECT_NEAR(
      json("gcconv size --format jsonl go-size.before.log.gz | tail -1")["heap_bytes"].number(),
      goal, goal / 10);
  EXPECT_THAT(rules("go-size.before.log.gz"), Not(HasSubstr("goroutine-leak")));
}

TEST_F(Runtimes, GosSizeNamesALimitOnlyWhereOneBinds) {
  const std::string flags = "gcconv size --format csv --columns flags ";
  EXPECT_THAT(out(flags + "go-limit.log.gz"), HasSubstr("GOMEMLIMIT="));
  for (const std::string log :
       {"go-size.before.log.gz", "go-low-gogc.before.log.gz", "go-tiny.log.gz"})
    EXPECT_THAT(out(flags + log), AllOf(HasSubstr("GOGC="), Not(HasSubstr("GOMEMLIMIT")))) << log;
}

// runtime/metrics had 21.4%, on a machine so busy that the lines' CPU times add up to 33%.
TEST_F(Runtimes, GosShareOfCpuIsTheRuntimesOwn) {
  EXPECT_NEAR(runs("go-tiny.log.gz").at(0)["go_gc_cpu_pct"].number(), 21.4, 1);
}

TEST_F(Runtimes, GoroutinesAndBuffersAreNamed) {
  EXPECT_THAT(rules("go-goroutine-leak.log.gz"), StartsWith("goroutine-leak,warning\nmemory-leak"));
  EXPECT_THAT(rules("node-buffers.log.gz"), HasSubstr("external-memory"));
  EXPECT_THAT(rules("node-old-space.*.gz node-scavenges.*.gz"), Not(HasSubstr("external-memory")));
}

TEST_F(Runtimes, GosSteadyMarkTerminationIsWork) {
  const auto advice_with = [&](const std::string& first_pause) {
    return out("seq 9 | awk '{ print \"gc \" $1 \" @\" $1 \"0.000s 0%: " + first_pause +
               "+55+33 ms clock, 3+2/3/4+66 ms cpu, 41->41->21 MB, 42 MB goal, 2 P\" }' | gcconv "
               "diagnose --format csv");
  };
  EXPECT_THAT(advice_with("0.2"), HasSubstr("work in the pause"));
  EXPECT_THAT(advice_with("25"), HasSubstr("slow to stop"));
}

TEST_F(Runtimes, NodesDeathIsToldByItsReason) {
  const auto finding_on = [&](const std::string& share, const std::string& reason) {
    write("crash.log",
          "[9:0x7f0]  9000 ms: Mark-Compact 505.0 (520.0) -> 500.0 (521.0) MB, 20.0 / 0.0 ms  (+ "
          "6.0 ms in 30 steps since start of marking, "
          "biggest step 1.0 ms, walltime since start of marking 90 ms) (average mu = 0.900, "
          "current mu = " +
              share +
              ") task\n"
              "FATAL ERROR: " +
              reason + " Allocation failed - JavaScript heap out of memory\n");
    out("gcconv convert --to jsonl --table all crash.log > saved.jsonl");
    return out("gcconv diagnose --format csv --columns message,flags saved.jsonl");
  };
  const auto raises = HasSubstr("--max-old-space-size=1001");
  EXPECT_THAT(finding_on("0.990", "Reached heap limit"), raises);
  EXPECT_THAT(finding_on("0.100", "Scavenger: semi-space copy"), raises);
  EXPECT_THAT(finding_on("0.990", "Scavenger: semi-space copy"),
              AllOf(HasSubstr("system refuses"), Not(raises)));
  EXPECT_THAT(finding_on("0.100", "invalid array length"),
              AllOf(HasSubstr("V8's own limit"), Not(raises)));
}

TEST_F(Runtimes, OpenJ9sRoutineEventsAreNoFailures) {
  const auto rules_with = [&](const std::string& tag) {
    write("changed.log", out("sed -e '/aborted collection/d' -e 's|<percolate-collect.*|" + tag +
                             "|' written-openj9.log"));
    return rules("changed.log");
  };
  EXPECT_THAT(rules_with(R"(<percolate-collect reason="failed tenure threshold reached" />)"),
              HasSubstr("promotion-failure"));
  EXPECT_THAT(rules_with(R"(<percolate-collect reason="prevent tenure expand" />)"),
              Not(HasSubstr("promotion-failure")));
  const std::string warning = R"(<warning details="excessive gc activity detected, will )";
  EXPECT_THAT(rules_with(warning + R"(fail on allocate" />)"), HasSubstr("out-of-memory"));
  EXPECT_THAT(rules_with(warning + R"(attempt aggressive gc" />)"),
              Not(HasSubstr("out-of-memory")));
}

TEST_F(Runtimes, AndroidsLimitAndFailedAllocationAreRead) {
  const std::string prefix = "05-02 10:00:00.000  700  700 I app: ";
  const std::string collection = prefix +
                                 "Alloc concurrent copying GC freed 9(1KB) AllocSpace objects, "
                                 "0(0B) LOS objects, 0% free, 191MB/192MB, paused 1ms total 50ms\n";
  write("clamped.log", prefix + "Clamp target GC heap from 215MB to 192MB\n" + collection);
  EXPECT_EQ(figures("heap_max_bytes", "clamped.log"), "201326592\n");
  EXPECT_THAT(rules("clamped.log"), StartsWith("heap-too-full,critical"));
  write("failed.log",
        collection + prefix +
            "Throwing OutOfMemoryError \"Failed to allocate a 48 byte allocation with 0 free bytes "
            "and 0B until OOM, target footprint 201326592, growth limit 201326592\"\n");
  EXPECT_EQ(figures("heap_max_bytes,art_failed_allocation_bytes", "failed.log"), "201326592,48\n");
  EXPECT_THAT(rules("failed.log"), AllOf(StartsWith("heap-too-full"), Not(HasSubstr("huge"))));
}

TEST_F(Runtimes, SpeakTheirOwnWordsAndSayWhatElseToUse) {
  EXPECT_THAT(out("gcconv summary node-forced.log"), ContainsRegex("\nscavenge +[0-9]"));
  EXPECT_THAT(out("gcconv summary go-forced.log node-forced.log"), HasSubstr("go_gc_cpu_pct"));
  EXPECT_THAT(out("gcconv summary node-forced.log node-nvp.log"), Not(HasSubstr("go_gc_cpu_pct")));
  EXPECT_THAT(out("gcconv convert --to chrome-trace node-forced.log"),
              HasSubstr(R"("collection":"scavenge")"));
  EXPECT_THAT(out("gcconv size node-forced.log"), HasSubstr("--max-old-space-size"));
  EXPECT_THAT(sh("gcconv allocations go-forced.log").err, HasSubstr("go tool pprof"));
}

TEST_F(Runtimes, SizeForeseesGosCyclesAtTheAdvisedGogc) {
  const std::string row =
      "gcconv size go-low-gogc.before.log.gz --format jsonl | jq 'select(.recommended)'";
  const Json forecast = json(row);
  const double real = runs("go-low-gogc.after.log.gz").at(0)["cycles"].number();
  EXPECT_LE(forecast["cycles_low"].number(), real);
  EXPECT_GE(forecast["cycles_high"].number(), real);
}

}  // namespace
}  // namespace gcconv::test
