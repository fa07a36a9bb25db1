// The kinds of collection, failure and so on that every runtime shares. What only one runtime has
// is a Term (see terms.h).
#pragma once

#include <cstdint>

#include "model/records/words.h"

namespace gcconv {

enum class CycleKind : std::uint8_t {
  kYoung,
  kMixed,
  kOld,      // concurrent, over the old generation or the whole heap
  kFull,     // stop-the-world, over the whole heap
  kUnknown,  // the input does not tell, or only a later release knows the kind
};
template <>
inline constexpr auto kWords<CycleKind> = words("young", "mixed", "old", "full", "");

// How a collection fell short of its normal course.
enum class Failure : std::uint8_t {
  kNone,
  kEvacuation,      // G1 found no room to copy to
  kPromotion,       // the old generation had no room for survivors
  kConcurrentMode,  // CMS lost the race; set on the full collection that took over
  kDegenerated,     // Shenandoah finished a cycle in a pause
  kUpgradedToFull,  // the same, and that pause went on to a full compaction
  kPinned,          // G1 left regions in place that native code had pinned
};
template <>
inline constexpr auto kWords<Failure> =
    words("", "evacuation", "promotion", "concurrent-mode", "degenerated", "upgraded-to-full",
          "evacuation-pinned");

// Why a collection ran, in terms that hold for any runtime. `Cycle::cause` has the runtime's words.
enum class CauseClass : std::uint8_t {
  kOther,        // ordinary allocation, or a cause that is unknown
  kProgram,      // the program asked for it, as with System.gc()
  kTool,         // a heap dump, a class histogram or the like
  kMetadata,     // the space for classes reached a threshold
  kLargeObject,  // an object too large for the young generation
  kNativeCode,   // it was put off until native code let go of an array
  kTimer,        // the runtime collects every so often when idle
  kCodeCache,    // the space for compiled code reached a threshold
};

constexpr bool was_requested(CauseClass cause) {
  return cause == CauseClass::kProgram || cause == CauseClass::kTool;
}

// Whether a collection with such a cause ran because the heap had no room for an allocation.
constexpr bool is_for_lack_of_room(CauseClass cause) {
  return cause == CauseClass::kOther || cause == CauseClass::kLargeObject ||
         cause == CauseClass::kNativeCode;
}

// The kinds of work behind the many names that runtimes give to the phases of a pause.
enum class Work : std::uint8_t {
  kUnknown,  // also a phase that has several kinds of work in it
  kRoots,
  kCodeRoots,
  kReferences,
  kRememberedSets,
  kCopying,
  kTermination,
  kClassUnloading,
  kStringTable,
  kRescan,  // of the young generation, at the end of a concurrent marking
  kCompaction,
  kDump,
};

// The part of the heap that a concurrent phase works on, where a cycle has work in both.
enum class Generation : std::uint8_t { kUnknown, kYoung, kOld };
template <>
inline constexpr auto kWords<Generation> = words("", "young", "old");

enum class StallKind : std::uint8_t {
  kAllocation,
  kRelocation,
  kPacing,  // many short waits that slow a thread down, of which only the sum is known
};
template <>
inline constexpr auto kWords<StallKind> =
    words("Allocation Stall", "Relocation Stall", "Allocation Pacing");

constexpr bool is_for_memory(StallKind kind) { return kind != StallKind::kRelocation; }

enum class MarkerKind : std::uint8_t {
  kOutOfMemory,          // of the heap
  kOutOfMetadata,        // of the space for classes
  kOutOfClassPointers,   // of the part of that space which compressed pointers reach
  kOutOfDirectMemory,    // for buffers outside the heap, which only a collection frees
  kCodeCacheFull,        // so the runtime stopped compiling
  kBlockedByNativeCode,  // an allocation failed, as native code kept the collector from running
  kOpenPause,            // the input ends inside a pause that began here
};
template <>
inline constexpr auto kWords<MarkerKind> =
    words("out-of-memory", "out-of-metaspace", "out-of-class-space", "out-of-direct-memory",
          "code-cache-full", "gc-locker-gave-up", "open-pause");

// What is missing from an input.
enum class LossKind : std::uint8_t {
  kCollections,  // their ids are skipped
  kPauses,       // their records are unreadable, or absent from their cycles
  kEvents,       // the runtime said that it dropped some
  kGap,          // a file or a chunk; its time is not counted as running time
  kData,         // a damaged stretch, or the rest of a file that could not be unpacked
};
template <>
inline constexpr auto kWords<LossKind> = words("collections", "pauses", "events", "gap", "data");

// How far a figure can be trusted.
enum class Bound : std::uint8_t { kExact, kAtLeast, kAtMost, kEstimate };
template <>
inline constexpr auto kWords<Bound> = words("", "at_least", "at_most", "estimate");

// Who chose the value of a setting.
enum class SettingOrigin : std::uint8_t {
  kUnknown,
  kDefault,
  kErgonomic,  // the runtime, to suit the machine or other settings
  kUser,       // on the command line, in the environment or a file, or while it ran
  kMachine,    // nobody: it is a fact of the machine or container
};
template <>
inline constexpr auto kWords<SettingOrigin> = words("", "default", "ergonomic", "user", "machine");

enum class AllocationKind : std::uint8_t {
  kSample,       // one allocation, which stands for `bytes` of them
  kThreadTotal,  // all that a thread allocated from `start` to its next such record
  kSurvivor,     // a sampled object that still lived at `start`, when the runtime listed them
  kCensus,       // all live objects of one type, as counted at `start`
};
template <>
inline constexpr auto kWords<AllocationKind> =
    words("sample", "thread-total", "survivor", "census");

enum class IterationMode : std::uint8_t { kOverhead, kWorkload };
template <>
inline constexpr auto kWords<IterationMode> = words("overhead", "workload");

}  // namespace gcconv
