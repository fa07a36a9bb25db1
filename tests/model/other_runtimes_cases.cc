#include "model/runtimes/art/profile.h"
#include "model/runtimes/go/profile.h"
#include "model/runtimes/graal/profile.h"
#include "model/runtimes/openj9/profile.h"
#include "model/runtimes/v8/profile.h"
#include "tests/model/rule_cases.h"

namespace gcconv::test {
namespace {

struct RuntimeWords {
  Collector collector;
  Name requested;  // its cause for a collection that the program asked for
  Nanos long_pause;
};

void add_shared_cases(std::vector<RuleCase>& cases, const RuntimeWords& runtime) {
  const Collector collector = runtime.collector;
  // In .NET, an exception with no collection before it was not for want of heap.
  cases.push_back({"out-of-memory", collector,
                   collector == dotnet::kServerGc ? Severity::kWarning : Severity::kCritical, "",
                   [](Story& s, bool fires) {
                     s.mark(fires ? MarkerKind::kOutOfMemory : MarkerKind::kOpenPause);
                   }});
  // By 10.5% or by 9.4% of its final size, in one run's length.
  cases.push_back({"memory-leak", collector, Severity::kWarning, "some minutes apart",
                   [](Story& s, bool fires) {
                     s.full(99, [&](Cycle& c) {
                       c.live = c.heap.after = 300 * kMiB + s.now / 1s * (fires ? 360 : 320) * kKiB;
                     });
                   }});
  cases.push_back({"explicit-gc", collector, Severity::kNote, "", [=](Story& s, bool fires) {
                     s.collect(1, CycleKind::kFull, fires ? runtime.requested : Name("other"));
                   }});
  cases.push_back(
      {"long-pause", collector, Severity::kWarning, "", [=](Story& s, bool fires) {
         s.young(1, [&](Cycle& c) { c.duration = runtime.long_pause + (fires ? 1us : 0us); });
       }});
  if (collector == go::kCollector || collector == art::kCopying) return;
  cases.push_back(rising_heap_case(collector));
  // Of the worst minute.
  cases.push_back({"gc-overhead", collector, Severity::kNote, "", [](Story& s, bool fires) {
                     s.young(60, [&](Cycle& c) { c.duration = fires ? 51ms : 49ms; });
                   }});
}

// Cycles of a Go program with one processor, which each take this much of it.
void go_cycles(Story& s, Nanos cpu, double assist_ms) {
  s.sample(go::kProcs, 1);
  s.collect(99, CycleKind::kOld, go::kHeapGrew, [&](Cycle& c) {
    s.sample(go::kAssistCpu, assist_ms);
    s.sample(go::kHeapGoal, 20 * kMiB);
    c.heap = {.before = 20 * kMiB, .after = 10 * kMiB};
    c.allocated = 10 * kMiB;
    c.sampled_cpu = cpu;
  });
}

std::vector<RuleCase> go_v8_and_art_cases() {
  using enum Severity;
  return {
      {"memory-limit", go::kCollector, kWarning, "GOMEMLIMIT",
       [](Story& s, bool fires) {
         s.collect(fires ? 6 : 5, CycleKind::kOld, go::kHeapGrew, [&](Cycle& c) {
           s.sample(go::kHeapGoal, 110 * kMiB);
           c.heap = {.before = 110 * kMiB, .after = 100 * kMiB};
           c.allocated = 10 * kMiB;
           c.duration = 600ms;
         });
       }},
      {"gc-overhead", go::kCollector, kWarning,
       "GOGC=", [](Story& s, bool fires) { go_cycles(s, fires ? 101ms : 99ms, 0); }},
      {"mark-assist", go::kCollector, kNote, "pprof",
       [](Story& s, bool fires) { go_cycles(s, 30ms, fires ? 10.2 : 10); }},
      {"heap-too-full", v8::kCollector, kCritical, "--max-old-space-size",
       [](Story& s, bool fires) {
         s.sample(v8::kMutatorUtilization, 49);
         s.full(fires ? 3 : 2,
                [](Cycle& c) { c.heap = {.before = 100 * kMiB, .after = 96 * kMiB}; });
       }},
      {"goroutine-leak", go::kCollector, kWarning, "goroutine profile",
       [](Story& s, bool fires) {
         s.collect(99, CycleKind::kOld, go::kHeapGrew, [&](Cycle& c) {
           s.sample(go::kStackScan, static_cast<double>(s.now / 1s * (fires ? 45 : 35) * kKiB));
           c.heap = {.before = 20 * kMiB, .after = 10 * kMiB};
         });
       }},
      // A pool of goroutines that fills is none.
      {"goroutine-leak", go::kCollector, kWarning, "goroutine profile",
       [](Story& s, bool fires) {
         s.collect(99, CycleKind::kOld, go::kHeapGrew, [&](Cycle& c) {
           s.sample(go::kStackScan,
                    static_cast<double>(std::min<Bytes>(s.now / 1s, fires ? 99 : 60) * kMiB));
           c.heap = {.before = 20 * kMiB, .after = 10 * kMiB};
         });
       }},
      {"external-memory", v8::kCollector, kNote, "arrayBuffers",
       [](Story& s, bool fires) {
         for (int i = 0; i < 6; ++i) {
           s.young(1, [&](Cycle& c) {
             c.heap = {.before = 66 * kMiB, .after = (fires ? 53 : 54) * kMiB};
           });
           s.collect(1, CycleKind::kOld, "task",
                     [](Cycle& c) { c.heap = {.before = 60 * kMiB, .after = 50 * kMiB}; });
         }
       }},
      {"heap-too-full", art::kCopying, kCritical, "heap dump",
       [](Story& s, bool fires) {
         s.sample(art::kFreeShare, 0);
         s.collect(1, CycleKind::kOld, art::kAlloc,
                   [&](Cycle& c) { c.heap.after = (fires ? 950 : 949) * kMiB; });
       }},
      {"huge-allocation", art::kCopying, kCritical, "stack trace",
       [](Story& s, bool fires) {
         s.sample(art::kFailedAllocation, (fires ? 250.0 : 249.0) * kMiB);
         s.mark(MarkerKind::kOutOfMemory);
       }},
      {"allocation-stall", art::kCopying, kNote, "Allocate less",
       [](Story& s, bool fires) {
         s.collect(1, CycleKind::kOld, fires ? art::kAlloc : Name("Background"));
       }},
      {"native-allocation", art::kCopying, kWarning, "bitmaps",
       [](Story& s, bool fires) {
         s.collect(3, CycleKind::kOld, art::kNativeAlloc);
         s.young(fires ? 2 : 3);
       }},
  };
}

std::vector<RuleCase> openj9_cases() {
  using enum Severity;
  using openj9::kGencon;
  return {
      {"heap-too-full", kGencon, kWarning, "-Xmx",
       [](Story& s, bool fires) {
         s.full(1, [&](Cycle& c) {
           c.live = (fires ? 701 : 700) * kMiB;
           c.heap.committed = 1000 * kMiB;
         });
       }},
      {"promotion-failure", kGencon, kWarning, "-Xmn",
       [](Story& s, bool fires) {
         s.young(1, failing(fires ? Failure::kPromotion : Failure::kConcurrentMode));
       }},
      {"concurrent-mode-failure", kGencon, kWarning, "-Xconcurrentslack",
       [](Story& s, bool fires) {
         s.full(1, failing(fires ? Failure::kConcurrentMode : Failure::kPromotion));
       }},
      {"slow-safepoint", kGencon, kWarning, "lastname",
       [](Story& s, bool fires) { s.safepoint(fires ? 50ms : 49ms, 1ms); }},
      {"cpu-starvation", kGencon, kWarning, "CPU throttling",
       [](Story& s, bool fires) {
         s.young(fires ? 3 : 2, [](Cycle& c) { c.cpu = {10ms, 0ms, 90ms}; });
       }},
      {"high-system-time", kGencon, kNote, "swapping",
       [](Story& s, bool fires) {
         s.young(1, [&](Cycle& c) { c.cpu = {10ms, fires ? 50ms : 40ms, 50ms}; });
       }},
      {"slow-phase", kGencon, kCritical, "class loaders",
       [](Story& s, bool fires) { s.long_pause({{"classunload", fires ? 501ms : 500ms}}); }},
  };
}

}  // namespace

std::vector<RuleCase> other_runtimes_cases() {
  std::vector<RuleCase> cases = joined<RuleCase>({go_v8_and_art_cases(), openj9_cases()});
  constexpr RuntimeWords kRuntimes[] = {
      {dotnet::kServerGc, "Induced", 200ms}, {go::kCollector, go::kForced, 10ms},
      {v8::kCollector, "testing", 100ms},    {openj9::kGencon, "explicit", 200ms},
      {art::kCopying, "Explicit", 16ms},     {graal::kSerial, "java.lang.System.gc()", 200ms}};
  for (const RuntimeWords& runtime : kRuntimes) add_shared_cases(cases, runtime);
  return cases;
}

}  // namespace gcconv::test
