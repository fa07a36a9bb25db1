#include "model/records/unicode.h"

#include <gtest/gtest.h>

namespace gcconv {
namespace {

TEST(Unicode, ReplacesEachLoneSurrogate) {
  std::string text = "x";
  append_utf16(text, std::u16string{0xde00, 0xd83d, 0xd83d, 0xde00, 'a', 0xd83d});
  EXPECT_EQ(text, "x\ufffd\ufffd\U0001f600a\ufffd");
}

TEST(Unicode, ReadsTheFirstCharacterWhateverFollows) {
  EXPECT_EQ(first_character("\u00e9\xff").value().code, U'\u00e9');
  EXPECT_EQ(first_character("a\U0001f600").value().length, 1U);
  EXPECT_EQ(first_character("\U0001f600a").value().length, 4U);
}

// Empty, a stray continuation, cut off, overlong, a surrogate, and past U+10FFFF.
TEST(Unicode, RefusesInvalidUtf8) {
  for (const char* text :
       {"", "\x80", "\xe2\x82", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_FALSE(first_character(text)) << testing::PrintToString(text);
  }
}

}  // namespace
}  // namespace gcconv
