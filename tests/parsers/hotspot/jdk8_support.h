// What the tests of JDK 6 to 8 logs share.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "parsers/text/log_reader.h"
#include "tests/support/recorded.h"

namespace gcconv::test::jdk8 {

inline Recorded read(std::string_view text, std::size_t block = std::string_view::npos) {
  return record([](BufferedInput& input, Reading& reading) { read_log(input, reading); }, text,
                block);
}

inline std::string log_text(std::string_view name) {
  return testdata(std::string("jdk8/").append(name));
}

// The first run of a recording.
inline RecordedRun run_of(std::string_view name) { return read(log_text(name)).runs.at(0); }

inline Count completed(const RecordedRun& run, CycleKind kind) {
  return std::ranges::count_if(
      run.cycles, [&](const Cycle& cycle) { return cycle.complete && cycle.kind == kind; });
}

}  // namespace gcconv::test::jdk8
