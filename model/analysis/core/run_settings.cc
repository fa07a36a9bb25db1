#include "model/analysis/core/run_settings.h"

#include <algorithm>
#include <charconv>

namespace gcconv {

void RunSettings::on_setting(const Setting& setting) {
  constexpr std::size_t kMostSettings = 1024;  // only saved records could have more
  const auto same = std::ranges::find(all_, setting.name, &Setting::name);
  if (same != all_.end()) {
    *same = setting;
  } else if (all_.size() < kMostSettings) {
    all_.push_back(setting);
  }
}

const Setting* RunSettings::find(Name name) const {
  const auto found = std::ranges::find(all_, name, &Setting::name);
  return found == all_.end() ? nullptr : &*found;
}

std::optional<Count> RunSettings::number(Name name) const {
  const Setting* setting = find(name);
  if (setting == nullptr) return std::nullopt;
  const std::string& text = setting->value;
  Count value = 0;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
  return is_number && plausible_size(value) ? std::optional(value) : std::nullopt;
}

std::optional<bool> RunSettings::is_on(Name name) const {
  const Setting* setting = find(name);
  return setting == nullptr ? std::nullopt : std::optional(setting->value == "true");
}

bool RunSettings::is_users(Name name) const {
  const Setting* setting = find(name);
  return setting != nullptr && setting->origin == SettingOrigin::kUser;
}

void RunSettings::send_to(RunSink& sink, const Run& run) {
  for (Setting& setting : all_) {
    setting.start = run.first;
    sink.on_setting(setting);
  }
}

}  // namespace gcconv
