// What the JVM of a run takes as options, and has been given already.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/analysis/core/summary.h"
#include "model/records/flag.h"
#include "model/rules/finding.h"
#include "model/runtimes/hotspot/settings.h"

namespace gcconv::hotspot {

inline const Settings& settings_of(const Analyses& a) { return a.get<Settings>(); }

// The releases that advice depends on, by what came with them.
enum class Jdk : std::uint8_t {
  kNoPermGen = 8,
  kUnifiedLogging = 9,
  kAdaptiveMarking = 9,
  kContainerAware = 10,
  kLoopStripMining = 10,
  kParallelReferencesInG1 = 11,
  kPeriodicGc = 12,
  kOneParallelOption = 14,
  kNoBiasByDefault = 15,
  kParallelReferences = 17,
  kNoBiasedLocking = 18,
  kLargeRegions = 18,
  kGenerationalZgc = 21,
  kRegionPinning = 22,
  kGenerationalZgcByDefault = 23,
  kNoGcLockerRetries = 25,
  kG1OnAnyMachine = 27,
};

// False unless the input shows it. Advice that depends on the version goes by these.
bool is_at_least(Jdk version, const Run& run);
bool is_before(Jdk version, const Run& run);

// The share of the heap at which G1 first marks, and whether it keeps to that, as JDK 8 does.
double marking_start_pct(const Analyses& a);
bool marks_at_fixed_share(const Analyses& a);

// Upwards, to a size that a person would type: whole MiB, and coarser steps from 512 MiB.
Bytes rounded_up(double size);
// "-Xmx54m". The size is in whole MiB.
Flag heap_option(std::string_view name, Bytes size);
// "-XX:MaxMetaspaceSize=12g", "-XX:ParallelGCThreads=2", "-XX:+UseG1GC" and "-XX:-UseSerialGC"
Flag size_option(std::string_view name, Bytes size);
Flag number_option(std::string_view name, Count number);
Flag turned_on(std::string_view name);
Flag turned_off(std::string_view name);

constexpr Bytes in_whole_mib(Bytes size) { return size / kMiB * kMiB; }

// G1 lets eden take all but 5 to 10% of the heap, which in a heap that cannot grow is too little to
// copy its survivors to. This leaves more. Empty for other collectors, or if the run had it.
Flags room_for_survivors(const Analyses& a);
// The options that lower the heap's limit. A JVM does not start with -Xms above -Xmx.
Flags lower_heap_limit(Bytes limit, const Analyses& a);
// Of those, the ones besides these two. Nor does it start with a soft limit above -Xmx, and it
// fails if an -Xmn that was meant for the larger heap leaves the old generation no room.
Flags within_lower_limit(Bytes limit, const Analyses& a);
// A clause on how to replace Serial or Parallel by G1, with the options where those are sure to
// start.
Advice switch_to_g1(const Run& run);

}  // namespace gcconv::hotspot
