// Lines of recordings are deleted, repeated and joined. The pauses stay right, or there is a
// warning.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "parsers/text/cursor.h"
#include "parsers/text/log_reader.h"
#include "tests/support/recorded.h"

namespace gcconv::test {
namespace {

using Lines = std::vector<std::string>;

struct Outcome {
  std::vector<Nanos> pauses;
  bool warned = false;
};

Outcome read_lines(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  const Recorded recorded =
      record([](BufferedInput& input, Reading& reading) { read_log(input, reading); }, text);
  Outcome outcome{.warned = !recorded.diagnostics.empty() || !recorded.error.empty()};
  for (const RecordedRun& run : recorded.runs) {
    for (const Pause& pause : run.pauses) outcome.pauses.push_back(pause.duration);
  }
  return outcome;
}

int id_in(const std::string& line) {
  const std::size_t at = line.find("GC(");
  return at == std::string::npos || !is_digit(line[at + 3]) ? -1 : std::stoi(line.substr(at + 3));
}

struct Recording {
  const char* name;
  const char* pause_word = "Pause ";  // on each line that a pause is read from
};

class DamageProperty : public testing::TestWithParam<Recording> {
 protected:
  static constexpr int kTrials = 40;

  DamageProperty() {
    const std::string text = testdata(GetParam().name);
    for_each_line_in(text, [&](std::string_view line) { lines_.emplace_back(line); });
    for (std::ptrdiff_t i = 0; i < std::ssize(lines_); ++i) {
      if (lines_[i].find(GetParam().pause_word) != std::string::npos) pause_lines_.push_back(i);
    }
    whole_ = read_lines(lines_);
  }

  // On or just before a pause's line. Nothing can show the loss of a log's first or last pauses.
  std::ptrdiff_t pick_line() {
    constexpr std::size_t kEdge = 8;
    const std::ptrdiff_t pause =
        pause_lines_[kEdge + random_() % (pause_lines_.size() - 2 * kEdge)];
    return pause - pick_count(2) + 1;
  }
  std::ptrdiff_t pick_count(std::size_t most) {
    return static_cast<std::ptrdiff_t>(1 + random_() % most);
  }

  void expect_right_or_warned(const Lines& changed, std::ptrdiff_t at, std::ptrdiff_t count) const {
    const Outcome outcome = read_lines(changed);
    EXPECT_TRUE(outcome.warned || outcome.pauses == whole_.pauses)
        << count << " from line " << at + 1 << ": " << lines_[at];
  }

  Lines lines_;
  std::vector<std::ptrdiff_t> pause_lines_;
  Outcome whole_;
  std::mt19937 random_{13};
};

TEST_P(DamageProperty, TheWholeRecordingHasNoWarning) {
  EXPECT_FALSE(whole_.warned);
  EXPECT_GT(whole_.pauses.size(), 16);
}

class DeletionProperty : public DamageProperty {};

TEST_P(DeletionProperty, DeletedLine) {
  for (int trial = 0; trial < kTrials; ++trial) {
    Lines changed = lines_;
    const std::ptrdiff_t at = pick_line();
    changed.erase(changed.begin() + at);
    expect_right_or_warned(changed, at, 1);
  }
}

// From a line up to the first line of the collection after the next two.
TEST_P(DeletionProperty, DeletedStretch) {
  for (int trial = 0; trial < kTrials; ++trial) {
    Lines changed = lines_;
    const auto first = changed.begin() + pick_line();
    int newest = 0;
    for (auto line = changed.begin(); line <= first; ++line)
      newest = std::max(newest, id_in(*line));
    const auto end = std::find_if(
        first, changed.end(), [&](const std::string& line) { return id_in(line) > newest + 2; });
    if (end == changed.end()) continue;
    const std::ptrdiff_t at = first - changed.begin();
    const std::ptrdiff_t count = end - first;
    changed.erase(first, end);
    expect_right_or_warned(changed, at, count);
  }
}

TEST_P(DamageProperty, RepeatedLines) {
  for (int trial = 0; trial < kTrials; ++trial) {
    Lines changed = lines_;
    const std::ptrdiff_t at = pick_line();
    const std::ptrdiff_t count =
        std::min(trial % 2 == 0 ? 1 : pick_count(60), std::ssize(lines_) - at);
    changed.insert(changed.begin() + at, lines_.begin() + at, lines_.begin() + at + count);
    expect_right_or_warned(changed, at, count);
  }
}

TEST_P(DamageProperty, JoinedLines) {
  for (int trial = 0; trial < kTrials; ++trial) {
    Lines changed = lines_;
    const std::ptrdiff_t at = pick_line();
    changed[at] += changed[at + 1];
    changed.erase(changed.begin() + at + 1);
    expect_right_or_warned(changed, at, 2);
  }
}

constexpr Recording kWithIds[] = {{"jfr/jdk21-g1-churn.log"},
                                  {"jfr/jdk25-parallel-chunks.log"},
                                  {"jfr/jdk25-serial-pressure.log"},
                                  {"jfr/jdk11-cms-failure.log"},
                                  {"jfr/jdk17-zgc-stalls.log"},
                                  {"jfr/jdk25-zgc-details.log"},
                                  {"jfr/jdk25-shenandoah-generational.log"},
                                  {"unified/jdk21-g1-churn.plain.log"},
                                  {"unified/jdk21-g1-churn.none.log"},
                                  {"unified/jdk11-cms-churn.plain.log"},
                                  {"unified/jdk25-shenandoah-churn.plain.log"}};
// Nothing in these shows that a pause's only line was deleted.
constexpr Recording kWithoutIds[] = {{"jdk8/cms-failure.log", " secs]"},
                                     {"jdk8/g1-details.log", " secs]"},
                                     {"jdk8/g1-plain.log", " secs]"}};

INSTANTIATE_TEST_SUITE_P(WithIds, DeletionProperty, testing::ValuesIn(kWithIds));
INSTANTIATE_TEST_SUITE_P(WithIds, DamageProperty, testing::ValuesIn(kWithIds));
INSTANTIATE_TEST_SUITE_P(WithoutIds, DamageProperty, testing::ValuesIn(kWithoutIds));

}  // namespace
}  // namespace gcconv::test
