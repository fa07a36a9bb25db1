// Runs a reader and keeps all that it produced, for tests to look at.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "model/records/sink.h"
#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"
#include "tests/support/contract.h"

namespace gcconv::test {

struct RecordedRun {
  Run run;
  bool finished = false;
  std::vector<Pause> pauses;
  std::vector<Cycle> cycles;
  std::vector<Safepoint> safepoints;
  std::vector<Stall> stalls;
  std::vector<Sample> samples;
  std::vector<Statistic> statistics;
  std::vector<Marker> markers;
  std::vector<Loss> losses;
  std::vector<Iteration> iterations;
  std::vector<Setting> settings;
};

struct Recorded {
  std::deque<RecordedRun> runs;
  std::vector<Diagnostic> diagnostics;
  std::string error;  // the message of an InputError, if one was thrown

  bool has(Problem problem) const;
};

// Reads `bytes`, delivered `block` bytes at a time. Fails the current test if the reader breaks the
// sink contract.
Recorded record(const Reader& reader, std::string_view bytes,
                std::size_t block = std::string_view::npos);

// The path and the content of a file under testdata/.
std::string testdata_path(std::string_view name);
std::string testdata(std::string_view name);

}  // namespace gcconv::test
