#include "model/runtimes/dotnet/profile.h"
#include "tests/model/rule_cases.h"

namespace gcconv::test {

std::vector<RuleCase> dotnet_cases() {
  using namespace dotnet;
  using enum CycleKind;
  using enum Severity;
  return {
      rising_heap_case(kServerGc),
      // Free space that grows is no leak.
      {"memory-leak", kServerGc, kWarning, "dotnet-gcdump",
       [](Story& s, bool fires) {
         s.collect(99, kOld, "AllocSmall", [&](Cycle& c) {
           c.heap.after = (100 + s.now / 1s) * kMiB;
           c.figures.set(kLohFreeAfter, fires ? 0 : s.now / 1s * kMiB);
         });
       }},
      {"heap-too-full", kServerGc, kWarning, "DOTNET_GCHeapHardLimit=0x62000000",
       [](Story& s, bool fires) {
         s.full(1, [&](Cycle& c) { c.live = c.heap.after = (fires ? 750 : 749) * kMiB; });
         s.set(kHardLimitSetting, 1000 * kMiB, SettingOrigin::kUser);
       }},
      // A hard limit above the container's would get the process killed.
      {"heap-too-full", kServerGc, kWarning, "Raise the container's limit",
       [](Story& s, bool fires) {
         s.collect(1, kFull, fires ? Name("OutOfSpaceSOH") : Name("AllocSmall"),
                   [&](Cycle& c) { c.live = c.heap.after = 500 * kMiB; });
         s.young(1);
         s.set(kHardLimitSetting, 1000 * kMiB, SettingOrigin::kErgonomic);
         s.set("container_memory_bytes", 1333 * kMiB);
       }},
      {"huge-allocation", kServerGc, kWarning, "in pieces",
       [](Story& s, bool fires) {
         s.collect(1, kFull, "OutOfSpaceLOH",
                   [&](Cycle& c) { c.live = c.heap.after = (fires ? 499 : 500) * kMiB; });
         s.young(1);
       }},
      {"explicit-gc", kServerGc, kNote, "GC.AddMemoryPressure",
       [](Story& s, bool fires) {
         s.collect(3, kOld, fires ? Name("InducedNotForced") : Name("AllocSmall"));
         s.sink.on_sample({.kind = kCollectCall, .detail = "Image..ctor", .value = 1});
       }},
      {"finalizer-backlog", kServerGc, kWarning, "SuppressFinalize",
       [](Story& s, bool fires) {
         s.young(fires ? 6 : 5, [](Cycle& c) { c.figures.set(kFinalizableObjects, 500); });
       }},
      // A thread that empties its queue now and then keeps up, however much it has to do.
      {"finalizer-backlog", kServerGc, kNote, "SuppressFinalize",
       [](Story& s, bool fires) {
         for (int pass = 0; pass < 10; ++pass) {
           s.young(fires ? 6 : 5, [](Cycle& c) { c.figures.set(kFinalizableObjects, 90'000); });
           s.sample(kFinalizersRun, 450'000);
         }
       }},
      {"premature-promotion", kServerGc, kNote, "Keep fewer of them",
       [](Story& s, bool fires) {
         s.young(20, [&](Cycle& c) {
           c.allocated = 100 * kMiB;
           c.promoted = (fires ? 6 : 5) * kMiB;
         });
         s.collect(3, kOld, "AllocSmall", [](Cycle& c) { c.spaces[kOldSpace].after = 40 * kMiB; });
       }},
      {"heap-oversized", kServerGc, kNote, R"("System.GC.DynamicAdaptationMode": 1)",
       [](Story& s, bool fires) {
         s.young(20, [](Cycle& c) { c.heap = {.after = 20 * kMiB, .committed = 400 * kMiB}; });
         s.turn(kDatasSetting, !fires);
       }},
      {"gc-overhead", kServerGc, kNote, "DOTNET_GCgen0size=0x4000000",
       [](Story& s, bool fires) {
         s.run.last.elapsed = 10s;
         s.young(fires ? 150 : 100, [&](Cycle& c) {
           c.start.elapsed = s.now / 20;
           c.duration = 4ms;
           c.allocated = kMiB;
         });
       }},
      // The GC blocks by design for a small heap, and for the first few collections.
      {"blocking-gen2", kServerGc, kNote, "DOTNET_gcConcurrent=1",
       [](Story& s, bool fires) {
         s.collect(1, kFull, "AllocSmall", [&](Cycle& c) {
           c.spaces[kGen2].before = (fires ? 4 : 3) * kMiB;
           c.spaces[kLoh].before = kMiB;
         });
         s.turn(kConcurrentSetting, false);
       }},
      {"blocking-gen2", kServerGc, kNote, "Background collection is on",
       [](Story& s, bool fires) {
         s.collect(1, kFull, "AllocSmall", [&](Cycle& c) { c.gc_id = fires ? 10 : 9; });
         s.collect(1, kOld, "AllocSmall");
       }},
      {"long-pause", kServerGc, kWarning, "keeping less would not help",
       [](Story& s, bool fires) {
         s.collect(1, kFull, "AllocSmall", [&](Cycle& c) {
           c.gc_id = 3;
           c.duration = fires ? 500ms : 200ms;
           c.heap.after = 20 * kMiB;
         });
       }},
      {"large-objects", kServerGc, kWarning, "ArrayPool",
       [](Story& s, bool fires) { s.collect(fires ? 10 : 2, kOld, "AllocLarge"); }},
      {"pinning", kServerGc, kWarning, "pinned: true",
       [](Story& s, bool fires) {
         s.young(3, [&](Cycle& c) {
           c.spaces[kGen0].after = 100 * kMiB;
           c.figures.set(kGen0FreeAfter, 90 * kMiB);
           c.figures.set(kPinnedObjects, fires ? 1 : 0);
         });
       }},
      {"explicit-gc", kServerGc, kNote, "GC.Collect",
       [](Story& s, bool fires) {
         s.collect(1, kYoung, fires ? Name("Induced") : Name("AllocSmall"));
       }},
      {"blocking-gen2", kServerGc, kNote, "System.GC.Concurrent",
       [](Story& s, bool fires) { s.collect(1, fires ? kFull : kOld, "AllocSmall"); }},
      {"large-objects", kServerGc, kNote, "ArrayPool",
       [](Story& s, bool fires) {
         s.collect(4, kOld, "AllocLarge");
         s.collect(fires ? 3 : 4, kOld, "AllocSmall");
       }},
      {"slow-safepoint", kServerGc, kNote, "run long without a call",
       [](Story& s, bool fires) {
         for (int i = 0; i < (fires ? 5 : 4); ++i) s.safepoint(10ms, 50ms);
       }},
      {"allocation-stall", kServerGc, kWarning, "",
       [](Story& s, bool fires) {
         if (fires) s.sink.on_stall({.start = s.next(), .duration = 50ms});
       }},
  };
}

}  // namespace gcconv::test
