// The closed vocabularies of the model, each with the words that stand for it in output.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gcconv {

// Specialised below: the word for each enumerator, in order. An empty word means unknown.
template <typename Enum>
inline constexpr auto kWords = nullptr;

template <typename... Word>
constexpr auto words(Word... word) {
  return std::array{std::string_view(word)...};
}

template <typename Enum>
constexpr std::string_view word_for(Enum value) {
  return kWords<Enum>[static_cast<std::size_t>(value)];
}

template <typename Enum>
constexpr std::optional<Enum> enum_for(std::string_view word) {
  for (std::size_t i = 0; i < kWords<Enum>.size(); ++i) {
    if (kWords<Enum>[i] == word) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

enum class Format : std::uint8_t {
  kUnified,
  kJdk8,
  kJfr,
  kJfrJson,
  kNettrace,
  kEtl,
  kEtlXml,
  kGcconv
};
template <>
inline constexpr auto kWords<Format> = words("hotspot-unified", "hotspot-jdk8", "jfr", "jfr-json",
                                             "nettrace", "etl", "etl-xml", "gcconv");

enum class Runtime : std::uint8_t { kHotspot, kDotnet };
template <>
inline constexpr auto kWords<Runtime> = words("hotspot", "dotnet");

enum class Collector : std::uint8_t {
  kUnknown,
  kSerial,
  kParallel,
  kCms,
  kG1,
  kZgc,
  kShenandoah,
  kEpsilon,
  kDotnetWorkstation,
  kDotnetServer
};
template <>
inline constexpr auto kWords<Collector> =
    words("", "Serial", "Parallel", "CMS", "G1", "ZGC", "Shenandoah", "Epsilon",
          "dotnet-workstation", "dotnet-server");

enum class CycleKind : std::uint8_t {
  kYoung,
  kMixed,
  kOld,   // concurrent, over the old generation or the whole heap
  kFull,  // stop-the-world, over the whole heap
};
template <>
inline constexpr auto kWords<CycleKind> = words("young", "mixed", "old", "full");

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

// For .NET, kYoung is gen0 plus gen1 and kOld is the rest.
enum class Space : std::uint8_t {
  kYoung,
  kEden,
  kSurvivor,
  kOld,
  kHumongous,
  kMetaspace,
  kGen0,
  kGen1,
  kGen2,
  kLoh,
  kPoh
};
template <>
inline constexpr auto kWords<Space> = words("young", "eden", "survivor", "old", "humongous",
                                            "metaspace", "gen0", "gen1", "gen2", "loh", "poh");

// The part of the heap that a concurrent phase works on, where a cycle has work in both.
enum class Generation : std::uint8_t { kUnknown, kYoung, kOld };
template <>
inline constexpr auto kWords<Generation> = words("", "young", "old");

enum class StallKind : std::uint8_t { kAllocation, kRelocation };
template <>
inline constexpr auto kWords<StallKind> = words("Allocation Stall", "Relocation Stall");

enum class MarkerKind : std::uint8_t {
  kGap,   // records are missing for the marker's duration, which is not running time
  kLost,  // the runtime dropped messages or events here
  kOutOfMemory,
};
template <>
inline constexpr auto kWords<MarkerKind> = words("gap", "lost", "out-of-memory");

enum class IterationMode : std::uint8_t { kOverhead, kWorkload };
template <>
inline constexpr auto kWords<IterationMode> = words("overhead", "workload");

}  // namespace gcconv
