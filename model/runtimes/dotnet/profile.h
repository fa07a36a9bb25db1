// The .NET runtime. Readers of its traces include this file.
#pragma once

#include <span>
#include <string_view>

#include "model/records/profile.h"

namespace gcconv::dotnet {

extern const RuntimeProfile kProfile;
// In rules.cc.
std::span<const RuleSpec> list_rules();

inline constexpr FormatInfo kNettrace{"nettrace"};
inline constexpr FormatInfo kEtl{"etl"};
inline constexpr FormatInfo kEtlXml{"etl-xml"};

inline constexpr CollectorInfo kWorkstationGc{.name = "dotnet-workstation",
                                              .title = ".NET workstation"};
inline constexpr CollectorInfo kServerGc{.name = "dotnet-server", .title = ".NET server"};

// The young space is gen0 plus gen1, and the old space is the rest.
inline constexpr SpaceInfo kGen0{
    "gen0", SpaceRole::kNursery, {"gen0_before_bytes", "gen0_after_bytes"}};
inline constexpr SpaceInfo kGen1{
    "gen1", SpaceRole::kSurvivor, {"gen1_before_bytes", "gen1_after_bytes"}};
inline constexpr SpaceInfo kGen2{
    "gen2", SpaceRole::kTenured, {"gen2_before_bytes", "gen2_after_bytes"}};
inline constexpr SpaceInfo kLoh{
    "loh", SpaceRole::kLargeObjects, {"loh_before_bytes", "loh_after_bytes"}};
inline constexpr SpaceInfo kPoh{
    "poh", SpaceRole::kPinnedObjects, {"poh_before_bytes", "poh_after_bytes"}};

inline constexpr CycleFigureInfo kGeneration{"generation"};
// As the collection was announced, even if it then ran blocking.
inline constexpr CycleFigureInfo kBackground{.name = "background", .is_flag = true};
inline constexpr CycleFigureInfo kPinnedObjects{"pinned_objects"};
// Of the machine or container, as the GC saw it.
inline constexpr CycleFigureInfo kMemoryLoad{"memory_load_pct"};
// Free space inside a generation.
inline constexpr CycleFigureInfo kGen0FreeAfter{"gen0_free_after_bytes"};
inline constexpr CycleFigureInfo kGen1FreeAfter{"gen1_free_after_bytes"};
inline constexpr CycleFigureInfo kGen2FreeAfter{"gen2_free_after_bytes"};
inline constexpr CycleFigureInfo kLohFreeAfter{"loh_free_after_bytes"};
inline constexpr CycleFigureInfo kPohFreeAfter{"poh_free_after_bytes"};
inline constexpr CycleFigureInfo kGen2FreeBefore{"gen2_free_before_bytes"};
inline constexpr CycleFigureInfo kCompacted{.name = "compacted", .is_flag = true};
inline constexpr CycleFigureInfo kHeaps{"heaps"};
// How much more survived in the busiest of a server's heaps than in the mean.
inline constexpr CycleFigureInfo kHeapImbalance{"heap_imbalance_pct"};
// The dead objects that it queued for their finalizers, and their size with all that they keep.
inline constexpr CycleFigureInfo kFinalizableObjects{"finalizable_objects"};
inline constexpr CycleFigureInfo kFinalizableBytes{"finalizable_bytes"};

inline constexpr SampleInfo kSamples[] = {
    {.name = "dotnet_finalizers_run",
     .meaning = "Finalizers that ran in one pass; it is given when their queue is empty",
     .is_for_rules = true},
    {.name = "dotnet_collect_call",
     .meaning = "1 for each induced collection whose stack was read; detail is the caller",
     .is_for_rules = true},
};
inline constexpr SampleKind kFinalizersRun = kSamples[0];
inline constexpr SampleKind kCollectCall = kSamples[1];

inline constexpr Name kServerSetting = "gcServer";
inline constexpr Name kConcurrentSetting = "gcConcurrent";
inline constexpr Name kDatasSetting = "GCDynamicAdaptationMode";
inline constexpr Name kHardLimitSetting = "GCHeapHardLimit";
inline constexpr Name kGen0SizeSetting = "GCgen0size";
inline constexpr Name kGen0BudgetSetting = "GCgen0MaxBudget";
inline constexpr Count kLimitOfContainerPct = 75;  // unless a hard limit is set

// By the runtime's number for a generation.
inline constexpr std::array<Space, 5> kGenerationSpaces{kGen0, kGen1, kGen2, kLoh, kPoh};
inline constexpr std::array<CycleFigure, 5> kFreeAfter{
    kGen0FreeAfter, kGen1FreeAfter, kGen2FreeAfter, kLohFreeAfter, kPohFreeAfter};

// Why a GC collected the generation that it did. docs/runtimes/dotnet.md explains each.
enum class GenerationReason : std::uint8_t {
  kBudget,
  kLohBudget,
  kInduced,
  kHighMemoryLoad,
  kLastBeforeOom,
  kFragmentation,
  kLohFragmentation,
  kLittleRoom,
  kCardMarking,
  kBeforeBackground,
  kProvisionalMode,
  kGen2Unproductive,
  kTime,
  kOther,
};
inline constexpr auto kGenerationReasons =
    words("budget", "loh-budget", "induced", "memory-load", "last-before-oom", "fragmentation",
          "loh-fragmentation", "little-room", "card-marking", "before-background",
          "provisional-mode", "gen2-unproductive", "time", "other");
inline constexpr CycleFigureInfo kGenerationReason{.name = "generation_reason",
                                                   .words = kGenerationReasons};

// The words are the names of the runtime's GC reasons.
constexpr CauseClass classify_cause(std::string_view cause) {
  if (cause == "InducedLowMemory") return CauseClass::kOther;  // by the system, not the program
  if (cause.starts_with("Induced")) return CauseClass::kProgram;
  return cause == "AllocLarge" || cause == "OutOfSpaceLOH" ? CauseClass::kLargeObject
                                                           : CauseClass::kOther;
}

}  // namespace gcconv::dotnet
