#include "parsers/dotnet/xpress.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "tests/parsers/dotnet/etl_builder.h"

namespace gcconv::dotnet {
namespace {

using namespace std::string_view_literals;

std::string expand(std::string_view packed, std::size_t room) {
  std::string out(room, '\0');
  out.resize(expand_xpress(packed, out));
  return out;
}

// Three literals, then a match of distance 3 whose length of 297 fills every field up to 16 bits.
constexpr std::string_view kAbcTimes100 =
    "\xff\xff\xff\x1f"
    "abc\x17\x00\x0f\xff\x26\x01"sv;

TEST(Xpress, ExpandsLiteralsAndAnOverlappingMatch) {
  EXPECT_EQ(expand("\x3f\0\0\0abcdefghijklmnopqrstuvwxyz"sv, 100), "abcdefghijklmnopqrstuvwxyz");
  std::string expected;
  for (int i = 0; i < 100; ++i) expected += "abc";
  EXPECT_EQ(expand(kAbcTimes100, 1000), expected);
}

TEST(Xpress, NeverWritesPastItsRoom) { EXPECT_EQ(expand(kAbcTimes100, 7), "abcabca"); }

TEST(Xpress, KeepsWhatCameBeforeTheDamage) {
  EXPECT_EQ(expand("\xff\xff\xff\x1f"
                   "abc\x18\x00"sv,
                   100),
            "abc");  // a distance of 4
  EXPECT_EQ(expand(kAbcTimes100.substr(0, 12), 1000), "abc");
  EXPECT_EQ(expand("", 10), "");
}

TEST(Xpress, ReadsMatchesOfEveryLengthClass) {
  std::mt19937 random(1);
  std::string plain;
  for (const int length : {3, 4, 10, 11, 12, 25, 26, 27, 280, 281, 282, 66000}) {
    for (int i = 0; i < 20; ++i) plain += static_cast<char>(random());
    plain.append(length, static_cast<char>(random()));
  }
  const std::string packed = test::compress_xpress(plain);
  EXPECT_LT(packed.size(), 400U);
  EXPECT_EQ(expand(packed, plain.size() + 10), plain);
}

}  // namespace
}  // namespace gcconv::dotnet
