// What a running HotSpot JVM shows of itself, and the diagnostic commands that it takes.
#pragma once

#include <optional>
#include <string>

#include "cmd/record/process.h"
#include "parsers/fragments/perf_data.h"

namespace gcconv::recorder {

// Its hsperfdata file, which can still be read when the JVM has ended and removed it.
class JvmCounterFile {
 public:
  JvmCounterFile() = default;
  explicit JvmCounterFile(const Process& jvm);

  // Empty under -XX:+PerfDisableSharedMem, and while the JVM is starting.
  std::optional<fragments::PerfData> read() const;
  // Whether its options, wherever they came from, have this in them.
  bool mentions(std::string_view option) const;

 private:
  std::string content() const;

  Descriptor file_;
};

// As `jcmd PID COMMAND` would, and returns the answer. Throws RecordError.
std::string run_jcmd(const Process& jvm, const std::string& command);

}  // namespace gcconv::recorder
