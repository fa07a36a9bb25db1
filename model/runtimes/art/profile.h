// The Android runtime. Readers of logcat include this file.
#pragma once

#include <span>
#include <string_view>

#include "model/records/profile.h"

namespace gcconv::art {

extern const RuntimeProfile kProfile;
// In rules.cc.
std::span<const RuleSpec> list_rules();

inline constexpr FormatInfo kLogcat{.name = "art-logcat",
                                    .logs_only = "the collections that were slow or explicit"};

inline constexpr CollectorInfo kMarkSweep{.name = "art-cms",
                                          .title = "ART mark sweep",
                                          .young_is_concurrent = true,
                                          .reports_stalls = true};
inline constexpr CollectorInfo kCopying{.name = "art-cc",
                                        .title = "ART concurrent copying",
                                        .young_is_concurrent = true,
                                        .reports_stalls = true};
inline constexpr CollectorInfo kMarkCompact{.name = "art-cmc",
                                            .title = "ART mark compact",
                                            .young_is_concurrent = true,
                                            .reports_stalls = true};

inline constexpr SampleInfo kSamples[] = {
    {"art_alloc_cycles", "Logged collections that an allocation had to wait for", Fold::kTotal},
    {"art_explicit_cycles", "Those that the app or the system asked for", Fold::kTotal},
    {"art_native_alloc_cycles", "Those that native memory set off", Fold::kTotal},
    {"art_freed_bytes", "What logged collections freed, besides large objects", Fold::kSum},
    {"art_large_freed_bytes", "The large objects that they freed", Fold::kSum},
    {"art_free_min_pct", "The least share of the heap that was free after one", Fold::kMin},
    {"art_failed_allocation_bytes", "The largest allocation that got an OutOfMemoryError",
     Fold::kMax},
};
inline constexpr SampleKind kAllocCycles = kSamples[0];
inline constexpr SampleKind kExplicitCycles = kSamples[1];
inline constexpr SampleKind kNativeAllocCycles = kSamples[2];
inline constexpr SampleKind kFreed = kSamples[3];
inline constexpr SampleKind kLargeFreed = kSamples[4];
inline constexpr SampleKind kFreeShare = kSamples[5];
inline constexpr SampleKind kFailedAllocation = kSamples[6];

inline constexpr Nanos kFrame = std::chrono::milliseconds(16);  // at 60 Hz

inline constexpr Name kAlloc = "Alloc";
inline constexpr Name kNativeAlloc = "NativeAlloc";

constexpr CauseClass classify_cause(std::string_view cause) {
  return cause == "Explicit" ? CauseClass::kProgram : CauseClass::kOther;
}

}  // namespace gcconv::art
