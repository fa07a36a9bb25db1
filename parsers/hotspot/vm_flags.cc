#include "parsers/hotspot/vm_flags.h"

#include <re2/re2.h>

#include <string>

#include "model/runtimes/hotspot/settings.h"
#include "model/runtimes/hotspot/terms.h"
#include "parsers/text/cursor.h"
#include "parsers/text/lines.h"

namespace gcconv::hotspot {
namespace {

// JDK 8 has no origins, and writes ":=" for a flag that anyone has changed.
SettingOrigin origin_of_flag(std::string_view sign, std::string_view kinds) {
  if (contains(kinds, "{default}")) return SettingOrigin::kDefault;
  if (contains(kinds, "{ergonomic}") || contains(kinds, "{internal}"))
    return SettingOrigin::kErgonomic;
  if (contains(kinds, "} {")) return SettingOrigin::kUser;
  return sign == "=" ? SettingOrigin::kDefault : SettingOrigin::kUnknown;
}

}  // namespace

// JDK 11 to 25: "   size_t MaxHeapSize   = 67108864   {product} {command line}"
// JDK 8:        "    uintx MaxHeapSize  := 67108864   {product}"
std::vector<Setting> scan_vm_flags(std::string_view reply) {
  // A longer number means "no limit", and a negative one "not set".
  static const RE2 kFlag(R"( *\w+ (\w+) +(:?=) (true|false|\d{1,18}(?:\.\d+)?) +(\{.*))",
                         RE2::Latin1);
  std::vector<Setting> settings;
  for_each_line_in(reply, [&](std::string_view line) {
    std::string name;
    std::string sign;
    std::string value;
    std::string kinds;
    if (!RE2::FullMatch({line.data(), line.size()}, kFlag, &name, &sign, &value, &kinds)) return;
    if (contains(value, ".")) {
      value.erase(value.find_last_not_of('0') + 1);
      if (value.ends_with('.')) value.pop_back();
    }
    if (const Name allowed = allowed_flag(name); !allowed.empty())
      settings.push_back({.name = allowed, .value = value, .origin = origin_of_flag(sign, kinds)});
  });
  return settings;
}

// The second line is "JDK 21.0.10", or "JDK 8.0_472" for what calls itself 1.8.0_472.
Name scan_vm_version(std::string_view reply) {
  Cursor in(reply);
  if (!in.skip_past("\nJDK ")) return {};
  const std::string version(
      in.take_while([](char c) { return is_digit(c) || c == '.' || c == '_'; }));
  return Name::intern(version.starts_with("8.") ? "1." + version : version);
}

void describe_by_settings(std::span<const Setting> settings, Run& run) {
  constexpr std::pair<std::string_view, Collector> kCollectorSwitches[] = {
      {"UseSerialGC", kSerial},
      {"UseParallelGC", kParallel},
      {"UseConcMarkSweepGC", kCms},
      {"UseG1GC", kG1},
      {"UseZGC", kZgc},
      {"UseShenandoahGC", kShenandoah},
      {"UseEpsilonGC", kEpsilon}};
  for (const Setting& setting : settings) {
    for (const auto& [flag, collector] : kCollectorSwitches) {
      if (setting.name == flag && setting.value == "true") run.collector = collector;
    }
    Decimal number;
    if (!Cursor(setting.value).decimal(number)) continue;
    if (setting.name == "MaxHeapSize" && plausible_size(number.whole)) run.heap_max = number.whole;
    if (Nanos goal{}; setting.name == "MaxGCPauseMillis" &&
                      setting.origin != SettingOrigin::kDefault &&
                      setting.origin != SettingOrigin::kErgonomic &&
                      number.to_span<std::chrono::milliseconds>(goal))
      run.pause_goal = goal;
  }
}

}  // namespace gcconv::hotspot
