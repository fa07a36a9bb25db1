// Finds the unified log lines (JDK 9 and later) in a stream, and gives each to its JVM's run.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "parsers/hotspot/unified/unified_run.h"

namespace gcconv::hotspot {

class UnifiedParser {
 public:
  UnifiedParser(Reading& reading, const Origin& origin) : reading_(reading), origin_(origin) {}

  // Whether `line` is unified GC output from its first byte on; if so, it has been read.
  bool read(const Line& line);
  // The same, for a line that starts with something else: program output, or part of a cut line.
  bool read_glued(const Line& line);

  // The lines given so far are about to become invalid.
  void release_lines() {
    if (!unstamped_.empty()) stamp_last_line();
  }
  bool active() const { return current_ != nullptr; }
  void next_file();
  void idle();
  void finish();

 private:
  bool read_message(const Line& line);
  bool is_gc_output(const Message& message) const;
  void stamp_last_line();
  void select_process(const Message& message);
  void start_run(const Message& message);

  Reading& reading_;
  const Origin& origin_;
  Layout layout_;
  // The latest line. Its clock is read only if it turns out to be the last of a block or a run.
  std::string_view unstamped_;

  std::vector<std::unique_ptr<UnifiedRun>> runs_;  // in the order they began
  std::unordered_map<std::string, std::size_t> by_identity_;
  std::string identity_;  // the host and pid on the latest line
  std::size_t current_index_ = 0;
  UnifiedRun* current_ = nullptr;
};

}  // namespace gcconv::hotspot
