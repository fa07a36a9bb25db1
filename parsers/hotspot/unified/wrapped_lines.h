// Joins again a unified log line that a ticket or an e-mail has broken over several.
#pragma once

#include <string>
#include <string_view>

namespace gcconv::hotspot {

class WrappedLines {
 public:
  // A line that was read as the JVM's.
  void start_with(std::string_view line) {
    text_ = line;
    parts_ = 1;
  }
  // Takes a line that was not. Returns the whole line if this one completes a pause, a cycle or a
  // safepoint, and otherwise nothing. The result is valid until the next call.
  std::string_view add(std::string_view line);

 private:
  std::string text_;
  int parts_ = 0;
};

}  // namespace gcconv::hotspot
