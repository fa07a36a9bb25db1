// The inputs are packed by each format's own program.
#include "parsers/io/archive.h"
#include "tests/parsers/io/support.h"
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

class Compression : public Shell, public testing::WithParamInterface<const char*> {
 protected:
  std::string packed(std::string_view text) const {
    write("text", text);
    return out(std::string(GetParam()) + " < text");
  }
};

TEST_P(Compression, IsUndoneInBlocksOfAnySize) {
  const std::string text = numbered_lines(50'000);
  const std::string bytes = packed(text);
  for (const std::size_t block : {std::size_t{1}, std::size_t{1000}, bytes.size()}) {
    const Unpacked got = unpack(bytes, block);
    EXPECT_TRUE(got.bytes == text) << block;
    EXPECT_THAT(got.damage.problems, IsEmpty());
  }
}

TEST_P(Compression, ReadsFilesThatWereJoinedOrAreEmpty) {
  EXPECT_EQ(unpack(packed("one\n") + packed("two\n")).bytes, "one\ntwo\n");
  const Unpacked empty = unpack(packed(""));
  EXPECT_EQ(empty.bytes, "");
  EXPECT_THAT(empty.damage.problems, IsEmpty());
}

TEST_P(Compression, ACutFileGivesItsStartAndOneWarning) {
  const std::string text = numbered_lines(200'000);
  const std::string bytes = packed(text);
  const Unpacked got = unpack(std::string_view(bytes).substr(0, bytes.size() * 3 / 4));
  EXPECT_GT(got.bytes.size(), text.size() / 4);
  EXPECT_TRUE(text.starts_with(got.bytes));
  EXPECT_THAT(got.damage.problems, ElementsAre(Problem::kPackedCutOff));
}

TEST_P(Compression, AFileThatIsCutBeforeAnyDataCannotBeUnpacked) {
  const Unpacked got = unpack(packed(numbered_lines(1000)).substr(0, 16));
  EXPECT_EQ(got.bytes, "");
  EXPECT_THAT(got.damage.problems, ElementsAre(Problem::kCannotUnpack));
}

// With small blocks, since only whole ones can be unpacked.
INSTANTIATE_TEST_SUITE_P(Programs, Compression,
                         testing::Values("gzip -1", "zstd -1", "xz -0", "bzip2 -1", "lz4 -B4"),
                         [](const testing::TestParamInfo<const char*>& test) {
                           const std::string command = test.param;
                           return command.substr(0, command.find(' '));
                         });

using Gzip = Shell;

TEST_F(Gzip, RecoversAsMuchOfACutFileAsGzipDoes) {
  out("seq 100000 | gzip > whole.gz; head -c 100000 whole.gz > cut.gz");
  const std::string expected = sh("gzip -d < cut.gz").out;
  ASSERT_GT(expected.size(), 100'000U);
  const std::string got = unpack(out("cat cut.gz")).bytes;
  EXPECT_TRUE(expected.starts_with(got));
  constexpr std::size_t kLongestMatch = 258;  // decoders differ on the last code before the cut
  EXPECT_GE(got.size() + kLongestMatch, expected.size());
}

TEST_F(Gzip, ChecksTheChecksum) {
  std::string bytes = out("echo hello | gzip");
  bytes[bytes.size() - 8] ^= 1;  // the file ends in a CRC and a size, of four bytes each
  const Unpacked got = unpack(bytes);
  EXPECT_EQ(got.bytes, "hello\n");
  EXPECT_THAT(got.damage.problems, ElementsAre(Problem::kCannotUnpack));
  EXPECT_THAT(got.damage.message, HasSubstr("checksum"));
}

TEST_F(Gzip, AllowsZerosAfterTheDataButNothingElse) {
  const std::string bytes = out("echo hello | gzip");
  EXPECT_THAT(unpack(bytes + std::string(100, '\0')).damage.problems, IsEmpty());
  const Unpacked got = unpack(bytes + "more");
  EXPECT_EQ(got.bytes, "hello\n");
  EXPECT_THAT(got.damage.message, HasSubstr("is not gzip"));
}

TEST_F(Gzip, AHeaderMayBeSplitAnywhere) {
  using namespace std::string_literals;
  // An extra field, a name and a comment, as RFC 1952 lays them out.
  const std::string header = "\x1f\x8b\x08\x1c\0\0\0\0\0\x03"s + "\x2c\x01" +
                             std::string(300, 'x') + "gc.log\0a comment\0"s;
  const std::string member = header + out("echo hello | gzip").substr(10);
  write("two.gz", member + member);
  ASSERT_EQ(out("zcat two.gz"), "hello\nhello\n");
  // Enough members that those after the first look at the input are split too.
  std::string bytes;
  std::string text;
  for (int i = 0; i < 4; ++i) {
    bytes += member;
    text += "hello\n";
  }
  for (std::size_t block = 1; block < 2 * member.size(); ++block) {
    const Unpacked got = unpack(bytes, block);
    ASSERT_EQ(got.bytes, text) << block;
    ASSERT_THAT(got.damage.problems, IsEmpty()) << block;
  }
}

using Layers = Shell;

TEST_F(Layers, AreUndoneFromTheOutsideIn) {
  EXPECT_EQ(unpack(out("echo hello | iconv -t UTF-16 | xz -0 | gzip")).bytes, "hello\n");
}

TEST_F(Layers, AreLimitedToFive) {
  const std::string five = "echo hello | gzip | gzip | gzip | gzip | gzip";
  EXPECT_EQ(unpack(out(five)).bytes, "hello\n");
  EXPECT_THROW(unpack(out(five + " | gzip")), InputError);
}

TEST_F(Layers, WaitForOnlyOneLineOfALiveLog) {
  const std::string line = "[0.004s][info][gc] Using G1, and then some more\n";
  const std::string log = line + line + line;
  Decoded decoded(std::make_unique<MemorySource>(log, line.size()), nullptr);
  EXPECT_EQ(decoded.head(), line);
}

class Archives : public Shell {
 protected:
  Archives() { out("mkdir logs; echo one > logs/a; seq 50000 > logs/b; ln -s a logs/link"); }

  // The path and the content of each member.
  std::vector<std::pair<std::string, std::string>> members(std::string_view bytes) {
    Decoded decoded(std::make_unique<MemorySource>(bytes, 777), damage_.collector());
    EXPECT_TRUE(decoded.is_archive());
    Archive archive(decoded.input(), Archive::Kind::kMembers, damage_.collector());
    std::vector<std::pair<std::string, std::string>> found;
    while (const auto path = archive.next()) found.emplace_back(*path, read_all(archive));
    return found;
  }

  Damage damage_;
};

TEST_F(Archives, GiveOnlyTheirRegularFiles) {
  for (const char* pack : {"tar -c --no-recursion", "tar -cz --no-recursion"}) {
    EXPECT_THAT(members(out(std::string(pack) + " -f - logs logs/a logs/link logs/b")),
                ElementsAre(Pair("logs/a", "one\n"), Pair("logs/b", numbered_lines(50'000))));
  }
  EXPECT_THAT(members(out("zip -q - logs logs/a logs/b | cat")),
              ElementsAre(Pair("logs/a", "one\n"), Pair("logs/b", numbered_lines(50'000))));
  EXPECT_THAT(damage_.problems, IsEmpty());
}

TEST_F(Archives, KeepTheMembersBeforeACut) {
  const auto found = members(out("tar -cf - logs/a logs/b").substr(0, 100'000));
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].second, "one\n");
  EXPECT_GT(found[1].second.size(), 50'000U);
  EXPECT_TRUE(numbered_lines(50'000).starts_with(found[1].second));
  EXPECT_THAT(damage_.problems, testing::Contains(Problem::kPackedCutOff));
}

TEST_F(Archives, AreNotSeenInTextThatHasTheWordUstar) {
  const std::string text = std::string(257, 'x') + "ustar\n";
  EXPECT_FALSE(Decoded(std::make_unique<MemorySource>(text), nullptr).is_archive());
}

}  // namespace
}  // namespace gcconv::test
