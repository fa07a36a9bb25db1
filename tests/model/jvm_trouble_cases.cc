#include "model/runtimes/hotspot/samples.h"
#include "tests/model/rule_cases.h"

namespace gcconv::test {
namespace {

using namespace hotspot;
using enum CycleKind;
using enum Severity;

// A young collection each second in a heap of 200 MiB, all in use, and a sample with each.
void sample_each_second(Story& s, SampleName kind,
                        const std::function<Bytes(Count second)>& value) {
  for (int i = 0; i < 99; ++i) {
    s.young(1, [](Cycle& c) { c.heap = {200 * kMiB, 50 * kMiB, 200 * kMiB}; });
    s.sample(kind, static_cast<double>(value(s.now / 1s)));
  }
}

void leave(Story& s, CycleKind kind, Bytes before_mib, Bytes after_mib,
           Name cause = "Allocation Failure") {
  s.collect(1, kind, cause,
            [&](Cycle& c) { c.heap = {before_mib * kMiB, after_mib * kMiB, 1000 * kMiB}; });
}

// Two markings keep 800 MiB and then 900.
void fill_g1(Story& s) {
  for (const Bytes kept : {800, 900}) {
    leave(s, kYoung, kept + 50, kept);
    s.collect(1, kOld, "");
    leave(s, kMixed, kept + 50, kept);
    leave(s, kMixed, kept + 50, kept);
  }
}

void pace(Story& s, Nanos held) {
  s.sink.on_stall({.start = s.next(), .duration = held, .kind = StallKind::kPacing, .spread = 1s});
}

void run_cycles(Story& s, Nanos each) {
  for (int i = 0; i < 70; ++i) {
    s.sink.on_cycle({.start = s.next(),
                     .duration = each,
                     .collector = s.run.collector,
                     .kind = kOld,
                     .complete = true});
  }
}

}  // namespace

std::vector<RuleCase> jvm_trouble_cases() {
  return {
      // Metaspace rises either way, but only in the leak do full collections leave what was added.
      {"class-leak", kSerial, kWarning, "VM.classloader_stats",
       [](Story& s, bool fires) {
         for (int i = 0; i < 9; ++i) {
           const auto grow = [&](Cycle& c) {
             c.spaces[kMetaspace].after = (20 + s.now / 1s) * kMiB;
           };
           s.young(10, grow);
           fires ? s.full(1, grow) : s.young(1, grow);
         }
       }},
      // Start-up loads as much, in spurts.
      {"class-leak", kSerial, kWarning, "only delays",
       [](Story& s, bool fires) {
         s.full(99, [&](Cycle& c) {
           const Count second = s.now / 1s;
           c.spaces[kMetaspace].after =
               (20 +
                (fires ? second : second / 4 + (second > 30 ? 35 : 0) + (second > 85 ? 40 : 0))) *
               kMiB;
         });
       }},
      // It stays at its limit for the last third.
      {"class-leak", kSerial, kCritical, "only delays",
       [](Story& s, bool fires) {
         s.full(99, [&](Cycle& c) {
           c.spaces[kMetaspace].after = std::min<Bytes>(20 + s.now / 1s, 86) * kMiB;
         });
         if (fires) s.mark(MarkerKind::kOutOfMetadata);
       }},
      // By 48 MiB or by 24.
      {"native-memory", kG1, kWarning, "Direct buffers",
       [](Story& s, bool fires) {
         sample_each_second(s, "direct_buffer_bytes",
                            [&](Count second) { return second * (fires ? 512 : 256) * kKiB; });
       }},
      {"native-memory", kG1, kCritical, "Direct buffers",
       [](Story& s, bool fires) {
         s.sample(SampleName("direct_buffer_limit_bytes"), 300 * kMiB);
         sample_each_second(s, "direct_buffer_bytes",
                            [&](Count second) { return (fires ? second : second % 20) * kMiB; });
       }},
      {"native-memory", kG1, kWarning, "Thread.print",
       [](Story& s, bool fires) {
         sample_each_second(s, "java_threads",
                            [&](Count second) { return 20 + second * (fires ? 2 : 1); });
       }},
      // The heap's untouched pages could explain the rise only if it is committed far beyond its
      // use.
      {"native-memory", kG1, kWarning, "native libraries",
       [](Story& s, bool fires) {
         s.young(1,
                 [&](Cycle& c) { c.heap = {200 * kMiB, 50 * kMiB, (fires ? 200 : 900) * kMiB}; });
         sample_each_second(s, "resident_bytes",
                            [](Count second) { return (300 + 3 * second) * kMiB; });
       }},
      // A full heap of 1,000 MiB and 300 beside it.
      {"native-memory", kG1, kWarning, "is killed",
       [](Story& s, bool fires) {
         s.run.peak_working_set = 500 * kMiB;
         s.set("container_memory_bytes", (fires ? 1299 : 1300) * kMiB);
         sample_each_second(s, "resident_bytes", [](Count /*second*/) { return 500 * kMiB; });
       }},
      {"soft-references", kG1, kWarning, "-XX:SoftRefLRUPolicyMSPerMB",
       [](Story& s, bool fires) {
         leave(s, kYoung, 100, 50);
         fill_g1(s);
         leave(s, kFull, 1000, fires ? 200 : 201);
       }},
      {"soft-references", kG1, kNote, "See if the program has such a cache",
       [](Story& s, bool fires) {
         for (const int left : {400, 640, fires ? 640 : 641}) {
           fill_g1(s);
           leave(s, kFull, 1000, left);
         }
       }},
      // A retry that freed nothing was an OutOfMemoryError, and the drop is the end of its job.
      {"soft-references", kG1, kCritical, "size limit",
       [](Story& s, bool fires) {
         fill_g1(s);
         for (int i = 0; i < (fires ? 1 : 2); ++i) leave(s, kFull, 990, 990);
         leave(s, kFull, 990, 20);
       }},
      {"soft-references", kSerial, kNote, "See if the program has such a cache",
       [](Story& s, bool fires) {
         for (int i = 0; i < (fires ? 2 : 1); ++i) {
           leave(s, kFull, 1000, 980);
           leave(s, kFull, 1000, 700);
         }
       }},
      {"soft-references", kSerial, kNote, "See if the program has such a cache",
       [](Story& s, bool fires) {
         for (int i = 0; i < (fires ? 5 : 4); ++i) {
           leave(s, kFull, 1000, 980);
           leave(s, kFull, 1000, 900);
         }
       }},
      // Parallel's routine full collections can look like retries that failed, but there are more.
      {"soft-references", kParallel, kNote, "See if the program has such a cache",
       [](Story& s, bool fires) {
         for (int drop = 0; drop < 2; ++drop) {
           leave(s, kFull, 1000, 990);
           for (int i = 0; i < (fires ? 3 : 2); ++i) leave(s, kFull, 990, 990);
           leave(s, kFull, 990, 300);
         }
       }},
      // Start-up is the first third, and its pacing does not count.
      {"allocation-stall", kShenandoah, kWarning, "-Xmx",
       [](Story& s, bool fires) {
         for (int i = 0; i < 99; ++i) pace(s, i < 30 ? 400ms : fires ? 60ms : 9ms);
       }},
      {"back-to-back-cycles", kZgc, kNote, "-Xmx2560m",
       [](Story& s, bool fires) { run_cycles(s, fires ? 800ms : 790ms); }},
      {"back-to-back-cycles", kShenandoah, kWarning, "more room",
       [](Story& s, bool fires) {
         s.run.covers.stalls = false;
         run_cycles(s, fires ? 950ms : 500ms);
       }},
  };
}

}  // namespace gcconv::test
