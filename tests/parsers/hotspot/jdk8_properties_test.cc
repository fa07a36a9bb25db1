// What holds for every JDK 8 recording, however it is cut or delivered.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>
#include <vector>

#include "tests/parsers/hotspot/jdk8_support.h"

namespace gcconv::test::jdk8 {
namespace {

constexpr int kTrials = 60;

// All that a pause's own record says, apart from its stamp.
using Facts = std::vector<std::tuple<Nanos, std::optional<CycleKind>, std::string_view, Failure>>;

Facts facts_of(const Recorded& recorded) {
  Facts facts;
  for (const RecordedRun& run : recorded.runs) {
    for (const Pause& pause : run.pauses) {
      facts.emplace_back(pause.duration, pause.kind, pause.cause.view(), pause.failure);
    }
  }
  return facts;
}

class Jdk8Property : public testing::TestWithParam<std::string_view> {
 protected:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  const std::string text_ = log_text(GetParam());
  const Facts whole_ = facts_of(read(text_));
  std::mt19937 random_{8};
};

TEST_P(Jdk8Property, BlockSizeMakesNoDifference) {
  ASSERT_FALSE(whole_.empty());
  EXPECT_EQ(facts_of(read(text_, 1)), whole_);
  for (int trial = 0; trial < kTrials / 4; ++trial) {
    const std::size_t block = 2 + below(3000);
    EXPECT_EQ(facts_of(read(text_, block)), whole_) << "blocks of " << block;
  }
}

// A scavenge whose remark is cut stands as a pause of its own, which it was a part of.
Facts without_scavenges_of_remarks(Facts facts) {
  std::erase_if(facts, [](const auto& fact) { return std::get<2>(fact) == "CMS Final Remark"; });
  return facts;
}

TEST_P(Jdk8Property, LogCutAtItsEndGivesTheFirstPauses) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::size_t size = below(text_.size());
    const Facts kept = without_scavenges_of_remarks(facts_of(read(text_.substr(0, size))));
    ASSERT_LE(kept.size(), whole_.size());
    EXPECT_TRUE(std::equal(kept.begin(), kept.end(), whole_.begin())) << "cut to " << size;
  }
}

TEST_P(Jdk8Property, LogCutAtItsStartGivesTheLastPauses) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::size_t from = below(text_.size());
    const Recorded recorded = read(text_.substr(from));
    const Facts kept = without_scavenges_of_remarks(facts_of(recorded));
    EXPECT_LE(recorded.runs.size(), 1) << "cut from " << from;
    ASSERT_LE(kept.size(), whole_.size());
    EXPECT_TRUE(std::equal(kept.rbegin(), kept.rend(), whole_.rbegin())) << "cut from " << from;
  }
}

TEST_P(Jdk8Property, CutsAtALineStartLoseOnlyTheRecordThatTheySplit) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::size_t at = text_.rfind('\n', below(text_.size())) + 1;
    const std::size_t kept =
        without_scavenges_of_remarks(facts_of(read(text_.substr(0, at)))).size() +
        without_scavenges_of_remarks(facts_of(read(text_.substr(at)))).size();
    EXPECT_LE(kept, whole_.size()) << "cut at " << at;
    EXPECT_GE(kept + 1, whole_.size()) << "cut at " << at;
  }
}

TEST_P(Jdk8Property, ProgramOutputBetweenPiecesChangesNoPause) {
  std::string mixed = text_;
  // The JVM writes each "[" and each ", " before a duration as the start of a piece.
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::size_t at = mixed.find(trial % 2 == 0 ? "[" : "), 0.0", below(mixed.size()));
    if (at == std::string::npos) continue;
    mixed.insert(mixed[at] == '[' ? at : at + 1, "INFO <main> order 17 (new) took 12.25ms\n");
  }
  EXPECT_EQ(facts_of(read(mixed)), whole_);
}

TEST_P(Jdk8Property, OtherLineEndsAndBlanksChangeNoPause) {
  const auto replaced = [&](char from, std::string_view to) {
    std::string text;
    for (const char& c : text_) text += c == from ? to : std::string_view(&c, 1);
    return facts_of(read(text));
  };
  EXPECT_EQ(replaced('\n', "\r\n"), whole_);
  EXPECT_EQ(replaced('\n', "\r"), whole_);
  EXPECT_EQ(replaced(' ', "\u00a0"), whole_);
}

INSTANTIATE_TEST_SUITE_P(Recordings, Jdk8Property,
                         testing::Values("serial-pressure.log", "parallel-systemgc.log",
                                         "parallel-console.log", "cms-failure.log", "cms-plain.log",
                                         "cms-incremental.log", "cms-foreground.log",
                                         "g1-plain.log", "g1-details.log", "g1-comma.log"));

}  // namespace
}  // namespace gcconv::test::jdk8
