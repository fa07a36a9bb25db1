// Every reader keeps the sink contract on every recording, and the check itself can fail.
#include "tests/support/contract.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/hotspot/profile.h"

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <random>

#include "parsers/sources/source_reader.h"
#include "tests/support/recorded.h"
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace std::chrono_literals;

struct Checked {
  std::string breach;
  Count runs = 0;
};

Checked check_source(const Source& source, Strictness strictness, const Wants& wants = {}) {
  Discard discard(wants);
  ContractCheck check(discard, strictness);
  Diagnostics diagnostics;
  Waiter waiter;
  const ReadSettings settings;
  SourceReader(settings, check, diagnostics, waiter).read(source);
  return {check.breach(), check.runs()};
}

// Single files and rotated sets, as the program would group them.
std::vector<Source> every_recording() {
  namespace fs = std::filesystem;
  std::vector<InputFile> files;
  for (const std::string& folder : recording_folders()) {
    for (const std::string& name : recordings_in(folder)) {
      const std::string path = testdata_path(name.substr(std::string_view("data/").size()));
      if (!fs::is_directory(path)) {
        files.push_back({.path = Name::intern(path)});
        continue;
      }
      for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
        files.push_back({.path = Name::intern(entry.path().string())});
      }
    }
  }
  return group_into_sources(std::move(files));
}

TEST(SinkContract, HoldsForEveryRecording) {
  const std::vector<Source> sources = every_recording();
  ASSERT_GT(sources.size(), 150U);
  for (const Source& source : sources) {
    for (const Wants& wants : {Wants{}, kWantsNoDetail}) {
      const Checked checked = check_source(source, Strictness::kSoundInput, wants);
      EXPECT_EQ(checked.breach, "") << source.name.view();
      EXPECT_GT(checked.runs, 0) << source.name.view();
    }
  }
}

// The binary formats have tests like this in their own folders.
TEST(SinkContract, HoldsForDamagedText) {
  std::mt19937 random(4);
  for (const char* name : {"jfr/jdk21-g1-churn.log", "jfr/jdk25-zgc-details.log",
                           "jfr/jdk17-shenandoah-degenerated.log", "jdk8/cms-failure.log",
                           "jdk8/g1-details.log", "saved/schema1-records.jsonl"}) {
    const std::string whole = testdata(name).substr(0, 40'000);
    for (int round = 0; round < 100; ++round) {
      // A changed digit leaves the line readable, so it reaches further than other damage.
      std::string bytes = whole;
      for (int i = 0; i < 20; ++i) {
        const std::size_t at = bytes.find_first_of("0123456789", random() % bytes.size());
        if (at != std::string::npos) bytes[at] = static_cast<char>('0' + random() % 10);
      }
      const InputFile file{.path = "input",
                           .open_member = [&] { return std::make_unique<MemorySource>(bytes); }};
      const Checked checked =
          check_source({.name = "input", .files = {file}}, Strictness::kAnyInput);
      EXPECT_EQ(checked.breach, "") << name << ", round " << round;
    }
  }
}

// The breach by a reader that does `act` to a run of ten seconds, and then finishes it.
std::string breach_of(const std::function<void(RunSink&)>& act, Format format = dotnet::kNettrace) {
  const auto reader = [&](BufferedInput& /*input*/, Reading& reading) {
    Run run{.format = format, .first = {.elapsed = 0s}, .last = {.elapsed = 10s}};
    const std::unique_ptr<RunSink> sink = reading.open_run(run);
    act(*sink);
    sink->finish(run);
  };
  return breach_by(reader, "");
}

std::string breach_of_pauses(const std::vector<Nanos>& starts) {
  return breach_of([&](RunSink& sink) {
    for (const Nanos start : starts) sink.on_pause({.start = {.elapsed = start}, .duration = 1s});
  });
}

TEST(SinkContract, CatchesAReaderThatBreaksIt) {
  const Stamp start{.elapsed = 1s};
  EXPECT_EQ(breach_of_pauses({1s, 2s}), "");
  EXPECT_EQ(breach_of_pauses({3s, 1s}), "pauses are out of order");
  EXPECT_EQ(breach_of_pauses({1s, 1500ms}), "pauses overlap");
  EXPECT_EQ(breach_of_pauses({9500ms}), "a record ends after its run");
  EXPECT_EQ(breach_of_pauses({-1s}), "impossible elapsed time");
  EXPECT_EQ(breach_of([&](RunSink& s) { s.on_cycle({.start = start, .heap = {.after = -1}}); }),
            "impossible size");
  EXPECT_EQ(breach_of([&](RunSink& s) { s.on_cycle({.start = start, .pause_time = 1s}); }),
            "cycles claim more pause time than the pauses before them");
  EXPECT_EQ(breach_of([&](RunSink& s) { s.on_sample({.start = start, .value = NAN}); }),
            "a sample is not finite");
  EXPECT_EQ(breach_of([](RunSink&) {}, hotspot::kJfr),
            "a run was opened before its start was known");
  EXPECT_EQ(breach_by([](BufferedInput&, Reading&) {}, ""), "neither a run nor an error");

  gcconv::Run run;
  EXPECT_EQ(breach_by([&](BufferedInput&, Reading& reading) { reading.open_run(run); }, ""),
            "a run was not finished");
}

}  // namespace
}  // namespace gcconv::test
