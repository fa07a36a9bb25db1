#include "model/runtimes/hotspot/rules/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/sizing/replay.h"

namespace gcconv::hotspot {
namespace {

struct Step {
  Bytes from;
  Bytes size;
};
constexpr Step kSteps[] = {
    {8 * kGiB, kGiB}, {2 * kGiB, 256 * kMiB}, {512 * kMiB, 64 * kMiB}, {0, kMiB}};

// "54m" or "12g"
std::string size_value(Bytes size) {
  return size % kGiB == 0 ? fmt::format("{}g", size / kGiB) : fmt::format("{}m", size / kMiB);
}

}  // namespace

bool is_at_least(Jdk version, const Run& run) {
  const std::optional<int> known = java_version(run);
  return known ? *known >= static_cast<int>(version)
               : run.format == kUnifiedLog && version <= Jdk::kUnifiedLogging;
}

bool is_before(Jdk version, const Run& run) {
  const std::optional<int> known = java_version(run);
  return known ? *known < static_cast<int>(version)
               : run.format == kJdk8Log && version >= Jdk::kUnifiedLogging;
}

double marking_start_pct(const Analyses& a) {
  constexpr Count kDefaultPct = 45;
  const Settings& settings = settings_of(a);
  const std::optional<Count> renamed = settings.number("G1IHOP");
  return static_cast<double>(
      renamed.value_or(settings.number("InitiatingHeapOccupancyPercent").value_or(kDefaultPct)));
}

bool marks_at_fixed_share(const Analyses& a) {
  return is_before(Jdk::kAdaptiveMarking, summary_of(a).run) ||
         settings_of(a).is_on("G1UseAdaptiveIHOP") == false;
}

Bytes rounded_up(double size) {
  size = std::clamp(size, 1.0, static_cast<double>(kMaxBytes));
  const Bytes step = std::ranges::find_if(kSteps, [&](Step one) {
                       return size >= static_cast<double>(one.from);
                     })->size;
  return std::llround(std::ceil(size / static_cast<double>(step))) * step;
}

Flag heap_option(std::string_view name, Bytes size) {
  return {std::string(name), size_value(size), ""};
}
Flag size_option(std::string_view name, Bytes size) {
  return {fmt::format("-XX:{}", name), size_value(size)};
}
Flag number_option(std::string_view name, Count number) {
  return {fmt::format("-XX:{}", name), std::to_string(number)};
}
Flag turned_on(std::string_view name) { return {fmt::format("-XX:+{}", name)}; }
Flag turned_off(std::string_view name) { return {fmt::format("-XX:-{}", name)}; }

Flags room_for_survivors(const Analyses& a) {
  constexpr Count kReservePct = 25;
  if (summary_of(a).run.collector != kG1 ||
      settings_of(a).number("G1ReservePercent") >= kReservePct)
    return {};
  return {number_option("G1ReservePercent", kReservePct)};
}

Flags lower_heap_limit(Bytes limit, const Analyses& a) {
  Flags flags{heap_option("-Xmx", limit)};
  if (settings_of(a).number("InitialHeapSize").value_or(kMaxBytes) > limit)
    flags.push_back(heap_option("-Xms", limit));
  std::ranges::copy(within_lower_limit(limit, a), std::back_inserter(flags));
  return flags;
}

Flags within_lower_limit(Bytes limit, const Analyses& a) {
  const Settings& settings = settings_of(a);
  Flags flags;
  // The JVM gives it the heap's limit unless it is set.
  const std::optional<Bytes> soft = settings.number("SoftMaxHeapSize");
  if (settings.is_users("SoftMaxHeapSize") ? soft > limit
                                           : soft > limit && soft != summary_of(a).run.heap_max)
    flags.push_back(size_option("SoftMaxHeapSize", limit));
  // G1 refuses a SurvivorRatio above its number of regions. Where those are not known, this assumes
  // the well-known set for Minecraft servers.
  constexpr Count kHighSurvivorRatio = 32;
  constexpr Count kDefaultSurvivorRatio = 8;
  constexpr Bytes kLargeRegion = 8 * kMiB;
  const Bytes region = std::max(settings.number("G1HeapRegionSize").value_or(kLargeRegion), kMiB);
  const Count ratio = settings.number("SurvivorRatio").value_or(kHighSurvivorRatio);
  if (summary_of(a).run.collector == kG1 && limit / region < ratio &&
      summary_of(a).run.heap_max.value_or(summary_of(a).heap_committed_max.value_or(0)) / region >=
          ratio)
    flags.push_back(number_option("SurvivorRatio",
                                  std::clamp<Count>(limit / region, 1, kDefaultSurvivorRatio)));
  // Only a recording and a JDK 8 header list flags, and both then have the collector's.
  const bool shows_flags =
      settings.find("UseParallelGC") != nullptr || settings.find("UseSerialGC") != nullptr;
  if (has_routine_full_collections(summary_of(a).run.collector) && limit >= kYoungPart * kMiB &&
      (!shows_flags || settings.is_users("MaxNewSize") || settings.is_users("NewSize")))
    flags.push_back(heap_option("-Xmn", in_whole_mib(limit / kYoungPart)));
  return flags;
}

// A JVM does not start with two collectors. Up to JDK 13 UseParallelOldGC is enough to choose one,
// and from JDK 16 it is refused.
Advice switch_to_g1(const Run& run) {
  constexpr std::string_view kYoungSize = "and remove -Xmn if it is set";
  Flags flags{turned_off(run.collector == kSerial ? "UseSerialGC" : "UseParallelGC"),
              turned_on("UseG1GC")};
  if (run.collector != kSerial && !is_at_least(Jdk::kOneParallelOption, run)) {
    if (!is_before(Jdk::kOneParallelOption, run))
      return {fmt::format(
          "put -XX:+UseG1GC in place of -XX:+UseParallelGC and -XX:+UseParallelOldGC, {}",
          kYoungSize)};
    flags.insert(flags.begin() + 1, turned_off("UseParallelOldGC"));
  }
  return {fmt::format("add {}, {}", flags_text(flags), kYoungSize), flags};
}

}  // namespace gcconv::hotspot
