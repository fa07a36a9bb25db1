// Each rule is tried twice on a made-up run: just past its threshold, and just short of it.
#include <gmock/gmock.h>

#include <functional>

#include "model/rules/rule.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;
using enum Collector;
using enum CycleKind;

// A run of 100 s with a heap of 1,000 MiB. Each record starts a second after the last.
class Story {
 public:
  explicit Story(Collector collector) {
    run.collector = collector;
    run.runtime = collector == kDotnetServer ? Runtime::kDotnet : Runtime::kHotspot;
    run.first.elapsed = 0s;
    run.last.elapsed = 100s;
    run.heap_max = 1000 * kMiB;
    run.covers = {true, true, true, true, true, true};
  }

  Stamp next() { return {.elapsed = now += 1s}; }

  // Collections that are one pause of 1 ms each, unless `shape` says otherwise.
  void collect(int times, CycleKind kind, Name cause,
               const std::function<void(Cycle&)>& shape = {}) {
    for (int i = 0; i < times; ++i) {
      Cycle cycle{.start = next(),
                  .duration = 1ms,
                  .collector = run.collector,
                  .kind = kind,
                  .cause = cause,
                  .complete = true};
      if (run.runtime == Runtime::kDotnet) {
        cycle.dotnet = {.generation = kind == kYoung ? 0 : 2, .background = kind == kOld};
      }
      if (shape) shape(cycle);
      cycle.pause_time = cycle.duration;
      sink.on_pause({.start = cycle.start,
                     .duration = *cycle.duration,
                     .kind = kind,
                     .failure = cycle.failure,
                     .cpu = cycle.cpu});
      sink.on_cycle(cycle);
    }
  }
  void young(int times, const std::function<void(Cycle&)>& shape = {}) {
    collect(times, kYoung, "Allocation Failure", shape);
  }
  void full(int times, const std::function<void(Cycle&)>& shape = {}) {
    collect(times, kFull, "Allocation Failure", shape);
  }
  void safepoint(Nanos reaching, Nanos operation) {
    sink.on_safepoint(
        {.start = next(), .duration = reaching + operation, .time_to_safepoint = reaching});
  }

  Diagnosis end() {
    sink.finish(run);
    return diagnose(sink.result());
  }

  Run run;
  EvidenceCollector sink;
  Nanos now{};
};

auto failing(Failure failure) {
  return [failure](Cycle& cycle) { cycle.failure = failure; };
}

struct Case {
  std::string_view rule;
  Collector collector;
  void (*tell)(Story&, bool fires);
};

