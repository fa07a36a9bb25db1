// The quick ways to read numbers and find blanks agree with the standard library.
#include "parsers/text/cursor.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace gcconv::test {
namespace {

std::string random_text(std::mt19937& random, std::string_view letters, std::size_t length) {
  std::string text;
  while (text.size() < length) text += letters[random() % letters.size()];
  return text;
}

TEST(Cursor, ReadsSecondsWithAnyNumberOfDecimals) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string whole = random_text(random, "0123456789", 1 + random() % 5);
    const std::string decimals = random_text(random, "0123456789", 1 + random() % 11);
    const std::string after = random_text(random, " :/s\xff", random() % 9);
    const std::string text = std::string(whole).append(".").append(decimals).append(after);
    Cursor in(text);
    Nanos span{};
    ASSERT_TRUE(in.seconds(span)) << text;
    EXPECT_EQ(span.count(), std::stoll(whole + (decimals + "00000000").substr(0, 9))) << text;
    EXPECT_EQ(in.rest(), after) << text;
  }
}

TEST(Cursor, FindsTheLastBlank) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string text = random_text(random, " !0123456789Mms\xa0", random() % 30);
    EXPECT_EQ(find_last_blank(text), text.rfind(' ')) << text;
  }
}

}  // namespace
}  // namespace gcconv::test
