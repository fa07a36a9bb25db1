#include "model/records/sorting.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace gcconv {

void Sortable::sort(std::size_t size) {
  std::vector<std::size_t> source(size);  // for each place, where its item is now
  std::iota(source.begin(), source.end(), std::size_t{0});
  std::ranges::stable_sort(
      source, [this](std::size_t first, std::size_t second) { return is_before(first, second); });
  // Each swap brings one item to its place, and carries the first item of a ring on to the next.
  for (std::size_t start = 0; start < size; ++start) {
    std::size_t place = start;
    for (; source[place] != start; place = std::exchange(source[place], place))
      swap(place, source[place]);
    source[place] = place;
  }
}

}  // namespace gcconv
