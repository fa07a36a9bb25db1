// Lines of logs of every format are deleted, repeated, joined and torn. The pauses stay right, or
// the run has a loss that covers those that are gone.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>
#include "parsers/text/cursor.h"
#include "parsers/text/log_reader.h"
#include "tests/support/recorded.h"

namespace gcconv::test {
namespace {

using Lines = std::vector<std::string>;

struct Outcome {
  std::vector<Nanos> pauses;
  std::vector<Loss> losses;
  std::vector<Nanos> starts;        // of the pauses, if they have times
  std::vector<std::size_t> counts;  // of each run's cycles, safepoints and stalls
  bool warned = false;
};

Outcome read_lines(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  const Recorded recorded =
      record([](BufferedInput& input, Reading& reading) { read_log(input, reading); }, text);
  const auto is_warning = [](const Diagnostic& found) { return found.problem != Problem::kNotice; };
  Outcome outcome{.warned = std::ranges::any_of(recorded.diagnostics, is_warning) ||
                            !recorded.error.empty()};
  for (const RecordedRun& run : recorded.runs) {
    for (const Pause& pause : run.pauses) {
      outcome.pauses.push_back(pause.duration);
      if (pause.start.elapsed) outcome.starts.push_back(*pause.start.elapsed);
    }
    outcome.counts.insert(outcome.counts.end(),
                          {run.cycles.size(), run.safepoints.size(), run.stalls.size()});
    outcome.losses.insert(outcome.losses.end(), run.losses.begin(), run.losses.end());
  }
  return outcome;
}

// -1 for a line without one.
int id_in(const std::string& line) {
  Count id = -1;
  for (const std::string_view before : {"GC(", "gc ", "<exclusive-start id=\""}) {
    if (Cursor in(line); in.skip_past(before) && in.integer(id)) break;
  }
  return static_cast<int>(id);
}

// No long real log of these formats is among the recordings.
std::string nvp_collection(int n) {
  return fmt::format(
      "[7:0x55f851b25000] {0}00 ms: pause=1.{0:02} mutator=91.4 gc=s reduce_memory=0 "
      "total_size_before=9000000 "
      "total_size_after=2000000 allocated=7000000 promoted=1000 context_disposal_rate=0.0\n",
      n);
}
std::string openj9_collection(int n) {
  const std::string time = fmt::format(R"(timestamp="2026-05-02T10:00:{:02}.100")", n);
  return fmt::format(R"(<exclusive-start id="{1}" {0}>
  <response-info timems="0.2" />
</exclusive-start>
<af-start id="{2}" {0} />
<cycle-start id="{3}" type="scavenge" contextid="0" {0} />
<gc-start id="{4}" type="scavenge" contextid="{3}" {0}>
</gc-start>
<gc-end id="{5}" type="scavenge" contextid="{3}" durationms="1.0" {0}>
</gc-end>
<cycle-end id="{6}" type="scavenge" contextid="{3}" {0} />
<exclusive-end id="{7}" {0} durationms="2.{8:03}" />
)",
                     time, 12 * n, 12 * n + 1, 12 * n + 2, 12 * n + 3, 12 * n + 6, 12 * n + 8,
                     12 * n + 11, n);
}
std::string graal_collection(int n) {
  return fmt::format(
      "[{0}.500s] GC({0}) Pause Incremental GC (Collect on allocation) 21.50M->9.25M 3.{0:03}ms\n",
      n);
}
std::string old_graal_collection(int n) {
  return fmt::format(
      "[{0}000 msec: Incremental GC (CollectOnAllocation) 25875K->18707K, 0.0{0:02}5 secs]\n", n);
}
std::string art_collection(int n) {
  return fmt::format(
      "03-14 03:11:{0:02}.250  801  809 I app: Background concurrent copying GC freed 90(2MB) "
      "AllocSpace objects, "
      "3(512KB) LOS objects, 40% free, 12MB/20MB, paused 1.{0:03}ms total 120.500ms\n",
      n);
}

struct Recording {
  const char* name;
  const char* pause_word = "Pause ";                // on each line that a pause is read from
  std::string (*collection)(int number) = nullptr;  // for a log that is made up

  std::string text() const {
    std::string made;
    for (int number = 1; collection != nullptr && number <= 40; ++number)
      made += collection(number);
    return collection != nullptr ? made : testdata(name);
  }
};

class DamageProperty : public testing::TestWithParam<Recording> {
 protected:
  static constexpr int kTrials = 40;

