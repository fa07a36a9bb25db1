#include "parsers/dotnet/process_settings.h"

#include <string>
#include <utility>

#include "model/analysis/core/run_settings.h"
#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {

void ProcessSettings::send_to(RunSink& sink, const Run& run, Count cpus, Name file) const {
  using enum SettingOrigin;
  constexpr Count kEnoughToShowDatas = 3;
  constexpr Bytes kDefaultLohThreshold = 85'000;
  const auto send = [&](Name name, std::string value, SettingOrigin origin) {
    sink.on_setting({run.first, name, std::move(value), origin, {.file = file}});
  };
  const auto send_switch = [&](Name name, bool is_on) {
    send(name, is_on ? "true" : "false", kUnknown);
  };
  const auto send_if_set = [&](Name name, Count value, SettingOrigin origin) {
    if (value > 0) send(name, std::to_string(value), origin);
  };

  if (run.collector.known()) send_switch(kServerSetting, run.collector == kServerGc);
  if (stated || is_concurrent)
    send_switch(kConcurrentSetting, stated ? stated->concurrent : *is_concurrent);
  if (adapts_its_size ||
      (run.collector == kServerGc && collections_with_committed >= kEnoughToShowDatas))
    send_switch(kDatasSetting, adapts_its_size);
  send_if_set(kCpus, cpus, kMachine);
  if (!stated) return;
  if (stated->hard_limit == 0) send(kHardLimitSetting, "unlimited", kDefault);
  send_if_set(kHardLimitSetting, stated->hard_limit, stated->limit_was_set ? kUser : kErgonomic);
  if (!stated->limit_was_set)
    send_if_set(kContainerMemory, stated->hard_limit * 100 / kLimitOfContainerPct, kMachine);
  send_if_set("GCLOHThreshold", stated->loh_threshold,
              stated->loh_threshold == kDefaultLohThreshold ? kDefault : kUser);
  send_if_set("GCTotalPhysicalMemory", stated->physical_memory, kUser);
  send_if_set(kGen0SizeSetting, stated->least_gen0, kUser);
  send_if_set(kGen0BudgetSetting, stated->most_gen0, kUser);
  send_if_set("GCHighMemPercent", stated->high_memory_pct, kUser);
}

}  // namespace gcconv::dotnet
