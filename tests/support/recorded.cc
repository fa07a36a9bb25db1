#include "tests/support/recorded.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace gcconv::test {
namespace {

class RecordingSink final : public RunSink {
 public:
  explicit RecordingSink(RecordedRun& into) : into_(into) {}

  void on_pause(const Pause& pause) override { into_.pauses.push_back(pause); }
  void on_cycle(const Cycle& cycle) override { into_.cycles.push_back(cycle); }
  void on_safepoint(const Safepoint& safepoint) override { into_.safepoints.push_back(safepoint); }
  void on_stall(const Stall& stall) override { into_.stalls.push_back(stall); }
  void on_sample(const Sample& sample) override { into_.samples.push_back(sample); }
  void on_statistic(const Statistic& statistic) override { into_.statistics.push_back(statistic); }
  void on_marker(const Marker& marker) override { into_.markers.push_back(marker); }
  void on_loss(const Loss& loss) override { into_.losses.push_back(loss); }
  void on_iteration(const Iteration& iteration) override { into_.iterations.push_back(iteration); }
  void on_setting(const Setting& setting) override { into_.settings.push_back(setting); }
  void finish(const Run& run) override {
    into_.run = run;
    into_.finished = true;
  }

 private:
  RecordedRun& into_;
};

class RecordingDestination final : public Destination {
 public:
  explicit RecordingDestination(Recorded& into) : into_(into) {}

  std::unique_ptr<RunSink> open_run(const Run& /*run*/) override {
    return std::make_unique<RecordingSink>(into_.runs.emplace_back());
  }

 private:
  Recorded& into_;
};

}  // namespace

bool Recorded::has(Problem problem) const {
  return std::ranges::count(diagnostics, problem, &Diagnostic::problem) > 0;
}

Recorded record(const Reader& reader, std::string_view bytes, std::size_t block) {
  Recorded recorded;
  RecordingDestination destination(recorded);
  ContractCheck check(destination);
  Diagnostics diagnostics;
  MemorySource source(bytes, block);
  BufferedInput input(source);
  Reading reading("input", check, diagnostics);
  try {
    reader(input, reading);
  } catch (const InputError& error) {
    recorded.error = error.what();
  }
  EXPECT_EQ(check.breach(), "") << "the reader broke the sink contract";
  recorded.diagnostics = diagnostics.take();
  return recorded;
}

std::string testdata_path(std::string_view name) {
  return std::string(GCCONV_SOURCE_DIR "/testdata/").append(name);
}

std::string testdata(std::string_view name) {
  const std::ifstream file(testdata_path(name), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + testdata_path(name));
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

}  // namespace gcconv::test
