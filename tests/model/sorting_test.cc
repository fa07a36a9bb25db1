#include "model/records/sorting.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace gcconv::test {
namespace {

TEST(Sorting, GivesTheOrderOfTheStandardStableSort) {
  using Item = std::pair<unsigned, std::size_t>;
  std::mt19937 random(1);
  for (std::size_t size = 0; size < 60; ++size) {
    std::vector<Item> items(size);
    for (std::size_t place = 0; place < size; ++place) items[place] = {random() % 7, place};
    std::vector<Item> expected = items;
    std::ranges::stable_sort(expected, std::greater<>(), &Item::first);
    sort_stably(items, std::greater<>(), &Item::first);
    EXPECT_EQ(items, expected);
  }
}

}  // namespace
}  // namespace gcconv::test
