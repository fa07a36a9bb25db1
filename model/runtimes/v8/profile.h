// V8, as in Node.js and Deno. Readers of its traces include this file.
#pragma once

#include <span>
#include <string_view>

#include "model/records/profile.h"

namespace gcconv::v8 {

extern const RuntimeProfile kProfile;
// In rules.cc.
std::span<const RuleSpec> list_rules();

inline constexpr FormatInfo kTraceGc{"v8-trace-gc"};
inline constexpr FormatInfo kTraceGcNvp{"v8-trace-gc-nvp"};
// Steps of incremental marking stop the thread as it allocates, and have no times of their own.
inline constexpr CollectorInfo kCollector{.name = "v8", .title = "V8", .paces_allocation = true};

// A cycle's samples come just before it.
inline constexpr SampleInfo kSamples[] = {
    {"v8_incremental_marking_ms",
     "Time in steps of incremental marking, which stop the thread besides the pauses",
     Fold::kTotal},
    {"v8_incremental_step_max_ms", "The longest such step", Fold::kMax},
    {"v8_mutator_utilization_pct",
     "The least share of time that was the program's between two mark-compacts", Fold::kMin},
    {"v8_reduce_cycles", "Collections that tried to shrink the heap", Fold::kTotal},
    {"v8_forced_cycles", "Collections that global.gc() asked for", Fold::kTotal},
    {"v8_external_ms", "Time within pauses in the host's callbacks", Fold::kSum},
};
inline constexpr SampleKind kIncrementalMarking = kSamples[0];
inline constexpr SampleKind kLongestStep = kSamples[1];
inline constexpr SampleKind kMutatorUtilization = kSamples[2];
inline constexpr SampleKind kReduceCycles = kSamples[3];
inline constexpr SampleKind kForcedCycles = kSamples[4];
inline constexpr SampleKind kExternalTime = kSamples[5];

inline constexpr Name kScavenge = "Scavenge";
inline constexpr Name kMinorMarkSweep = "Minor Mark-Sweep";
inline constexpr Name kMarkCompact = "Mark-Compact";

// What the message of its death says ran out.
inline constexpr Name kHeapLimit = "heap-limit";
inline constexpr Name kObjectLimit = "object-limit";
inline constexpr Name kSystemMemory = "system-memory";

constexpr CauseClass classify_cause(std::string_view cause) {
  if (cause == "testing") return CauseClass::kProgram;
  return cause == "heap profiler" || cause == "debugger" ? CauseClass::kTool : CauseClass::kOther;
}

}  // namespace gcconv::v8
