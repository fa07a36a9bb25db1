#include "parsers/gc_caller.h"

#include <fmt/format.h>

#include <algorithm>

namespace gcconv {

std::string gc_caller_in(std::span<const std::string_view> frames,
                         std::span<const std::string_view> calls, const RuntimeProfile& runtime) {
  std::string_view caller;
  for (const std::string_view name : frames) {
    if (name.empty() || name == Stack::kTruncated || std::ranges::count(calls, name) > 0) continue;
    const bool is_platforms =
        std::ranges::any_of(runtime.allocations.platform_packages,
                            [&](std::string_view package) { return name.starts_with(package); });
    if (!is_platforms)
      return caller.empty() ? std::string(name) : fmt::format("{} under {}", caller, name);
    if (caller.empty()) caller = name;
  }
  return std::string(caller);
}

}  // namespace gcconv
