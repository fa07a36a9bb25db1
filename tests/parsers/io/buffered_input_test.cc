#include "parsers/io/buffered_input.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/parsers/io/support.h"

namespace gcconv::test {
namespace {

TEST(BufferedInput, PeeksWithoutConsuming) {
  MemorySource source("abcdefgh", 3);
  BufferedInput input(source);
  EXPECT_EQ(input.peek(4), "abcd");
  EXPECT_EQ(input.buffered(), "abcdef");  // two reads were enough, so there was no third
  EXPECT_EQ(input.offset(), 0U);
  input.consume(5);
  EXPECT_EQ(input.offset(), 5U);
  EXPECT_EQ(read_all(input, 2), "fgh");
  EXPECT_FALSE(input.fill());
}

TEST(BufferedInput, ASizeThatIsOnlyClaimedCostsNothing) {
  const std::string text = numbered_lines(100'000);
  MemorySource source(text);
  BufferedInput input(source);
  EXPECT_TRUE(input.peek(std::size_t{1} << 60) == text);
}

TEST(BufferedInput, AgreesWithItsSourceAsItMovesAndGrows) {
  const std::string text = numbered_lines(500'000);
  std::mt19937 random(1);
  MemorySource source(text, 70'001);
  BufferedInput input(source);
  while (input.offset() < text.size()) {
    const std::size_t size = 1 + random() % 400'000;
    const std::string_view seen = input.peek(size);
    ASSERT_TRUE(seen == std::string_view(text).substr(input.offset(), size)) << input.offset();
    input.consume(1 + random() % seen.size());
  }
  EXPECT_EQ(input.peek(1), "");
}

TEST(BufferedInput, PadsWhatItHoldsWithZeros) {
  const std::string text(1'000'000, 'x');
  MemorySource source(text, 50'000);
  BufferedInput input(source);
  while (input.fill()) {
    const std::string_view held = input.buffered();
    ASSERT_EQ(std::string(held.data() + held.size(), BufferedInput::kPadding),
              std::string(BufferedInput::kPadding, '\0'));
    input.consume(held.size() / 3);
  }
}

// A terminal would wait for more if it were asked again.
TEST(BufferedInput, NeverReadsPastTheEnd) {
  struct Empty final : ByteSource {
    std::size_t read(std::span<char> /*into*/) override {
      ++reads;
      return 0;
    }
    int reads = 0;
  } source;
  BufferedInput input(source);
  EXPECT_FALSE(input.fill());
  EXPECT_EQ(input.peek(10), "");
  EXPECT_EQ(source.reads, 1);
}

}  // namespace
}  // namespace gcconv::test
