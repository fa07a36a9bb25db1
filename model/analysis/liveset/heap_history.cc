#include "model/analysis/liveset/heap_history.h"

#include <algorithm>

#include "model/records/sorting.h"

namespace gcconv {
namespace {

std::vector<Floor> merged(std::initializer_list<const Floors*> kinds) {
  std::vector<Floor> all;
  for (const Floors* kind : kinds) {
    const std::vector<Floor> some = kind->all();
    all.insert(all.end(), some.begin(), some.end());
  }
  sort_stably(all, {}, &Floor::time);
  return all;
}

}  // namespace

std::vector<Floor> HeapHistory::true_floors() const {
  return merged({&exact, &after_marking, &with_garbage});
}

// What a marking left is what one of its young collections did.
std::vector<Floor> HeapHistory::ceilings() const {
  return merged({&exact, &with_garbage, &after_young});
}

std::optional<RunSpan> span_of(const Run& run) {
  if (!run.first.elapsed || !(run.last.elapsed > run.first.elapsed)) return std::nullopt;
  return RunSpan{*run.first.elapsed, *run.last.elapsed - *run.first.elapsed};
}

std::vector<TimedBytes> sizes_of(std::span<const Floor> floors) {
  std::vector<TimedBytes> sizes;
  sizes.reserve(floors.size());
  for (const Floor& floor : floors) sizes.push_back({floor.time, floor.bytes});
  return sizes;
}

}  // namespace gcconv
