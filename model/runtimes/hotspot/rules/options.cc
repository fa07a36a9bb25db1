#include "model/runtimes/hotspot/rules/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/runtimes/hotspot/profile.h"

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
  return flags;
}

Flags switch_to_g1(const Run& run) {
  if (run.collector == kSerial) return {turned_off("UseSerialGC"), turned_on("UseG1GC")};
  if (is_before(Jdk::kOneParallelOption, run))
    return {turned_off("UseParallelGC"), turned_off("UseParallelOldGC"), turned_on("UseG1GC")};
  return {turned_off("UseParallelGC"), turned_on("UseG1GC")};
}

}  // namespace gcconv::hotspot
