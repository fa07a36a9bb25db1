// The settings that gcconv advises for .NET, each as a variable and as runtimeconfig.json has it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/analysis/core/run_settings.h"
#include "model/rules/rule.h"

namespace gcconv::dotnet {

struct Option {
  Flag flag;
  std::string property;  // "\"System.GC.Server\": false"; empty if there is none

  // "DOTNET_gcServer=0 (in runtimeconfig.json, \"System.GC.Server\": false)"
  std::string text() const;
};

Option hard_limit_option(Bytes limit);
Option gen0_size_option(Bytes for_each_heap);
Option datas_option();
Option concurrent_option();
Option workstation_option();

// A rundown always states the hard limit, or that there is none.
bool has_rundown(const Analyses& a);

// Empty if the trace does not show it.
std::optional<int> major_version(const Run& run);

}  // namespace gcconv::dotnet
