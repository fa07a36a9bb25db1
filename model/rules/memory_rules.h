// The rules about how full the heap is that hold for any runtime.
#pragma once

#include <optional>

#include "model/analysis/live_set.h"
#include "model/rules/rule.h"

namespace gcconv {

struct FirstOutOfMemory final : RunSink {
  void on_marker(const Marker& marker) override {
    if (marker.kind == MarkerKind::kOutOfMemory && !event)
      event = {.start = marker.start, .where = marker.where};
  }

  std::optional<Event> event;
};

Judgement judge_out_of_memory(const Analyses& a);
Judgement judge_memory_leak(const Analyses& a);

// The last collection that showed the live set.
Event latest_floor(const LiveTrend& live, const Run& run);

}  // namespace gcconv
