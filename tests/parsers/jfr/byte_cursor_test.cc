#include "parsers/jfr/byte_cursor.h"

#include <gtest/gtest.h>

#include <string>

#include "tests/parsers/jfr/chunk_writer.h"

namespace gcconv::jfr::test {
namespace {

using namespace std::string_literals;

std::string string_in(const std::string& bytes) {
  std::string text = "stale";
  ByteCursor in(bytes);
  in.string(&text);
  ByteCursor skipping(bytes);
  skipping.string(nullptr);
  EXPECT_TRUE(in.rest().empty() && skipping.rest().empty());
  return text;
}

TEST(JfrByteCursor, Integers) {
  EXPECT_EQ(ByteCursor("\xac\x02").varint(), 300U);
  EXPECT_EQ(ByteCursor("\x85\x80\x80\x00"s).varint(), 5U);  // padded, as on JDK 8
  EXPECT_EQ(ByteCursor(std::string(9, '\xff')).varint(), UINT64_MAX);
  EXPECT_EQ(ByteCursor(std::string(9, '\x80')).varint(), std::uint64_t{1} << 63);
  EXPECT_THROW(ByteCursor(std::string(8, '\xff')).varint(), Malformed);
}

TEST(JfrByteCursor, StringsOfEveryEncodingBecomeUtf8) {
  EXPECT_EQ(string_in("\0"s), "");
  EXPECT_EQ(string_in("\1"), "");
  EXPECT_EQ(string_in("\3\2\xc3\xa9"), "\u00e9");
  EXPECT_EQ(string_in("\5\2a\xe9"), "a\u00e9");
  EXPECT_EQ(string_in("\4\3a" + varint(0xd83d) + varint(0xde00)), "a\U0001f600");
  EXPECT_EQ(string_in("\4\2" + varint(0xd83d) + "a"), "\ufffda");
  EXPECT_EQ(ByteCursor("\2\7").string(nullptr), 7U);
  EXPECT_THROW(string_in("\6"), Malformed);
}

TEST(JfrByteCursor, LengthsAreCheckedAgainstTheBytesAtHand) {
  for (const char* encoding : {"\3", "\4", "\5"}) {
    EXPECT_THROW(string_in(encoding + varint(UINT64_MAX) + "abc"), Malformed);
  }
  EXPECT_THROW(record_at("\0\2"s, 0), Malformed);
  EXPECT_THROW(record_at("\5\2a", 0), Malformed);
}

}  // namespace
}  // namespace gcconv::jfr::test
