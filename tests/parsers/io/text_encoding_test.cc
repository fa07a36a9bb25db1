// The expected text is encoded by the compiler.
#include <gmock/gmock.h>

#include <bit>

#include "tests/parsers/io/support.h"

namespace gcconv::test {
namespace {

using namespace std::string_literals;

// With a byte order mark.
template <typename Unit>
std::string encoded(const std::basic_string<Unit>& units, std::endian order = std::endian::little) {
  std::string bytes;
  for (const Unit unit : Unit{0xfeff} + units) {
    for (std::size_t i = 0; i < sizeof(Unit); ++i) {
      const std::size_t place = order == std::endian::little ? i : sizeof(Unit) - 1 - i;
      bytes += static_cast<char>(unit >> (8 * place));
    }
  }
  return bytes;
}

TEST(TextEncoding, Utf16AndUtf32BecomeUtf8WhereverABlockEnds) {
  // Longer than the head that detection reads in one piece.
  std::string expected;
  std::u16string utf16;
  std::u32string utf32;
  for (int i = 0; i < 200; ++i) {
    expected += "a\u00e9\u20ac\U0001f600\U0010ffff\n";
    utf16 += u"a\u00e9\u20ac\U0001f600\U0010ffff\n";
    utf32 += U"a\u00e9\u20ac\U0001f600\U0010ffff\n";
  }
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    for (const std::string& bytes : {encoded(utf16, order), encoded(utf32, order)}) {
      for (const std::size_t block : {1, 2, 3, 7, 100'000}) {
        const Unpacked got = unpack(bytes, block);
        EXPECT_EQ(got.bytes, expected) << block;
        EXPECT_TRUE(got.damage.problems.empty());
      }
    }
  }
}

TEST(TextEncoding, StopsAtAnInvalidUnitAndSaysWhere) {
  const std::pair<std::string, const char*> cases[] = {
      {encoded(u"ab"s + char16_t{0xd83d} + u"c"), "not valid UTF-16 at byte 6"},
      {encoded(u"ab"s + char16_t{0xde00}), "not valid UTF-16 at byte 6"},
      {encoded(U"ab"s + char32_t{0x110000} + U"c"), "not valid UTF-32 at byte 12"},
      {encoded(U"ab"s + char32_t{0xd83d}), "not valid UTF-32 at byte 12"}};
  for (const auto& [bytes, message] : cases) {
    const Unpacked got = unpack(bytes);
    EXPECT_EQ(got.bytes, "ab");
    EXPECT_THAT(got.damage.problems, testing::ElementsAre(Problem::kUnreadData));
    EXPECT_THAT(got.damage.message, testing::HasSubstr(message));
  }
}

// The format's reader reports the line that was cut.
TEST(TextEncoding, DropsACharacterThatIsCutOff) {
  const std::string bytes = encoded(u"ab\U0001f600"s);
  for (const std::size_t missing : {1, 2, 3}) {
    const Unpacked got = unpack(bytes.substr(0, bytes.size() - missing));
    EXPECT_EQ(got.bytes, "ab");
    EXPECT_TRUE(got.damage.problems.empty());
  }
}

TEST(TextEncoding, OtherTextOnlyLosesAUtf8Mark) {
  EXPECT_EQ(unpack("\ufeffcaf\u00e9", 1).bytes, "caf\u00e9");
  EXPECT_EQ(unpack("caf\xe9").bytes, "caf\xe9");
}

}  // namespace
}  // namespace gcconv::test
