#include "model/runtimes/dotnet/rules/options.h"

#include <fmt/format.h>

#include <charconv>

#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {
namespace {

Flag variable_of(Name name, std::string_view value) {
  return {fmt::format("DOTNET_{}", name.view()), std::string(value)};
}

// The runtime reads a variable in hexadecimal, with or without "0x", and a property in decimal.
Option option_of(Name variable, std::string_view value, std::string_view property,
                 const auto& json) {
  return {variable_of(variable, value), fmt::format(R"("System.GC.{}": {})", property, json)};
}

}  // namespace

std::string Option::text() const {
  if (property.empty()) return flag.text();
  return fmt::format("{} (in runtimeconfig.json, {})", flag.text(), property);
}

Option hard_limit_option(Bytes limit) {
  return option_of(kHardLimitSetting, fmt::format("0x{:X}", limit), "HeapHardLimit", limit);
}

// The runtime takes no property for it.
Option gen0_size_option(Bytes for_each_heap) {
  return {variable_of(kGen0SizeSetting, fmt::format("0x{:X}", for_each_heap))};
}

Option datas_option() { return option_of(kDatasSetting, "1", "DynamicAdaptationMode", 1); }
Option concurrent_option() { return option_of(kConcurrentSetting, "1", "Concurrent", true); }
Option workstation_option() { return option_of(kServerSetting, "0", "Server", false); }

bool has_rundown(const Analyses& a) {
  return a.get<RunSettings>().find(kHardLimitSetting) != nullptr;
}

std::optional<int> major_version(const Run& run) {
  const std::string_view text = run.runtime_version.view();
  int major = 0;
  std::from_chars(text.data(), text.data() + text.size(), major);
  return major > 0 ? std::optional(major) : std::nullopt;
}

}  // namespace gcconv::dotnet
