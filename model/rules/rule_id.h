// The rules of every runtime, by the names that users know them by.
#pragma once

#include <cstdint>

#include "model/records/words.h"

namespace gcconv {

enum class RuleId : std::uint8_t {
  kOutOfMemory,
  kMemoryLeak,
  kRisingHeap,
  kSoftReferences,
  kHugeAllocation,
  kHeapTooFull,
  kHumongousAllocation,
  kPrematurePromotion,
  kClassLeak,
  kNativeMemory,
  kDirectMemory,
  kMetaspace,
  kCodeCache,
  kGcLockerRetries,
  kGcLocker,
  kEvacuationFailure,
  kPromotionFailure,
  kConcurrentModeFailure,
  kDegeneratedCycle,
  kFullGc,
  kExplicitGc,
  kDiagnosticGc,
  kSlowSafepoint,
  kAllocationStall,
  kBackToBackCycles,
  kOtherSafepoints,
  kCpuStarvation,
  kHighSystemTime,
  kSlowPhase,
  kLongPause,
  kGcOverhead,
  kDefaultCollector,
  kDefaultHeapSize,
  kHeapNearMemoryLimit,
  kCompressedPointers,
  kFixedYoungSize,
  kGcThreads,
  kHeapResizing,
  kHeapOversized,
  kPinning,
  kBlockingGen2,
  kLargeObjects,
  kMemoryLimit,
  kMarkAssist,
  kNativeAllocation,
  kFinalizerBacklog,
  kGoroutineLeak,
  kExternalMemory,
  kKilled,
};
template <>
inline constexpr auto kWords<RuleId> = words(
    "out-of-memory", "memory-leak", "rising-heap", "soft-references", "huge-allocation",
    "heap-too-full", "humongous-allocation", "premature-promotion", "class-leak", "native-memory",
    "direct-memory", "metaspace", "code-cache", "gc-locker-retries", "gc-locker",
    "evacuation-failure", "promotion-failure", "concurrent-mode-failure", "degenerated-cycle",
    "full-gc", "explicit-gc", "diagnostic-gc", "slow-safepoint", "allocation-stall",
    "back-to-back-cycles", "other-safepoints", "cpu-starvation", "high-system-time", "slow-phase",
    "long-pause", "gc-overhead", "default-collector", "default-heap-size", "heap-near-memory-limit",
    "compressed-pointers", "fixed-young-size", "gc-threads", "heap-resizing", "heap-oversized",
    "pinning", "blocking-gen2", "large-objects", "memory-limit", "mark-assist", "native-allocation",
    "finalizer-backlog", "goroutine-leak", "external-memory", "killed");

}  // namespace gcconv
