#include "model/runtimes/hotspot/settings.h"

#include <algorithm>

namespace gcconv::hotspot {
namespace {

// clang-format off
constexpr Name kAllowedFlags[] = {
    // The collector.
    "UseSerialGC", "UseParallelGC", "UseParallelOldGC", "UseParNewGC", "UseConcMarkSweepGC", "UseG1GC",
    "UseZGC", "UseShenandoahGC", "UseEpsilonGC", "ZGenerational",
    // The heap.
    "MinHeapSize", "InitialHeapSize", "MaxHeapSize", "SoftMaxHeapSize", "MaxRAM", "MaxRAMFraction",
    "MaxRAMPercentage", "InitialRAMPercentage", "MinHeapFreeRatio", "MaxHeapFreeRatio", "NewSize",
    "MaxNewSize", "NewRatio", "SurvivorRatio", "MaxTenuringThreshold", "UseAdaptiveSizePolicy",
    "UseCompressedOops", "ObjectAlignmentInBytes", "AlwaysPreTouch", "UseLargePages",
    "UseTransparentHugePages", "UseNUMA", "UseContainerSupport",
    // Outside the heap.
    "MetaspaceSize", "MaxMetaspaceSize", "CompressedClassSpaceSize", "PermSize", "MaxPermSize",
    "ReservedCodeCacheSize", "MaxDirectMemorySize",
    // Threads and goals.
    "ActiveProcessorCount", "ParallelGCThreads", "ConcGCThreads", "ParallelRefProcEnabled",
    "MaxGCPauseMillis", "GCTimeRatio",
    // G1 and CMS. G1IHOP is JDK 27's name for InitiatingHeapOccupancyPercent.
    "G1HeapRegionSize", "G1ReservePercent", "G1NewSizePercent", "G1MaxNewSizePercent",
    "G1PeriodicGCInterval", "G1PeriodicGCInvokesConcurrent", "G1UseAdaptiveIHOP", "G1IHOP",
    "InitiatingHeapOccupancyPercent", "UseStringDeduplication", "SoftRefLRUPolicyMSPerMB",
    "CMSInitiatingOccupancyFraction",
    "UseCMSInitiatingOccupancyOnly", "CMSScavengeBeforeRemark", "CMSClassUnloadingEnabled",
    // Requests for a collection, and other stops.
    "DisableExplicitGC", "ExplicitGCInvokesConcurrent", "GCLockerRetryAllocationCount",
    "HeapDumpOnOutOfMemoryError", "HeapDumpBeforeFullGC", "HeapDumpAfterFullGC", "UseBiasedLocking",
    "UseCountedLoopSafepoints", "LoopStripMiningIter", "SafepointTimeout",
    // What a JDK 8 log holds.
    "PrintGCDetails", "PrintReferenceGC",
};
// clang-format on

}  // namespace

Name allowed_flag(std::string_view name) {
  const auto* found = std::ranges::find(kAllowedFlags, name, &Name::view);
  return found == std::end(kAllowedFlags) ? Name() : *found;
}

std::optional<Bytes> Settings::memory() const {
  std::optional<Bytes> least;
  for (const Name name : {kContainerMemory, kMemory, Name("MaxRAM")}) {
    if (number(name) > 0 && (name != "MaxRAM" || is_users(name)))
      least = std::min(least.value_or(kMaxBytes), *number(name));
  }
  return least;
}

bool Settings::is_in_container() const {
  return number(kContainerMemory) > 0 || (number(kCpus) && number(kCpus) < number(kMachineCpus));
}

}  // namespace gcconv::hotspot
