// The allocations that failed in a heap that was half empty.
//
// A JVM that finds no room collects fully, and then once more at once before it gives up. Under G1
// that second, more thorough collection can succeed, and the next pause then finds the array.
#pragma once

#include <optional>

#include "model/analysis/core/occurrences.h"
#include "model/records/records.h"

namespace gcconv::hotspot {

class HugeAllocations {
 public:
  // Takes each collection but for concurrent ones.
  void add(const Cycle& cycle, CauseClass trigger);
  // The second collection of each.
  Occurrences<Cycle> failed() const;

 private:
  bool is_retry_in_empty_heap(const Cycle& cycle, CauseClass trigger);

  Occurrences<Cycle> failed_;
  std::optional<Cycle> retry_;  // whose outcome is still to be seen
  bool has_succeeded_ = false;
  // For lack of room, while nothing has been allocated since.
  std::optional<Bytes> after_last_full_;
};

}  // namespace gcconv::hotspot
