#include "tests/model/rule_cases.h"

namespace gcconv::test {

std::vector<RuleCase> hotspot_cases() {
  using namespace hotspot;
  using enum CycleKind;
  using enum Severity;
  return {
      {"out-of-memory", kZgc, kCritical, "-XX:+HeapDumpOnOutOfMemoryError",
       [](Story& s, bool fires) {
         s.sink.on_marker({.start = s.next(),
                           .kind = fires ? MarkerKind::kOutOfMemory : MarkerKind::kOpenPause});
       }},
      // By 10.5% or by 9.4% of its final size, in one run's length.
      {"memory-leak", kSerial, kWarning, "GC.class_histogram",
       [](Story& s, bool fires) {
         s.full(99, [&](Cycle& c) {
           c.heap.after = 300 * kMiB + s.now / 1s * (fires ? 360 : 320) * kKiB;
         });
       }},
      // A cache that fills until well past the warm-up.
      {"memory-leak", kSerial, kWarning, "only delays the failure",
       [](Story& s, bool fires) {
         s.full(99, [&](Cycle& c) {
           c.heap.after = std::min<Bytes>(s.now / 1s, fires ? 99 : 72) * 4 * kMiB;
         });
       }},
      // G1 with no full collection. The heap after young ones rises either way.
      {"memory-leak", kG1, kWarning, "GC.class_histogram",
       [](Story& s, bool fires) {
         for (int round = 0; round < 14; ++round) {
           s.young(5, [&](Cycle& c) { c.heap.after = (300 + s.now / 1s * 5) * kMiB; });
           s.collect(1, kOld, "");
           s.collect(1, kMixed, "G1 Evacuation Pause", [&](Cycle& c) {
             c.heap.after = (100 + (fires ? round * 5 : round % 2 * 20)) * kMiB;
           });
         }
       }},
      rising_heap_case(kG1),
      {"heap-too-full", kG1, kWarning, "-Xmx2560m",
       [](Story& s, bool fires) {
         s.collect(1, kFull, "System.gc()", [&](Cycle& c) {
           c.heap = {.after = (fires ? 800 : 799) * kMiB, .committed = 820 * kMiB};
         });
       }},
      // Less is too much for a collector that ran out of room.
      {"heap-too-full", kG1, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.full(1, [&](Cycle& c) {
           c.heap = {.after = (fires ? 500 : 499) * kMiB, .committed = 1000 * kMiB};
         });
       }},
      // With no header, an old generation that does not grow is at its limit.
      {"heap-too-full", kParallel, kCritical, "-Xmx",
       [](Story& s, bool fires) {
         s.run.heap_max.reset();
         s.full(4, [&](Cycle& c) {
           const Bytes old = (fires ? 400 : 400 + s.now / 1s) * kMiB;
           c.heap = {.after = old, .committed = old / 2 * 3};
           c.spaces[kOldSpace] = {.after = old, .committed = old};
         });
       }},
      // A recording of Serial has no generations, but it has the young one's limit.
      {"heap-too-full", kSerial, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.full(1, [](Cycle& c) { c.heap = {.after = 600 * kMiB, .committed = 1000 * kMiB}; });
         s.set("MaxNewSize", (fires ? 333 : 200) * kMiB);
       }},
      // A full old generation matters only once the heap cannot grow.
      {"heap-too-full", kParallel, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.full(1, [&](Cycle& c) {
           c.heap = {.after = 400 * kMiB, .committed = (fires ? 950 : 600) * kMiB};
           c.spaces[kOldSpace] = {.after = 400 * kMiB, .committed = 450 * kMiB};
         });
       }},
      // Shenandoah's count is a forecast, and no more can be live than was left.
      {"heap-too-full", kShenandoah, kWarning, "the 800 MiB that was live",
       [](Story& s, bool fires) {
         s.collect(1, kOld, "", [&](Cycle& c) {
           c.live = 1500 * kMiB;
           c.heap.after = (fires ? 800 : 799) * kMiB;
         });
       }},
      // The first is in whole MiB, and the second in KiB.
      {"huge-allocation", kSerial, kCritical, "One array",
       [](Story& s, bool fires) {
         s.full(2, [&](Cycle& c) {
           const Bytes used = 14 * kMiB + (s.now > 1s ? (fires ? 1023 : 1024) * kKiB : 0);
           c.heap = {used, used, 1000 * kMiB};
         });
       }},
      {"humongous-allocation", kG1, kNote, "-XX:G1HeapRegionSize",
       [](Story& s, bool fires) {
         s.collect(3, kYoung, "G1 Humongous Allocation");
         s.young(fires ? 27 : 28);
       }},
      {"humongous-allocation", kG1, kWarning, "-XX:G1HeapRegionSize",
       [](Story& s, bool fires) {
         s.young(1, [&](Cycle& c) {
           c.spaces[kHumongous].before = (fires ? 500 : 499) * kMiB;
           c.heap.committed = 600 * kMiB;
         });
       }},
      {"metaspace", kG1, kWarning, "-XX:MetaspaceSize",
       [](Story& s, bool fires) {
         s.now = fires ? 60s : 56s;
         s.collect(3, kYoung, "Metadata GC Threshold");
       }},
      {"premature-promotion", kParallel, kWarning, "-Xmn",
       [](Story& s, bool fires) {
         s.young(20, [&](Cycle& c) {
           c.allocated = 100 * kMiB;
           c.promoted = (fires ? 21 : 20) * kMiB;
         });
         s.full(1, [](Cycle& c) {
           c.spaces[kOldSpace] = {.after = 50 * kMiB, .committed = 600 * kMiB};
         });
       }},
      {"evacuation-failure", kG1, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.young(1, failing(fires ? Failure::kEvacuation : Failure::kNone));
         s.full(1);
       }},
      {"promotion-failure", kCms, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.full(1, failing(fires ? Failure::kPromotion : Failure::kConcurrentMode));
       }},
      {"concurrent-mode-failure", kCms, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.full(1, failing(fires ? Failure::kConcurrentMode : Failure::kPromotion));
       }},
      {"degenerated-cycle", kShenandoah, kNote, "-Xmx2g",
       [](Story& s, bool fires) {
         s.full(1, failing(fires ? Failure::kDegenerated : Failure::kNone));
       }},
      {"full-gc", kG1, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.collect(1, kFull, fires ? Name("G1 Compaction Pause") : Name("System.gc()"));
       }},
      {"explicit-gc", kG1, kNote, "-XX:+ExplicitGCInvokesConcurrent",
       [](Story& s, bool fires) { s.collect(1, fires ? kFull : kYoung, "System.gc()"); }},
      {"diagnostic-gc", kG1, kNote, "monitoring script",
       [](Story& s, bool fires) {
         s.collect(1, kFull, fires ? Name("Heap Dump Initiated GC") : Name("System.gc()"));
       }},
      {"gc-locker", kParallel, kWarning, "JNI critical sections",
       [](Story& s, bool fires) {
         s.collect(3, kYoung, "GCLocker Initiated GC");
         s.young(fires ? 27 : 28);
       }},
      {"gc-locker-retries", kG1, kCritical, "-XX:GCLockerRetryAllocationCount=100",
       [](Story& s, bool fires) {
         s.mark(fires ? MarkerKind::kBlockedByNativeCode : MarkerKind::kOutOfMemory);
       }},
      {"metaspace", kG1, kCritical, "-XX:MaxMetaspaceSize=512m",
       [](Story& s, bool fires) {
         s.collect(
             1, kFull,
             fires ? Name("Metadata GC Clear Soft References") : Name("Metadata GC Threshold"));
         s.set("MaxMetaspaceSize", 256 * kMiB);
       }},
      // JDK 7 names no cause.
      {"metaspace", kCms, kCritical, "-XX:MaxPermSize=256m",
       [](Story& s, bool fires) {
         s.run.format = kJdk8Log;
         s.restart();
         s.collect(2, kFull, "", [&](Cycle& c) {
           c.spaces[kMetaspace] = {.before = (fires ? 127 : 120) * kMiB, .committed = 128 * kMiB};
         });
       }},
      {"code-cache", kG1, kWarning, "-XX:ReservedCodeCacheSize=480m",
       [](Story& s, bool fires) {
         s.collect(5, kYoung, "CodeCache GC Threshold");
         s.young(fires ? 15 : 16);
       }},
      {"code-cache", kG1, kCritical, "-XX:ReservedCodeCacheSize=640m",
       [](Story& s, bool fires) {
         s.mark(fires ? MarkerKind::kCodeCacheFull : MarkerKind::kOpenPause);
         s.set("ReservedCodeCacheSize", 320 * kMiB);
       }},
      {"full-gc", kParallel, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.full(4);
         s.young(fires ? 0 : 1);
         s.full(1);
       }},
      {"slow-phase", kG1, kCritical, "Scanning roots",
       [](Story& s, bool fires) { s.long_pause({{"Ext Root Scanning", fires ? 501ms : 500ms}}); }},
      {"cpu-starvation", kG1, kWarning, "CPU throttling",
       [](Story& s, bool fires) {
         s.young(1, [&](Cycle& c) { c.cpu = {10ms, 0ms, fires ? 210ms : 200ms}; });
       }},
      {"default-collector", kSerial, kNote, "it can stay",
       [](Story& s, bool fires) { s.set("memory_bytes", (fires ? 1791 : 1792) * kMiB); }},
      {"default-heap-size", kG1, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.full(1);
         s.set("memory_bytes", 4000 * kMiB);
         s.set("MaxHeapSize", 1000 * kMiB,
               fires ? SettingOrigin::kErgonomic : SettingOrigin::kUser);
       }},
      {"heap-near-memory-limit", kG1, kNote, "-Xmx882m -Xms882m",
       [](Story& s, bool fires) { s.set("container_memory_bytes", (fires ? 1176 : 1177) * kMiB); }},
      {"compressed-pointers", kG1, kNote, "-Xmx31g -Xms31g",
       [](Story& s, bool fires) {
         s.run.heap_max = (fires ? 47 : 48) * kGiB;
         s.turn("UseCompressedOops", false);
       }},
      {"fixed-young-size", kG1, kNote, "Remove -Xmn",
       [](Story& s, bool fires) {
         s.set("MaxNewSize", 100 * kMiB, fires ? SettingOrigin::kUser : SettingOrigin::kErgonomic);
       }},
      // A unified log shows it only by the sizes.
      {"fixed-young-size", kG1, kNote, "Remove -Xmn",
       [](Story& s, bool fires) {
         s.collect(99, kYoung, "G1 Evacuation Pause", [&](Cycle& c) {
           c.duration = 60ms;
           c.heap.committed = 1000 * kMiB;
           c.spaces[kYoungSpace].before = (fires ? 100 : 100 + s.now / 1s % 2) * kMiB;
         });
       }},
      {"gc-threads", kG1, kNote, "-XX:ParallelGCThreads=2 -XX:ConcGCThreads=1",
       [](Story& s, bool fires) {
         s.set("cpus", fires ? 2 : 16);
         s.set("ParallelGCThreads", 16);
         s.set("ConcGCThreads", 4);
       }},
      {"heap-resizing", kG1, kNote, "-Xms900m",
       [](Story& s, bool fires) {
         s.young(7, [&](Cycle& c) {
           c.heap.committed = (s.now / 1s % 2 == 1 ? 900 : fires ? 599 : 601) * kMiB;
         });
       }},
      {"huge-allocation", kG1, kCritical, "in pieces",
       [](Story& s, bool fires) {
         s.full(2, [&](Cycle& c) {
           c.heap = {
               .before = (fires ? 10 : 11) * kMiB, .after = 10 * kMiB, .committed = 900 * kMiB};
         });
       }},
      {"direct-memory", kG1, kCritical, "-XX:-DisableExplicitGC",
       [](Story& s, bool fires) {
         s.mark(fires ? MarkerKind::kOutOfDirectMemory : MarkerKind::kOpenPause);
         s.turn("DisableExplicitGC", true);
       }},
      // With no limit on metaspace, only its class space can be full.
      {"metaspace", kG1, kCritical, "-XX:CompressedClassSpaceSize=64m",
       [](Story& s, bool fires) {
         s.mark(fires ? MarkerKind::kOutOfMetadata : MarkerKind::kOpenPause);
         s.set("CompressedClassSpaceSize", 16 * kMiB);
       }},
      // The heap would do, but for a young generation that takes most of it.
      {"heap-too-full", kSerial, kCritical, "-Xmn334m",
       [](Story& s, bool fires) {
         s.full(1, [](Cycle& c) { c.heap = {.after = 200 * kMiB, .committed = 1000 * kMiB}; });
         s.set("MaxNewSize", (fires ? 800 : 333) * kMiB);
       }},
      {"heap-oversized", kG1, kNote, "gcconv size",
       [](Story& s, bool fires) {
         s.collect(99, kFull, "Diagnostic Command", [&](Cycle& c) {
           c.allocated = 500 * kMiB;
           c.heap = {.after = (fires ? 100 : 200) * kMiB, .committed = 1000 * kMiB};
         });
       }},
      {"slow-safepoint", kG1, kNote, "-XX:+SafepointTimeout",
       [](Story& s, bool fires) {
         for (int i = 0; i < 5; ++i) s.safepoint(fires ? 10ms : 9ms, 1ms);
       }},
      {"slow-safepoint", kG1, kNote, "-XX:+SafepointTimeout",
       [](Story& s, bool fires) {
         for (int i = 0; i < 3; ++i) s.safepoint(20ms, fires ? 19ms : 21ms);
       }},
      {"allocation-stall", kZgc, kWarning, "-Xmx2g",
       [](Story& s, bool fires) {
         s.sink.on_stall({.start = s.next(),
                          .duration = 1ms,
                          .kind = fires ? StallKind::kAllocation : StallKind::kRelocation});
       }},
      {"other-safepoints", kG1, kWarning, "thread dumps",
       [](Story& s, bool fires) { s.safepoint(0ms, fires ? 201ms : 199ms); }},
      {"cpu-starvation", kG1, kWarning, "CPU throttling",
       [](Story& s, bool fires) {
         s.young(fires ? 3 : 2, [](Cycle& c) { c.cpu = {10ms, 0ms, 90ms}; });
       }},
      {"cpu-starvation", kG1, kWarning, "CPU throttling",
       [](Story& s, bool fires) {
         s.young(9, [&](Cycle& c) { c.cpu = {10ms, 0ms, fires ? 50ms : 40ms}; });
       }},
      {"high-system-time", kG1, kNote, "-XX:+AlwaysPreTouch",
       [](Story& s, bool fires) {
         s.young(1, [&](Cycle& c) { c.cpu = {10ms, fires ? 50ms : 40ms, 50ms}; });
       }},
      {"long-pause", kG1, kWarning, "no option is offered",
       [](Story& s, bool fires) {
         s.young(1, [&](Cycle& c) { c.duration = fires ? 201ms : 200ms; });
       }},
      {"long-pause", kG1, kWarning, "no option is offered",
       [](Story& s, bool fires) {
         s.run.pause_goal = fires ? 300ms : 500ms;
         s.young(1, [](Cycle& c) { c.duration = 400ms; });
       }},
      // Just over or under 5% of the worst minute, though 3% of the run.
      {"gc-overhead", kG1, kNote, "-Xmx",
       [](Story& s, bool fires) {
         s.young(30, [&](Cycle& c) { c.duration = fires ? 101ms : 99ms; });
       }},
  };
}

}  // namespace gcconv::test
