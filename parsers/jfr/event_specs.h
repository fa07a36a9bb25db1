// The JFR events that are read, and which of their fields. Both readers are driven by this table,
// and decode nothing that neither it nor allocation_reader.cc names: other events and fields can
// hold secrets.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string_view>

#include "model/records/sink.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/samples.h"

namespace gcconv::jfr {

// In the order of kEventSpecs.
enum class EventType : std::uint8_t {
  kCollection,
  kG1Collection,
  kZOldCollection,
  kPause,
  kPauseLevel1,
  kPauseLevel2,
  kPauseLevel3,
  kPauseLevel4,
  kConcurrent,
  kConcurrentLevel1,
  kConcurrentLevel2,
  kHeapSummary,
  kG1HeapSummary,
  kParallelHeapSummary,
  kMetaspaceSummary,
  kCpuTime,
  kPromotionFailed,
  kEvacuationFailed,
  kConcurrentModeFailure,
  kYoungCollection,
  kEvacuation,
  kYoungPlabs,
  kOldPlabs,
  kBasicIhop,
  kAdaptiveIhop,
  kMmu,
  kTenuring,
  kZCounter,
  kZSampler,
  kZPages,
  kZStall,
  kSafepointBegin,
  kSafepointSync,
  kSafepointWait,
  kSafepointEnd,
  kVmOperation,
  kGcConfiguration,
  kHeapConfiguration,
  kJvmInformation,
  kActiveSetting,
  kBooleanFlag,
  kIntFlag,
  kUnsignedIntFlag,
  kLongFlag,
  kUnsignedLongFlag,
  kDoubleFlag,
  kCpuInformation,
  kPhysicalMemory,
  kContainerConfiguration,
  kMetaspaceExhausted,
  kCodeCacheFull,
  kAllocationSample,
  kInNewTlab,
  kOutsideTlab,
  kThreadStart,
  kThreadCounter,
  kSurvivor,
  kCensus,
  kResidentSize,
  kNativeMemory,
  kNativeCategory,
  kDirectBuffers,
  kContainerMemory,
  kThreads,
  kClasses,
  kReferences,
  kSystemGc,
  kDataLoss,
};

// What a field holds, and so where in an Event it goes.
enum class Content : std::uint8_t {
  kStart,     // Event::start
  kDuration,  // Event::duration
  kGcId,      // Event::gc_id
  kName,      // Event::name
  kDetail,    // Event::detail
  kText,      // Event::text, for values too many to intern; of a thread, its name
  // The rest are numbers.
  kAmount,     // bytes, a count, an id, or a boolean as 0 or 1
  kSpan,       // kept in nanoseconds
  kDate,       // kept in milliseconds since 1970
  kRate,       // a floating-point number, kept rounded
  kFraction,   // kept in millionths
  kFlagValue,  // a whole number, left out without complaint if it stands for "no limit" or "unset"
  kFlagFraction,  // the same of a floating-point number, kept in millionths
  kEventType,     // a type id of the chunk, kept as an EventType
};

struct FieldSpec {
  std::string_view path;  // with a dot between a struct and its field
  Content content = Content::kAmount;
  std::optional<hotspot::SampleName>
      sample;  // what the value is reported as, if it is reported as it is
};

// Which commands have a use for an event.
enum class Need : std::uint8_t {
  kAlways,
  kPhases,
  kMetaspace,
  kMetrics,
  kAllSamples,
  kAllocations,
  kCalls,
};

// Such an event is no Event. It is read from a binary chunk alone, as a StructView.
constexpr bool has_stack_or_names(Need need) {
  return need == Need::kAllocations || need == Need::kCalls;
}

// Numbers come first in a list of fields, as an Event keeps each under its index.
inline constexpr std::size_t kMaxNumbers = 10;

struct EventSpec {
  EventType type;
  std::string_view name;
  Need need;
  std::array<FieldSpec, kMaxNumbers + 1> fields;  // besides kCommonFields; unused ones are empty
};

inline constexpr FieldSpec kGcIdField = {"gcId", Content::kGcId};
inline constexpr FieldSpec kCommonFields[] = {
    {"startTime", Content::kStart}, {"duration", Content::kDuration}, kGcIdField};

inline constexpr auto kEventSpecs = [] {
  using enum EventType;
  using C = Content;
  using N = Need;
  constexpr FieldSpec kLabel = {"name", C::kName};
  constexpr FieldSpec kWhen = {"when", C::kName};
  constexpr FieldSpec kThread = {"eventThread", C::kText};
  constexpr FieldSpec kFlagValue = {"value", C::kFlagValue};
  constexpr FieldSpec kFlagName = {"name", C::kText};
  constexpr FieldSpec kFlagOrigin = {"origin", C::kName};
  constexpr auto sample = [](std::string_view path, hotspot::SampleName kind,
                             Content content = C::kAmount) {
    return FieldSpec{path, content, kind};
  };
  // clang-format off
  return std::to_array<EventSpec>({
    {kCollection, "jdk.GarbageCollection", N::kAlways,
     {{{"sumOfPauses", C::kSpan}, {"longestPause", C::kSpan}, kLabel, {"cause", C::kDetail}}}},
    {kG1Collection, "jdk.G1GarbageCollection", N::kAlways, {{{"type", C::kName}}}},
    {kZOldCollection, "jdk.ZOldGarbageCollection", N::kAlways, {}},
    {kPause, "jdk.GCPhasePause", N::kAlways, {kLabel}},
    // Only these tell whether a degenerated cycle of Shenandoah went on to a full compaction.
    {kPauseLevel1, "jdk.GCPhasePauseLevel1", N::kAlways, {kLabel}},
    {kPauseLevel2, "jdk.GCPhasePauseLevel2", N::kPhases, {kLabel}},
    {kPauseLevel3, "jdk.GCPhasePauseLevel3", N::kPhases, {kLabel}},
    {kPauseLevel4, "jdk.GCPhasePauseLevel4", N::kPhases, {kLabel}},
    // These tell how far a cycle got.
    {kConcurrent, "jdk.GCPhaseConcurrent", N::kAlways, {kLabel}},
    {kConcurrentLevel1, "jdk.GCPhaseConcurrentLevel1", N::kPhases, {kLabel}},
    {kConcurrentLevel2, "jdk.GCPhaseConcurrentLevel2", N::kPhases, {kLabel}},
    {kHeapSummary, "jdk.GCHeapSummary", N::kAlways,
     {{{"heapUsed"}, {"heapSpace.committedSize"}, kWhen}}},
    {kG1HeapSummary, "jdk.G1HeapSummary", N::kAlways,
     {{{"edenUsedSize"}, {"edenTotalSize"}, {"survivorUsedSize"}, {"oldGenUsedSize"}, kWhen}}},
    {kParallelHeapSummary, "jdk.PSHeapSummary", N::kAlways,
     {{{"edenSpace.used"}, {"edenSpace.size"}, {"fromSpace.used"}, {"fromSpace.size"},
       {"toSpace.used"}, {"oldObjectSpace.used"}, {"oldObjectSpace.size"}, kWhen}}},
    {kMetaspaceSummary, "jdk.MetaspaceSummary", N::kMetaspace,
     {{{"metaspace.used"}, {"metaspace.committed"}, kWhen}}},
    {kCpuTime, "jdk.GCCPUTime", N::kAlways,
     {{{"userTime", C::kSpan}, {"systemTime", C::kSpan}, {"realTime", C::kSpan}}}},
    {kPromotionFailed, "jdk.PromotionFailed", N::kAlways, {}},
    {kEvacuationFailed, "jdk.EvacuationFailed", N::kAlways,
     {sample("evacuationFailed.objectCount", "g1_failed_objects"),
      sample("evacuationFailed.firstSize", "g1_failed_first_bytes"),
      sample("evacuationFailed.smallestSize", "g1_failed_smallest_bytes"),
      sample("evacuationFailed.totalSize", "g1_failed_total_bytes")}},
    {kConcurrentModeFailure, "jdk.ConcurrentModeFailure", N::kAlways, {}},
    {kYoungCollection, "jdk.YoungGarbageCollection", N::kMetrics,
     {sample("tenuringThreshold", "g1_tenuring_threshold")}},
    {kEvacuation, "jdk.EvacuationInformation", N::kMetrics,
     {sample("cSetRegions", "g1_cset_regions"),
      sample("cSetUsedBefore", "g1_cset_used_before_bytes"),
      sample("cSetUsedAfter", "g1_cset_used_after_bytes"),
      sample("allocationRegions", "g1_allocation_regions"),
      sample("allocationRegionsUsedBefore", "g1_allocation_regions_used_before_bytes"),
      sample("allocationRegionsUsedAfter", "g1_allocation_regions_used_after_bytes"),
      sample("bytesCopied", "g1_copied_bytes"),
      sample("regionsFreed", "g1_regions_freed")}},
    {kYoungPlabs, "jdk.G1EvacuationYoungStatistics", N::kMetrics,
     {sample("statistics.allocated", "g1_young_plab_allocated_bytes"),
      sample("statistics.wasted", "g1_young_plab_wasted_bytes"),
      sample("statistics.used", "g1_young_plab_used_bytes"),
      sample("statistics.undoWaste", "g1_young_plab_undo_waste_bytes"),
      sample("statistics.regionEndWaste", "g1_young_plab_region_end_waste_bytes"),
      sample("statistics.regionsRefilled", "g1_young_plab_regions_refilled"),
      sample("statistics.directAllocated", "g1_young_plab_direct_allocated_bytes"),
      sample("statistics.failureUsed", "g1_young_plab_failure_used_bytes"),
      sample("statistics.failureWaste", "g1_young_plab_failure_waste_bytes"),
      {"statistics.gcId", C::kGcId}}},
    {kOldPlabs, "jdk.G1EvacuationOldStatistics", N::kMetrics,
     {sample("statistics.allocated", "g1_old_plab_allocated_bytes"),
      sample("statistics.wasted", "g1_old_plab_wasted_bytes"),
      sample("statistics.used", "g1_old_plab_used_bytes"),
      sample("statistics.undoWaste", "g1_old_plab_undo_waste_bytes"),
      sample("statistics.regionEndWaste", "g1_old_plab_region_end_waste_bytes"),
      sample("statistics.regionsRefilled", "g1_old_plab_regions_refilled"),
      sample("statistics.directAllocated", "g1_old_plab_direct_allocated_bytes"),
      sample("statistics.failureUsed", "g1_old_plab_failure_used_bytes"),
      sample("statistics.failureWaste", "g1_old_plab_failure_waste_bytes"),
      {"statistics.gcId", C::kGcId}}},
    {kBasicIhop, "jdk.G1BasicIHOP", N::kMetrics,
     {sample("threshold", "g1_ihop_threshold_bytes"),
      sample("thresholdPercentage", "g1_ihop_threshold_pct", C::kFraction),
      sample("targetOccupancy", "g1_ihop_target_occupancy_bytes"),
      sample("currentOccupancy", "g1_ihop_occupancy_bytes"),
      sample("recentMutatorAllocationSize", "g1_ihop_recent_allocation_bytes"),
      sample("recentMutatorDuration", "g1_ihop_recent_mutator_ms", C::kSpan),
      sample("recentAllocationRate", "g1_ihop_allocation_rate_bytes_per_s", C::kRate),
      sample("lastMarkingDuration", "g1_ihop_marking_ms", C::kSpan)}},
    // After JDK 25 the two predictions are renamed, and the rate leaves out humongous objects.
    {kAdaptiveIhop, "jdk.G1AdaptiveIHOP", N::kMetrics,
     {sample("threshold", "g1_adaptive_ihop_threshold_bytes"),
      sample("thresholdPercentage", "g1_adaptive_ihop_threshold_pct", C::kFraction),
      sample("ihopTargetOccupancy", "g1_adaptive_ihop_target_occupancy_bytes"),
      sample("currentOccupancy", "g1_adaptive_ihop_occupancy_bytes"),
      sample("additionalBufferSize", "g1_adaptive_ihop_buffer_bytes"),
      sample("predictedAllocationRate", "g1_adaptive_ihop_allocation_rate_bytes_per_s", C::kRate),
      sample("predictedMarkingDuration", "g1_adaptive_ihop_marking_ms", C::kSpan),
      sample("predictedNonHumongousAllocation", "g1_adaptive_ihop_allocation_rate_bytes_per_s",
             C::kRate),
      sample("predictedConcurrentCycleDuration", "g1_adaptive_ihop_marking_ms", C::kSpan),
      sample("predictionActive", "g1_adaptive_ihop_active")}},
    {kMmu, "jdk.G1MMU", N::kAlways,
     {sample("pauseTarget", "g1_mmu_pause_target_ms", C::kSpan),
      sample("gcTime", "g1_mmu_gc_time_ms", C::kSpan),
      sample("timeSlice", "g1_mmu_time_slice_ms", C::kSpan)}},
    {kTenuring, "jdk.TenuringDistribution", N::kAllSamples, {{{"age"}, {"size"}}}},
    {kZCounter, "jdk.ZStatisticsCounter", N::kAllSamples,
     {sample("increment", "zgc_statistic_counter"), {"id", C::kName}}},
    {kZSampler, "jdk.ZStatisticsSampler", N::kAllSamples,
     {sample("value", "zgc_statistic_sampler"), {"id", C::kName}}},
    // JDK 21 renamed `pages` to `candidatePages`.
    {kZPages, "jdk.ZRelocationSetGroup", N::kAllSamples,
     {sample("pages", "zgc_pages"),
      sample("candidatePages", "zgc_pages"),
      sample("total", "zgc_pages_bytes"),
      sample("empty", "zgc_pages_empty_bytes"),
      sample("relocate", "zgc_pages_relocated_bytes"),
      {"type", C::kName}, kThread}},
    {kZStall, "jdk.ZAllocationStall", N::kAlways, {kThread}},
    {kSafepointBegin, "jdk.SafepointBegin", N::kAlways, {{{"safepointId"}}}},
    {kSafepointSync, "jdk.SafepointStateSynchronization", N::kAlways, {{{"safepointId"}}}},
    {kSafepointWait, "jdk.SafepointWaitBlocked", N::kAlways, {{{"safepointId"}}}},  // 8 and 11
    {kSafepointEnd, "jdk.SafepointEnd", N::kAlways, {{{"safepointId"}}}},
    {kVmOperation, "jdk.ExecuteVMOperation", N::kAlways,
     {{{"safepointId"}, {"safepoint"}, {"operation", C::kName}}}},
    {kGcConfiguration, "jdk.GCConfiguration", N::kAlways,
     {{{"pauseTarget", C::kSpan}, {"youngCollector", C::kName}, {"oldCollector", C::kDetail}}}},
    {kHeapConfiguration, "jdk.GCHeapConfiguration", N::kAlways, {{{"maxSize"}}}},
    {kJvmInformation, "jdk.JVMInformation", N::kAlways,
     {{{"pid"}, {"jvmStartTime", C::kDate}, {"jvmVersion", C::kText}}}},
    {kActiveSetting, "jdk.ActiveSetting", N::kAlways,
     {{{"id", C::kEventType}, kLabel, {"value", C::kText}}}},
    // Not jdk.StringFlag, whose values are the user's text.
    {kBooleanFlag, "jdk.BooleanFlag", N::kAlways, {{kFlagValue, kFlagName, kFlagOrigin}}},
    {kIntFlag, "jdk.IntFlag", N::kAlways, {{kFlagValue, kFlagName, kFlagOrigin}}},
    {kUnsignedIntFlag, "jdk.UnsignedIntFlag", N::kAlways, {{kFlagValue, kFlagName, kFlagOrigin}}},
    {kLongFlag, "jdk.LongFlag", N::kAlways, {{kFlagValue, kFlagName, kFlagOrigin}}},
    {kUnsignedLongFlag, "jdk.UnsignedLongFlag", N::kAlways, {{kFlagValue, kFlagName, kFlagOrigin}}},
    {kDoubleFlag, "jdk.DoubleFlag", N::kAlways, {{{"value", C::kFlagFraction}, kFlagName, kFlagOrigin}}},
    {kCpuInformation, "jdk.CPUInformation", N::kAlways, {{{"hwThreads", C::kFlagValue}}}},
    {kPhysicalMemory, "jdk.PhysicalMemory", N::kAlways, {{{"totalSize", C::kFlagValue}}}},
    {kContainerConfiguration, "jdk.ContainerConfiguration", N::kAlways,
     {{{"memoryLimit", C::kFlagValue}, {"effectiveCpuCount", C::kFlagValue}}}},
    {kMetaspaceExhausted, "jdk.MetaspaceOOM", N::kAlways, {}},
    {kCodeCacheFull, "jdk.CodeCacheFull", N::kAlways, {}},
    {kAllocationSample, "jdk.ObjectAllocationSample", N::kMetrics, {{{"weight"}, kThread}}},
    // AllocationReader reads the fields of these.
    {kInNewTlab, "jdk.ObjectAllocationInNewTLAB", N::kAllocations, {}},
    {kOutsideTlab, "jdk.ObjectAllocationOutsideTLAB", N::kAllocations, {}},
    {kThreadStart, "jdk.ThreadStart", N::kAllocations, {}},
    {kThreadCounter, "jdk.ThreadAllocationStatistics", N::kAllocations, {}},
    {kSurvivor, "jdk.OldObjectSample", N::kAllocations, {}},
    {kCensus, "jdk.ObjectCountAfterGC", N::kAllocations, {}},
    {kResidentSize, "jdk.ResidentSetSize", N::kAlways, {{{"peak"}, sample("size", "resident_bytes")}}},
    {kNativeMemory, "jdk.NativeMemoryUsageTotal", N::kMetrics, {sample("committed", "native_committed_bytes")}},
    {kNativeCategory, "jdk.NativeMemoryUsage", N::kMetrics, {{sample("committed", "native_category_bytes"), {"type", C::kName}}}},
    {kDirectBuffers, "jdk.DirectBufferStatistics", N::kMetrics,
     {sample("memoryUsed", "direct_buffer_bytes"), sample("maxCapacity", "direct_buffer_limit_bytes", C::kFlagValue)}},
    {kContainerMemory, "jdk.ContainerMemoryUsage", N::kMetrics, {sample("memoryUsage", "container_used_bytes", C::kFlagValue)}},
    {kThreads, "jdk.JavaThreadStatistics", N::kMetrics, {sample("activeCount", "java_threads")}},
    {kClasses, "jdk.ClassLoadingStatistics", N::kMetrics,
     {sample("loadedClassCount", "classes_loaded"), sample("unloadedClassCount", "classes_unloaded")}},
    {kReferences, "jdk.GCReferenceStatistics", N::kMetrics, {{sample("count", "references_cleared"), {"type", C::kName}}}},
    {kSystemGc, "jdk.SystemGC", N::kCalls, {}},
    {kDataLoss, "jdk.DataLoss", N::kAlways, {}},
  });
  // clang-format on
}();

constexpr bool is_number(Content content) { return content >= Content::kAmount; }
constexpr bool is_fraction(Content content) {
  return content == Content::kFraction || content == Content::kFlagFraction;
}
constexpr bool is_real(Content content) {
  return content == Content::kRate || is_fraction(content);
}
constexpr bool is_flag_value(Content content) {
  return content == Content::kFlagValue || content == Content::kFlagFraction;
}

static_assert([] {
  for (std::size_t i = 0; i < kEventSpecs.size(); ++i) {
    const FieldSpec& last = kEventSpecs[i].fields[kMaxNumbers];
    if (static_cast<std::size_t>(kEventSpecs[i].type) != i) return false;
    if (!last.path.empty() && is_number(last.content)) return false;
  }
  return true;
}());

constexpr const EventSpec& spec_of(EventType type) {
  return kEventSpecs[static_cast<std::size_t>(type)];
}

// Null for an event that is never read.
constexpr const EventSpec* find_spec(std::string_view name) {
  for (const EventSpec& spec : kEventSpecs) {
    if (spec.name == name) return &spec;
  }
  return nullptr;
}

constexpr bool is_wanted(const EventSpec& spec, const Wants& wants) {
  switch (spec.need) {
    case Need::kAlways:
      return true;
    case Need::kPhases:
      return wants.phases;
    case Need::kMetaspace:
      return wants.spaces || wants.metrics;
    case Need::kMetrics:
      return wants.metrics || wants.all_samples ||
             (wants.allocations && spec.type == EventType::kAllocationSample);
    case Need::kAllocations:
      return wants.allocations;
    case Need::kCalls:
      return wants.metrics || wants.all_samples;
    case Need::kAllSamples:
      return wants.all_samples;
  }
  return true;
}

// A sample that no metric or rule reads is only for commands that list them all.
constexpr bool is_wanted(const FieldSpec& field, const Wants& wants) {
  return !field.sample || wants.all_samples || (*field.sample)->fold != Fold::kNone ||
         (*field.sample)->is_for_rules;
}

}  // namespace gcconv::jfr
