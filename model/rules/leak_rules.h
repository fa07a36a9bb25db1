// The rules about a heap that keeps growing, which hold for any runtime.
#pragma once

#include <optional>

#include "model/analysis/liveset/live_set.h"
#include "model/rules/rule.h"

namespace gcconv {

RuleSpec memory_leak_rule();
// Why the course of the live set is not decided.
Lack lack_for(LiveCourse undecided);

// How much more the old generation takes before it is collected.
struct RoomInOld {
  Bytes now = 0;                  // in the heap that is committed; 0 or less if that is past
  std::optional<Bytes> at_limit;  // if the heap first grows all that it may
};
// `room_in_old` may be null, and may not know.
RuleSpec rising_heap_rule(std::optional<RoomInOld> (*room_in_old)(const Analyses&) = nullptr);

inline Occasion occasion_of(const Floor& floor) {
  return {.start = floor.start, .where = floor.where};
}

}  // namespace gcconv
