#include "parsers/jfr/heap_sizes.h"

#include <algorithm>
#include <optional>

namespace gcconv::jfr {
namespace {

using Size = std::optional<Bytes>;

Size sum(Size a, Size b) { return a && b && plausible_size(*a + *b) ? Size(*a + *b) : Size(); }

void read_summary(const Event& event, Cycle& cycle) {
  const auto set = [&](Occupancy& occupancy, Size used, Size committed = {}) {
    if (is_before(event)) {
      occupancy.before = used;
    } else {
      occupancy.after = used;
      occupancy.committed = committed;
    }
  };
  Spaces& spaces = cycle.spaces;
  switch (event.type) {
    case EventType::kHeapSummary:
      set(cycle.heap, event.number("heapUsed"), event.number("heapSpace.committedSize"));
      break;
    case EventType::kMetaspaceSummary:
      set(spaces[hotspot::kMetaspace], event.number("metaspace.used"),
          event.number("metaspace.committed"));
      break;
    case EventType::kG1HeapSummary: {
      const Size eden = event.number("edenUsedSize");
      const Size survivor = event.number("survivorUsedSize");
      set(spaces[hotspot::kEden], eden, event.number("edenTotalSize"));
      set(spaces[hotspot::kSurvivor], survivor);
      set(spaces[kYoungSpace], sum(eden, survivor));
      set(spaces[kOldSpace], event.number("oldGenUsedSize"));
      break;
    }
    case EventType::kParallelHeapSummary: {
      // Both survivor spaces hold objects after a promotion failure.
      const Size eden = event.number("edenSpace.used");
      const Size survivor = sum(event.number("fromSpace.used"), event.number("toSpace.used"));
      set(spaces[hotspot::kEden], eden, event.number("edenSpace.size"));
      set(spaces[hotspot::kSurvivor], survivor, event.number("fromSpace.size"));
      set(spaces[kYoungSpace], sum(eden, survivor),
          sum(event.number("edenSpace.size"), event.number("fromSpace.size")));
      set(spaces[kOldSpace], event.number("oldObjectSpace.used"),
          event.number("oldObjectSpace.size"));
      break;
    }
    default:
      break;
  }
}

}  // namespace

void read_heap_sizes(std::span<const Event> events, bool with_after, Cycle& cycle) {
  for (const Event& event : events) {
    if (is_before(event) || (with_after && is_after(event))) read_summary(event, cycle);
  }
  // G1 states the size of its old generation only from JDK 21 on.
  for (const auto side : {&Occupancy::before, &Occupancy::after}) {
    const Size heap = cycle.heap.*side;
    const Size young = cycle.spaces[kYoungSpace].*side;
    Size& old = cycle.spaces[kOldSpace].*side;
    if (!old && heap && young) old = std::max<Bytes>(*heap - *young, 0);
  }
}

}  // namespace gcconv::jfr
