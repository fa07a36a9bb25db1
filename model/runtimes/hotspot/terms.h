// HotSpot's formats, collectors and spaces, and the classes of its causes.
#pragma once

#include <string_view>

#include "model/records/kinds.h"
#include "model/records/terms.h"

namespace gcconv::hotspot {

inline constexpr FormatInfo kUnifiedLog{"hotspot-unified"};
inline constexpr FormatInfo kJdk8Log{"hotspot-jdk8"};
inline constexpr FormatInfo kJfr{"jfr"};
inline constexpr FormatInfo kJfrJson{"jfr-json"};
inline constexpr FormatInfo kJstat{.name = "jstat",
                                   .omits = "single pauses and cycles, heap after GC, allocation"};
inline constexpr FormatInfo kPerfData{.name = "hsperfdata", .omits = kJstat.omits};
inline constexpr FormatInfo kHeapHistory{
    .name = "hs-err", .omits = "pauses, causes, all but the last few collections"};
inline constexpr FormatInfo kSafepointStatistics{
    .name = "safepoint-statistics", .omits = "pauses, cycles, the heap", .cuts_times = true};

inline bool is_recording(Format format) { return format == kJfr || format == kJfrJson; }

inline constexpr CollectorInfo kSerial{"Serial"};
inline constexpr CollectorInfo kParallel{"Parallel"};
inline constexpr CollectorInfo kCms{"CMS"};
inline constexpr CollectorInfo kG1{.name = "G1", .garbage_left = 0.04};
inline constexpr CollectorInfo kZgc{
    .name = "ZGC", .young_is_concurrent = true, .reports_stalls = true};
inline constexpr CollectorInfo kShenandoah{.name = "Shenandoah",
                                           .young_is_concurrent = true,
                                           .reports_stalls = true,
                                           .paces_allocation = true};
inline constexpr CollectorInfo kEpsilon{"Epsilon"};

// Their generations have limits of their own, so the old one is full long before the heap is.
inline bool has_fixed_generations(Collector collector) {
  return collector == kSerial || collector == kParallel || collector == kCms;
}
// They collect the old generation in a pause, and only once it is full.
inline bool has_routine_full_collections(Collector collector) {
  return collector == kSerial || collector == kParallel;
}

inline constexpr SpaceInfo kEden{
    "eden", SpaceRole::kNursery, {"eden_before_bytes", "eden_after_bytes", "eden_committed_bytes"}};
inline constexpr SpaceInfo kSurvivor{
    "survivor",
    SpaceRole::kSurvivor,
    {"survivor_before_bytes", "survivor_after_bytes", "survivor_committed_bytes"}};
inline constexpr SpaceInfo kHumongous{
    "humongous", SpaceRole::kLargeObjects, {"humongous_before_bytes", "humongous_after_bytes"}};
// Before JDK 8, the permanent generation.
inline constexpr SpaceInfo kMetaspace{
    "metaspace",
    SpaceRole::kMetadata,
    {"metaspace_before_bytes", "metaspace_after_bytes", "metaspace_committed_bytes"}};

// The words are those of the JVM's GCCause, which logs and recordings share.
constexpr CauseClass classify_cause(std::string_view cause) {
  if (cause == "G1 Evacuation Pause" || cause.starts_with("Allocation"))
    return CauseClass::kOther;  // nearly all
  if (cause.starts_with("System")) return CauseClass::kProgram;
  if (cause.starts_with("Heap Dump") || cause.starts_with("Heap Inspection") ||
      cause.starts_with("Diagnostic") || cause.starts_with("Jvmti") ||
      cause.starts_with("WhiteBox")) {
    return CauseClass::kTool;
  }
  if (cause.starts_with("Metadata GC") || cause == "Last ditch collection" ||
      cause == "Permanent Generation Full") {
    return CauseClass::kMetadata;
  }
  if (cause.starts_with("CodeCache")) return CauseClass::kCodeCache;
  if (cause.starts_with("GCLocker")) return CauseClass::kNativeCode;
  if (cause == "G1 Humongous Allocation") return CauseClass::kLargeObject;
  return cause == "G1 Periodic Collection" ? CauseClass::kTimer : CauseClass::kOther;
}

// Whether the VM operation of a safepoint is the collector's, such as "G1CollectForAllocation".
constexpr bool is_gc_operation(std::string_view name) {
  if (name == "ZombieAll") return false;
  for (const std::string_view start :
       words("G1", "Z", "X", "Shenandoah", "CMS_", "CGC_", "ParallelGC", "ParallelCollect",
             "GenCollect", "Serial", "CollectFor")) {
    if (name.starts_with(start)) return true;
  }
  return false;
}

}  // namespace gcconv::hotspot
