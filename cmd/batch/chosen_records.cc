#include "cmd/batch/chosen_records.h"

#include <fmt/format.h>

#include <algorithm>

#include "cmd/system/system.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

std::string lowered(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  });
  return lower;
}

// As on Windows, where most traces come from, case and ".exe" do not matter.
bool matches_process(const std::vector<std::string>& globs, std::string_view process) {
  const std::string name = lowered(process);
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    const std::string pattern = lowered(glob);
    return matches_glob(pattern, name) || matches_glob(pattern, name + ".exe") ||
           matches_glob(pattern, name + ".dll");
  });
}

void set_window(const InputSettings& settings, Selection& selection) {
  selection.since = settings.since;
  selection.until = settings.until;
  if (settings.around) {
    if (selection.has_window()) throw UsageError("--around takes the place of --since and --until");
    selection.since = selection.until = settings.around;
    selection.until->shift = settings.window.value_or(std::chrono::minutes(1));
    selection.since->shift = -selection.until->shift;
  } else if (settings.window) {
    throw UsageError("--window needs --around");
  } else if (selection.since && selection.until &&
             selection.since->is_not_before(*selection.until)) {
    throw UsageError(fmt::format("--since {} is not before --until {}", selection.since->text,
                                 selection.until->text));
  }
}

}  // namespace

Selection selection_for(const InputSettings& settings) {
  Selection selection{.pids = settings.pids};
  set_window(settings, selection);
  if (!settings.processes.empty()) {
    selection.process = [globs = settings.processes](std::string_view name) {
      return matches_process(globs, name);
    };
  }
  return selection;
}

}  // namespace gcconv
