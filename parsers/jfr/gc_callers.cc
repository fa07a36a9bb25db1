#include "parsers/jfr/gc_callers.h"

#include <algorithm>
#include <string>
#include <vector>

#include "model/runtimes/hotspot/profile.h"
#include "parsers/gc_caller.h"
#include "parsers/jfr/java_names.h"

namespace gcconv::jfr {
namespace {

std::string caller_in(Stack stack) {
  constexpr std::string_view kCalls[] = {"java.lang.Runtime.gc", "java.lang.System.gc"};
  std::vector<std::string_view> frames;
  for (const Symbol frame : stack.frames()) frames.push_back(frame.view());
  std::ranges::reverse(frames);
  return gc_caller_in(frames, kCalls, hotspot::kProfile);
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