// clang-format off
constexpr Case kCases[] = {
    {"out-of-memory", kZgc, [](Story& s, bool fires) { s.sink.on_marker({.start = s.next(), .kind = fires ? MarkerKind::kOutOfMemory : MarkerKind::kLost}); }},
    // By 11% or by 9%, over the 66 s after warm-up.
    {"memory-leak", kSerial, [](Story& s, bool fires) { s.full(99, [&](Cycle& c) { c.heap.after = 300 * kMiB + s.now / 1s * (fires ? 540 : 440) * kKiB; }); }},
    // A cache that fills until well past the warm-up.
    {"memory-leak", kSerial, [](Story& s, bool fires) { s.full(99, [&](Cycle& c) { c.heap.after = std::min<Bytes>(s.now / 1s, fires ? 99 : 72) * 4 * kMiB; }); }},
    // G1 with no full collection. The heap after young ones rises either way.
    {"memory-leak", kG1, [](Story& s, bool fires) {
       for (int round = 0; round < 14; ++round) {
         s.young(5, [&](Cycle& c) { c.heap.after = (300 + s.now / 1s * 5) * kMiB; });
         s.collect(1, kOld, "");
         s.collect(1, kMixed, "G1 Evacuation Pause", [&](Cycle& c) { c.heap.after = (100 + (fires ? round * 5 : round % 2 * 20)) * kMiB; });
       }
     }},
    {"heap-too-full", kG1, [](Story& s, bool fires) { s.full(1, [&](Cycle& c) { c.heap = {.after = (fires ? 800 : 799) * kMiB, .committed = 820 * kMiB}; }); }},
    // A full old generation matters only once the heap cannot grow.
    {"heap-too-full", kParallel, [](Story& s, bool fires) {
       s.full(1, [&](Cycle& c) {
         c.heap = {.after = 400 * kMiB, .committed = (fires ? 950 : 600) * kMiB};
         c.spaces[Space::kOld] = {.after = 400 * kMiB, .committed = 450 * kMiB};
       });
     }},
    {"humongous-allocation", kG1, [](Story& s, bool fires) { s.collect(3, kYoung, "G1 Humongous Allocation"); s.young(fires ? 27 : 28); }},
    {"humongous-allocation", kG1, [](Story& s, bool fires) {
       s.young(1, [&](Cycle& c) { c.spaces[Space::kHumongous].before = (fires ? 500 : 499) * kMiB; c.heap.committed = 600 * kMiB; });
     }},
    {"metaspace", kG1, [](Story& s, bool fires) { s.now = fires ? 60s : 56s; s.collect(3, kYoung, "Metadata GC Threshold"); }},
    {"metaspace", kSerial, [](Story& s, bool fires) {
       s.now = 60s;
       s.full(9, [&](Cycle& c) { c.spaces[Space::kMetaspace].after = std::min<Bytes>(s.now / 1s, fires ? 99 : 65) * 10 * kMiB - 500 * kMiB; });
     }},
    {"premature-promotion", kParallel, [](Story& s, bool fires) {
       s.young(20, [&](Cycle& c) { c.allocated = 100 * kMiB; c.promoted = (fires ? 21 : 20) * kMiB; });
       s.full(1, [](Cycle& c) { c.spaces[Space::kOld] = {.after = 50 * kMiB, .committed = 600 * kMiB}; });
     }},
    {"pinning", kDotnetServer, [](Story& s, bool fires) {
       s.young(3, [&](Cycle& c) { c.spaces[Space::kGen0].after = 100 * kMiB; c.dotnet->gen0_free_after = 90 * kMiB; c.dotnet->pinned_objects = fires ? 1 : 0; });
     }},
    {"evacuation-failure", kG1, [](Story& s, bool fires) { s.young(1, failing(fires ? Failure::kEvacuation : Failure::kNone)); s.full(1); }},
    {"promotion-failure", kCms, [](Story& s, bool fires) { s.full(1, failing(fires ? Failure::kPromotion : Failure::kConcurrentMode)); }},
    {"concurrent-mode-failure", kCms, [](Story& s, bool fires) { s.full(1, failing(fires ? Failure::kConcurrentMode : Failure::kPromotion)); }},
    {"degenerated-cycle", kShenandoah, [](Story& s, bool fires) { s.full(1, failing(fires ? Failure::kDegenerated : Failure::kNone)); }},
    {"full-gc", kG1, [](Story& s, bool fires) { s.collect(1, kFull, fires ? Name("G1 Compaction Pause") : Name("System.gc()")); }},
    {"explicit-gc", kG1, [](Story& s, bool fires) { s.collect(1, fires ? kFull : kYoung, "System.gc()"); }},
    {"explicit-gc", kDotnetServer, [](Story& s, bool fires) { s.collect(1, kYoung, fires ? Name("Induced") : Name("AllocSmall")); }},
    {"diagnostic-gc", kG1, [](Story& s, bool fires) { s.collect(1, kFull, fires ? Name("Heap Dump Initiated GC") : Name("System.gc()")); }},
    {"gc-locker", kParallel, [](Story& s, bool fires) { s.collect(3, kYoung, "GCLocker Initiated GC"); s.young(fires ? 27 : 28); }},
    {"blocking-gen2", kDotnetServer, [](Story& s, bool fires) { s.collect(1, fires ? kFull : kOld, "AllocSmall"); }},
    {"large-objects", kDotnetServer, [](Story& s, bool fires) { s.collect(4, kOld, "AllocLarge"); s.collect(fires ? 3 : 4, kOld, "AllocSmall"); }},
    {"slow-safepoint", kG1, [](Story& s, bool fires) { s.safepoint(fires ? 11ms : 9ms, 1ms); }},
    {"slow-safepoint", kG1, [](Story& s, bool fires) { s.safepoint(20ms, fires ? 19ms : 21ms); }},
    {"slow-safepoint", kDotnetServer, [](Story& s, bool fires) { s.safepoint(fires ? 10ms : 9ms, 50ms); }},
    {"allocation-stall", kZgc, [](Story& s, bool fires) {
       s.sink.on_stall({.start = s.next(), .duration = 1ms, .kind = fires ? StallKind::kAllocation : StallKind::kRelocation});
     }},
    {"other-safepoints", kG1, [](Story& s, bool fires) { s.safepoint(0ms, fires ? 201ms : 199ms); }},
    {"cpu-starvation", kG1, [](Story& s, bool fires) { s.young(fires ? 3 : 2, [](Cycle& c) { c.cpu = {10ms, 0ms, 90ms}; }); }},
    {"cpu-starvation", kG1, [](Story& s, bool fires) { s.young(9, [&](Cycle& c) { c.cpu = {10ms, 0ms, fires ? 50ms : 40ms}; }); }},
    {"high-system-time", kG1, [](Story& s, bool fires) { s.young(1, [&](Cycle& c) { c.cpu = {10ms, fires ? 50ms : 40ms, 50ms}; }); }},
    {"long-pause", kG1, [](Story& s, bool fires) { s.young(1, [&](Cycle& c) { c.duration = fires ? 201ms : 200ms; }); }},
    {"long-pause", kG1, [](Story& s, bool fires) { s.run.pause_goal = fires ? 300ms : 500ms; s.young(1, [](Cycle& c) { c.duration = 400ms; }); }},
    // Just over or under 5% of the worst minute, though 3% of the run.
    {"gc-overhead", kG1, [](Story& s, bool fires) { s.young(30, [&](Cycle& c) { c.duration = fires ? 101ms : 99ms; }); }},
};
// clang-format on

