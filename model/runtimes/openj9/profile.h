// Eclipse OpenJ9 and IBM J9. Readers of their logs include this file.
#pragma once

#include <span>
#include <string_view>

#include "model/records/profile.h"

namespace gcconv::openj9 {

extern const RuntimeProfile kProfile;
// In rules.cc.
std::span<const RuleSpec> list_rules();

inline constexpr FormatInfo kVerboseGc{"openj9-xml"};

// Each is named after its -Xgcpolicy.
inline constexpr CollectorInfo kGencon{.name = "openj9-gencon", .title = "OpenJ9 gencon"};
inline constexpr CollectorInfo kBalanced{.name = "openj9-balanced", .title = "OpenJ9 balanced"};
inline constexpr CollectorInfo kOptthruput{.name = "openj9-optthruput",
                                           .title = "OpenJ9 optthruput"};
inline constexpr CollectorInfo kOptavgpause{.name = "openj9-optavgpause",
                                            .title = "OpenJ9 optavgpause"};
inline constexpr CollectorInfo kMetronome{.name = "openj9-metronome", .title = "OpenJ9 metronome"};
inline constexpr CollectorInfo kNoGc{.name = "openj9-nogc", .title = "OpenJ9 nogc"};
inline constexpr Collector kCollectors[] = {kGencon,      kBalanced,  kOptthruput,
                                            kOptavgpause, kMetronome, kNoGc};

inline constexpr SampleInfo kSamples[] = {
    {"openj9_explicit_cycles", "Collections that System.gc() asked for", Fold::kTotal},
    {"openj9_percolates", "Scavenges that were turned into global collections", Fold::kTotal},
    {"openj9_aborted_scavenges", "Scavenges that found no room for their survivors", Fold::kTotal},
    {"openj9_concurrent_halted", "Concurrent markings that a collection cut short", Fold::kTotal},
    {"openj9_compactions", "Times that the heap was compacted", Fold::kTotal},
    {"openj9_tenure_age", "The age at which the last scavenge promoted", Fold::kLast},
    {"openj9_tilt_pct", "The share of the nursery that was for allocation at the last scavenge",
     Fold::kLast},
    {"openj9_quanta", "Metronome's short pauses", Fold::kSum},
    {"openj9_quantum_total_ms", "Their sum", Fold::kSum},
    {"openj9_quantum_max_ms", "The longest", Fold::kMax},
};
inline constexpr SampleKind kExplicitCycles = kSamples[0];
inline constexpr SampleKind kPercolates = kSamples[1];
inline constexpr SampleKind kAbortedScavenges = kSamples[2];
inline constexpr SampleKind kConcurrentHalted = kSamples[3];
inline constexpr SampleKind kCompactions = kSamples[4];
inline constexpr SampleKind kTenureAge = kSamples[5];
inline constexpr SampleKind kTilt = kSamples[6];
inline constexpr SampleKind kQuanta = kSamples[7];
inline constexpr SampleKind kQuantumTotal = kSamples[8];
inline constexpr SampleKind kLongestQuantum = kSamples[9];

constexpr CauseClass classify_cause(std::string_view cause) {
  if (cause.starts_with("explicit")) return CauseClass::kProgram;
  if (cause == "rasdump") return CauseClass::kTool;
  return cause == "vm idle" ? CauseClass::kTimer : CauseClass::kOther;
}

}  // namespace gcconv::openj9
