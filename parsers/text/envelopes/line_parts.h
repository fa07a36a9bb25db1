// Puts together a line that a container runtime wrote in parts.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "parsers/text/lines.h"

namespace gcconv {

class LineParts {
 public:
  // Returns whether `text` now is a whole line, which is valid until the next call.
  bool add(std::string_view& text, bool is_last) {
    if (is_last && parts_.empty()) return true;
    if (parts_.size() + text.size() > kMaxLineLength) {
      throw InputError(
          fmt::format("a line in parts is longer than the limit of {} MiB; the rest was not read",
                      kMaxLineLength / kMiB));
    }
    parts_ += text;
    if (is_last) text = whole_ = take_unfinished();
    return is_last;
  }

  // The start of a line whose last part has not come.
  std::string take_unfinished() { return std::exchange(parts_, {}); }

 private:
  std::string parts_;
  std::string whole_;
};

}  // namespace gcconv
