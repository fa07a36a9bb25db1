// The Go runtime. Readers of its traces include this file.
#pragma once

#include <span>
#include <string_view>

#include "model/records/profile.h"

namespace gcconv::go {

extern const RuntimeProfile kProfile;
// In rules.cc.
std::span<const RuleSpec> list_rules();

inline constexpr FormatInfo kGcTrace{"go-gctrace"};
inline constexpr CollectorInfo kCollector{.name = "go",
                                          .title = "Go",
                                          .paces_allocation = true,
                                          .concurrent_work = "marking and its assists"};

// A cycle's samples come just before it.
inline constexpr SampleInfo kSamples[] = {
    {"go_forced_cycles", "Cycles that runtime.GC() or debug.FreeOSMemory() asked for",
     Fold::kTotal},
    {"go_periodic_cycles", "Cycles that ran after two minutes without one", Fold::kTotal},
    {"go_assist_cpu_ms", "CPU time that allocating goroutines were made to spend on marking",
     Fold::kTotal},
    {"go_idle_mark_cpu_ms", "CPU time of marking on processors that had nothing else to do",
     Fold::kTotal},
    {"go_mark_ms", "Time during which marking ran beside the program", Fold::kTotal},
    {"go_heap_goal_bytes", "The heap that the last cycle aimed to end at", Fold::kLast},
    {"go_stack_scan_bytes", "Goroutine stacks to scan in the last cycle", Fold::kLast},
    {"go_procs", "GOMAXPROCS in the last cycle", Fold::kLast},
    {"go_globals_scan_bytes", "Global variables to scan in the last cycle", Fold::kLast},
    {"go_uncounted_cpu_ms",
     "The part of gc_cpu_ms that was a wait for threads to stop, which the runtime's own share "
     "leaves out",
     Fold::kTotal},
};
inline constexpr SampleKind kForcedCycles = kSamples[0];
inline constexpr SampleKind kPeriodicCycles = kSamples[1];
inline constexpr SampleKind kAssistCpu = kSamples[2];
inline constexpr SampleKind kIdleMarkCpu = kSamples[3];
inline constexpr SampleKind kMarkTime = kSamples[4];
inline constexpr SampleKind kHeapGoal = kSamples[5];
inline constexpr SampleKind kStackScan = kSamples[6];
inline constexpr SampleKind kProcs = kSamples[7];
inline constexpr SampleKind kGlobalsScan = kSamples[8];
inline constexpr SampleKind kUncountedCpu = kSamples[9];

inline constexpr Name kSweepTermination = "Sweep Termination";
inline constexpr Name kMarkTermination = "Mark Termination";

inline constexpr Name kForced = "forced";
inline constexpr Name kPeriodic = "periodic";
inline constexpr Name kHeapGrew = "heap";

constexpr CauseClass classify_cause(std::string_view cause) {
  if (kForced == cause) return CauseClass::kProgram;
  return kPeriodic == cause ? CauseClass::kTimer : CauseClass::kOther;
}

}  // namespace gcconv::go
