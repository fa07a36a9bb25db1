// Lines of recordings are deleted, repeated and joined. The pauses stay right, or the run has a
// loss that covers those that are gone.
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
  std::vector<Loss> losses;
  std::vector<Nanos> starts;  // of the pauses, if they have times
  bool warned = false;
};

Outcome read_lines(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  const Recorded recorded =
      record([](BufferedInput& input, Reading& reading) { read_log(input, reading); }, text);
  Outcome outcome{.warned = !recorded.diagnostics.empty() || !recorded.error.empty()};
  for (const RecordedRun& run : recorded.runs) {
    for (const Pause& pause : run.pauses) {
      outcome.pauses.push_back(pause.duration);
      if (pause.start.elapsed) outcome.starts.push_back(*pause.start.elapsed);
    }
    outcome.losses.insert(outcome.losses.end(), run.losses.begin(), run.losses.end());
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

  void expect_right_or_lost(const Lines& changed, std::ptrdiff_t at, std::ptrdiff_t count) const {
    const Outcome outcome = read_lines(changed);
    SCOPED_TRACE(testing::Message() << count << " from line " << at + 1 << ": " << lines_[at]);
    if (outcome.pauses == whole_.pauses) return;
    EXPECT_TRUE(outcome.warned);
    ASSERT_FALSE(outcome.losses.empty());
    // The start of a pause is worked out from its end where the line that began it is gone.
    constexpr Nanos kSlack = std::chrono::milliseconds(2);
    for (std::size_t i = 0; i < whole_.starts.size(); ++i) {
      if (std::ranges::count(outcome.pauses, whole_.pauses[i]) > 0) continue;
      const Nanos start = whole_.starts[i];
      EXPECT_TRUE(
          std::ranges::any_of(outcome.losses,
                              [&](const Loss& loss) {
                                return !loss.start.elapsed ||
                                       (*loss.start.elapsed - kSlack <= start + whole_.pauses[i] &&
                                        start <= *loss.start.elapsed + loss.duration + kSlack);
                              }))
          << "no loss covers the pause at " << to_seconds(start);
    }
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
    expect_right_or_lost(changed, at, 1);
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
    expect_right_or_lost(changed, at, count);
  }
}

TEST_P(DamageProperty, RepeatedLines) {
  for (int trial = 0; trial < kTrials; ++trial) {
    Lines changed = lines_;
    const std::ptrdiff_t at = pick_line();
    const std::ptrdiff_t count =
        std::min(trial % 2 == 0 ? 1 : pick_count(60), std::ssize(lines_) - at);
    // The end of a record, without its start, is not known for a repeat; see docs/inputs.md.
    if (lines_[at].find("(concurrent mode failure)") == 1 || lines_[at].starts_with("- age") ||
        lines_[at].starts_with(":"))
      continue;
    changed.insert(changed.begin() + at, lines_.begin() + at, lines_.begin() + at + count);
    expect_right_or_lost(changed, at, count);
  }
}

TEST_P(DamageProperty, JoinedLines) {
  for (int trial = 0; trial < kTrials; ++trial) {
    Lines changed = lines_;
    const std::ptrdiff_t at = pick_line();
    changed[at] += changed[at + 1];
    changed.erase(changed.begin() + at + 1);
    expect_right_or_lost(changed, at, 2);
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
