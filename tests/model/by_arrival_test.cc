#include "model/allocations/by_arrival.h"

#include <gtest/gtest.h>

namespace gcconv::test {
namespace {

// Seven of them share each hash.
struct CrowdedKey {
  int number = 0;

  std::size_t hash() const { return static_cast<std::size_t>(number / 7); }
  friend bool operator==(CrowdedKey, CrowdedKey) = default;
};

TEST(ByArrival, KeepsKeysApartAndInOrderAsItGrows) {
  ByArrival<CrowdedKey, int> sums;
  for (int round = 0; round < 3; ++round) {
    for (int number = 1000; number > 0; --number) sums[{number}] += number;
  }
  ASSERT_EQ(sums.size(), 1000U);
  int expected = 1000;
  for (const auto& [key, sum] : sums) {
    EXPECT_EQ(key.number, expected);
    EXPECT_EQ(sum, 3 * expected--);
  }
}

}  // namespace
}  // namespace gcconv::test