  DamageProperty() {
    const std::string text = GetParam().text();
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
    if (std::ranges::is_permutation(outcome.pauses, whole_.pauses)) return;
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

  void expect_right(const Lines& changed, std::ptrdiff_t at) const {
    const Outcome outcome = read_lines(changed);
    SCOPED_TRACE(testing::Message() << "line " << at + 1 << ": " << lines_[at]);
    EXPECT_EQ(outcome.pauses, whole_.pauses);
    EXPECT_EQ(outcome.starts, whole_.starts);
    EXPECT_EQ(outcome.counts, whole_.counts);
    EXPECT_TRUE(outcome.losses.empty());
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

// As after `kubectl logs >> all.log`, run two or three times.
TEST_P(DamageProperty, SavedAgainFromTheStart) {
  for (int trial = 0; trial < kTrials / 4; ++trial) {
    const std::ptrdiff_t at = pick_line();
    Lines changed(lines_.begin(), lines_.begin() + at);
    if (trial % 2 == 0)
      changed.insert(changed.end(), lines_.begin(), lines_.begin() + std::max(at, pick_line()));
    changed.insert(changed.end(), lines_.begin(), lines_.end());
    expect_right(changed, at);
  }
}

TEST_P(DamageProperty, EveryLineTwice) {
  Lines changed;
  for (const std::string& line : lines_) changed.insert(changed.end(), 2, line);
  expect_right(changed, 0);
}

TEST_P(DamageProperty, TheProgramsTextInFront) {
  constexpr const char* kTexts[] = {"took 12 ms: ", "[main] mail to a@b.example ",
                                    "gc is <b id=\"on\"> [1] "};
  for (int trial = 0; trial < kTrials / 2; ++trial) {
    Lines changed = lines_;
    const std::ptrdiff_t at = pick_line();
    changed[at].insert(0, kTexts[trial % 3]);
    EXPECT_EQ(read_lines(changed).pauses, whole_.pauses) << changed[at];
  }
}

TEST_P(DamageProperty, TheProgramsLineInside) {
  for (int trial = 0; trial < kTrials; ++trial) {
    Lines changed = lines_;
    const std::ptrdiff_t at = pick_line();
    const std::size_t blank = changed[at].find(' ', random_() % (changed[at].size() + 1));
    if (blank == std::string::npos) continue;
    changed[at].insert(blank, "request ok\n");
    expect_right_or_lost(changed, at, 1);
  }
}

constexpr Recording kWithIds[] = {
    {"runtimes/go-forced.log", " ms clock"}, {"openj9", "<exclusive-end", openj9_collection},
    {"graal", "Pause ", graal_collection},   {"jfr/jdk21-g1-churn.log"},
    {"jfr/jdk25-parallel-chunks.log"},       {"jfr/jdk25-serial-pressure.log"},
    {"jfr/jdk11-cms-failure.log"},           {"jfr/jdk17-zgc-stalls.log"},
    {"jfr/jdk25-zgc-details.log"},           {"jfr/jdk25-shenandoah-generational.log"},
    {"unified/jdk21-g1-churn.plain.log"},    {"unified/jdk21-g1-churn.none.log"},
    {"unified/jdk11-cms-churn.plain.log"},   {"unified/jdk25-shenandoah-churn.plain.log"}};
// Nothing in these shows that a pause's only line was deleted.
constexpr Recording kWithoutIds[] = {{"runtimes/node-forced.log", " ms: "},
                                     {"nvp", " ms: ", nvp_collection},
                                     {"old graal", " secs]", old_graal_collection},
                                     {"art", "GC freed", art_collection},
                                     {"jdk8/cms-failure.log", " secs]"},
                                     {"jdk8/g1-details.log", " secs]"},
                                     {"jdk8/g1-plain.log", " secs]"}};

INSTANTIATE_TEST_SUITE_P(WithIds, DeletionProperty, testing::ValuesIn(kWithIds));
INSTANTIATE_TEST_SUITE_P(WithIds, DamageProperty, testing::ValuesIn(kWithIds));
INSTANTIATE_TEST_SUITE_P(WithoutIds, DamageProperty, testing::ValuesIn(kWithoutIds));

}  // namespace
}  // namespace gcconv::test
