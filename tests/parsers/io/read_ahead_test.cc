#include "parsers/io/read_ahead.h"

#include <gtest/gtest.h>

#include <random>

#include "parsers/text/lines.h"

namespace gcconv::test {
namespace {

// Mostly short lines, with a few that are longer than the room in front of a block, or a whole
// block.
std::vector<std::string> uneven_lines(std::mt19937& random) {
  std::vector<std::string> lines;
  for (int i = 0; i < 40'000; ++i) {
    const std::size_t longest = i % 1000 == 0 ? 400'000 : i % 100 == 0 ? 9000 : 150;
    lines.push_back(std::string(random() % longest, 'x') + std::to_string(i));
  }
  return lines;
}

class FailingAtItsEnd final : public ByteSource {
 public:
  FailingAtItsEnd(std::string_view text, ReadAhead& helper)
      : bytes_(text, 50'001), helper_(helper) {}

  std::size_t read(std::span<char> into) override {
    if (const std::size_t size = bytes_.read(into); size > 0) return size;
    failed_on = std::this_thread::get_id();
    helper_.on_damage(Problem::kCannotUnpack, "damaged");
    throw InputError("failed");
  }

  std::thread::id failed_on;

 private:
  MemorySource bytes_;
  ReadAhead& helper_;
};

TEST(ReadAhead, GivesEveryLineAndThenTheError) {
  std::mt19937 random(20);
  const std::vector<std::string> lines = uneven_lines(random);
  std::string text;
  for (const std::string& line : lines) text += line + '\n';

  Waiter waiter;
  std::vector<std::thread::id> reporters;
  auto helper =
      std::make_unique<ReadAhead>(waiter, [&](Problem /*problem*/, const std::string& /*message*/) {
        reporters.push_back(std::this_thread::get_id());
      });
  FailingAtItsEnd source(text, *helper);
  BufferedInput input(source);
  input.allow(std::move(helper));

  std::size_t same = 0;
  const auto compare = [&](const Line& line) {
    same += line.text == lines.at(line.number - 1) ? 1 : 0;
  };
  EXPECT_THROW(for_each_line(input, compare), InputError);
  EXPECT_EQ(same, lines.size());
  EXPECT_NE(source.failed_on, std::this_thread::get_id());
  EXPECT_EQ(reporters, std::vector{std::this_thread::get_id()});
}

TEST(ReadAhead, ServesLooksOfAnySizeAndCanBeLeftEarly) {
  std::mt19937 random(20);
  std::string text;
  for (const std::string& line : uneven_lines(random)) text += line;
  Waiter waiter;
  MemorySource source(text);
  BufferedInput input(source);
  input.allow(std::make_unique<ReadAhead>(waiter, nullptr));
  while (input.offset() < text.size() / 4 * 3) {
    const std::size_t size = 1 + random() % (random() % 2 == 0 ? 400'000 : 3000);
    const std::string_view seen = input.peek(size);
    ASSERT_TRUE(seen == std::string_view(text).substr(input.offset(), size)) << input.offset();
    const std::string_view held = input.buffered();
    ASSERT_EQ(std::string(held.data() + held.size(), BufferedInput::kPadding),
              std::string(BufferedInput::kPadding, '\0'));
    input.consume(random() % 2 == 0
                      ? held.size() - random() % std::min<std::size_t>(held.size(), 100)
                      : seen.size());
  }
}

}  // namespace
}  // namespace gcconv::test