TEST(Rules, FireJustPastTheirThresholdAndNotJustShortOfIt) {
  for (const Case& known : kCases) {
    for (const bool fires : {true, false}) {
      Story story(known.collector);
      known.tell(story, fires);
      const std::vector<Finding> findings = story.end().findings;
      const auto found = std::ranges::find(findings, known.rule, &Finding::rule);
      EXPECT_EQ(found != findings.end(), fires) << known.rule << ", case " << &known - kCases;
      EXPECT_TRUE(found == findings.end() || (found->worst.start.elapsed && !found->advice.empty()))
          << known.rule;
    }
  }
}

TEST(Rules, AllHaveACase) {
  for (const std::string_view rule : rule_names()) {
    EXPECT_NE(std::ranges::find(kCases, rule, &Case::rule), std::end(kCases)) << rule;
  }
}

TEST(Rules, SayHowLongUntilTheHeapIsFull) {
  Story story(kSerial);
  story.full(99, [&](Cycle& cycle) { cycle.heap.after = (1 + story.now / 1s) * 5 * kMiB; });
  // 500 MiB are left at the end, and 5 MiB go each second.
  EXPECT_THAT(story.end().findings.at(0).message, testing::HasSubstr("full in 100 s"));
}

TEST(Rules, AreUndecidedRatherThanSilentWhenTheInputLacksTheirData) {
  Story story(kG1);
  story.run.covers.safepoints = false;
  story.young(3);
  std::vector<std::string_view> undecided;
  for (const Undecided& rule : story.end().undecided) undecided.push_back(rule.rule);
  EXPECT_THAT(undecided,
              testing::IsSupersetOf({"slow-safepoint", "cpu-starvation", "memory-leak"}));
}

}  // namespace
}  // namespace gcconv
