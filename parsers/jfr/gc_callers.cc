#include "parsers/jfr/gc_callers.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>

#include "model/runtimes/hotspot/profile.h"
#include "parsers/jfr/java_names.h"

namespace gcconv::jfr {
namespace {

std::string caller_in(Stack stack) {
  const std::span<const Symbol> frames = stack.frames();
  std::string_view caller;
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const std::string_view name = frame->view();
    if (!frame->known() || name == Stack::kTruncated) break;
    if (name == "java.lang.Runtime.gc" || name == "java.lang.System.gc") continue;
    const bool is_platforms =
        std::ranges::any_of(hotspot::kProfile.allocations.platform_packages,
                            [&](std::string_view package) { return name.starts_with(package); });
    if (!is_platforms)
      return caller.empty() ? std::string(name) : fmt::format("{} under {}", caller, name);
    if (caller.empty()) caller = name;
  }
  return std::string(caller);
}

}  // namespace

void read_gc_callers(Chunk& chunk, const std::function<void(std::string_view, Nanos)>& take) {
  if (!chunk.holds(EventType::kSystemGc)) return;
  StackTable table;
  JavaNames names(table);
  chunk.for_each_call([&](EventType /*type*/, Nanos time, const StructView& event) {
    if (const std::string caller = caller_in(names.stack(event, "stackTrace")); !caller.empty())
      take(caller, time);
  });
}

}  // namespace gcconv::jfr
