#include "parsers/jfr/jvm_settings.h"

#include <fmt/format.h>

#include <limits>
#include <string>

namespace gcconv::jfr {
namespace {

// The others are "Command line", "Environment variable", "Config file", "Management" and the like.
SettingOrigin origin_named(Name origin) {
  if (origin.empty()) return SettingOrigin::kUnknown;
  if (origin == "Default") return SettingOrigin::kDefault;
  return origin == "Ergonomic" || origin == "Internal" ? SettingOrigin::kErgonomic
                                                       : SettingOrigin::kUser;
}

void read_flag(const Event& event, const Position& where, hotspot::Settings& settings) {
  const Name name = hotspot::allowed_flag(event.text);
  const std::optional<std::int64_t> value = event.number("value");
  if (name.empty() || !value) return;
  // A negative int is read as unsigned, and means that the flag is not set.
  if (event.type == EventType::kIntFlag && *value > std::numeric_limits<std::int32_t>::max())
    return;

  std::string text = std::to_string(*value);
  if (event.type == EventType::kBooleanFlag) text = *value != 0 ? "true" : "false";
  if (event.type == EventType::kDoubleFlag) {
    text = fmt::format("{}", static_cast<double>(*value) / Numbers::kMillionths);
  }
  settings.on_setting(
      {.name = name, .value = text, .origin = origin_named(event.name), .where = where});
}

}  // namespace

void read_setting(const Event& event, const Position& where, hotspot::Settings& settings) {
  const auto keep = [&](Name name, std::optional<std::int64_t> value) {
    if (!(value > 0)) return;
    settings.on_setting({.name = name,
                         .value = std::to_string(*value),
                         .origin = SettingOrigin::kMachine,
                         .where = where});
  };
  if (event.type == EventType::kCpuInformation) {
    keep(kMachineCpus, event.number("hwThreads"));
  } else if (event.type == EventType::kPhysicalMemory) {
    keep(kMemory, event.number("totalSize"));
  } else if (event.type == EventType::kContainerConfiguration) {
    keep(gcconv::kContainerMemory, event.number("memoryLimit"));
    keep(kCpus, event.number("effectiveCpuCount"));
  } else {
    read_flag(event, where, settings);
  }
}

}  // namespace gcconv::jfr
